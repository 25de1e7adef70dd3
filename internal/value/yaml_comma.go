package value

import (
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// checkCommas refuses a value that a comma has cut in two. Inside {…} and […] a comma ends an unquoted value, so
// {complaint: Hello, I was charged twice} is valid YAML in which the complaint is "Hello".
func (f *yamlFile) checkCommas(n *yaml.Node) error {
	if f.lenient || n.Style&yaml.FlowStyle == 0 {
		return nil
	}
	items := n.Content
	if n.Kind == yaml.SequenceNode {
		return f.checkThousands(items)
	}
	for i := 2; i+1 < len(items); i += 2 {
		before, key, v := items[i-1], items[i], items[i+1]
		if isPlain(before) && isOmitted(v) && !f.followsColon(v) {
			return f.cutByComma(before, key)
		}
	}
	return nil
}

// checkThousands refuses a list such as [4,900, 1,200], where only some commas have a space after them, or [1,000].
// It cannot tell [4,900] from a list of two numbers.
func (f *yamlFile) checkThousands(items []*yaml.Node) error {
	suspect, spaced := 0, false
	for i := 1; i < len(items); i++ {
		before, after := items[i-1], items[i]
		switch {
		case !isPlain(before) || !isPlain(after):
		case !touches(before, after):
			spaced = spaced || before.Line == after.Line
		case len(after.Value) == 3 && AllDigits(after.Value) && len(before.Value) <= 3 && AllDigits(before.Value):
			if after.Value[0] == '0' && before.Value[0] != '0' {
				return f.cutByComma(before, after)
			}
			suspect = i
		}
	}
	if suspect > 0 && spaced {
		return f.cutByComma(items[suspect-1], items[suspect])
	}
	return nil
}

func (f *yamlFile) cutByComma(before, after *yaml.Node) error {
	err := f.pos(before).Errorf("the comma cuts this value short: %s is read apart from %s",
		Short(after.Value), Short(before.Value))
	if AllDigits(before.Value) && touches(before, after) {
		return err.WithFix("write the number without commas, or put it in quotes if it is text")
	}
	return err.WithFix("put the whole text in quotes; or, if what follows the comma is a key, add \": null\" to it")
}

func isPlain(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Style == 0 && n.Value != "" }

// touches reports whether nothing but a comma stands between two plain scalars.
func touches(before, after *yaml.Node) bool {
	return before.Line == after.Line && after.Column == before.Column+utf8.RuneCountInString(before.Value)+1
}

// followsColon reports whether an omitted value was written as "key:", and not as a bare key.
func (f *yamlFile) followsColon(omitted *yaml.Node) bool {
	if f.lines == nil {
		f.lines = strings.Split(string(f.data), "\n")
	}
	if omitted.Line > len(f.lines) {
		return false
	}
	column, last := 1, ' '
	for _, c := range f.lines[omitted.Line-1] {
		if column >= omitted.Column {
			break
		}
		if c != ' ' {
			last = c
		}
		column++
	}
	return last == ':'
}
