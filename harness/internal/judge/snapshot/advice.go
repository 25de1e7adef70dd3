package snapshot

import (
	"slices"
	"strings"
	"unicode"

	"example.com/baton/internal/value"
)

var listIndex = value.Pattern(`\[\d+\]`)

// Advice returns the lines of a contract that would excuse the differences, in case that they are no change of
// behaviour but vary from run to run. It is the end of a sentence, or "" if there are none. owner is where they go.
func (d Diff) Advice(owner string) string {
	var prose, volatile, parts []string
	for _, changed := range d.underContractsPaths() {
		want, got := value.AsString(changed.Want), value.AsString(changed.Got)
		if value.Blank(want) || value.Blank(got) {
			continue
		}
		list := &volatile
		if IsProse(want) || IsProse(got) {
			list = &prose
		}
		if path := listIndex().ReplaceAllString(changed.Path, "[*]"); !slices.Contains(*list, path) {
			*list = append(*list, path)
		}
	}
	if prose != nil {
		parts = append(parts, "if a model words it freely, add this to "+owner+": prose: "+flowList(prose))
	}
	if volatile != nil {
		parts = append(parts, "if it is new on every run, add this to "+owner+": volatile: "+flowList(volatile))
	}
	return strings.Join(parts, "; ")
}

// underContractsPaths returns the differences that a contract can name, each under the path by which it would.
func (d Diff) underContractsPaths() []value.Difference {
	named := slices.Clone(d.Handoff)
	for _, w := range d.Writes {
		switch part := PartOf(w.Field); part {
		case "result":
			w.Path = w.Op + "." + w.Field
		case "body", "query", "header":
			w.Path = w.Op + strings.TrimPrefix(w.Field, part)
		default:
			continue
		}
		named = append(named, w.Difference)
	}
	for _, changed := range d.Reply {
		if rest, found := strings.CutPrefix(changed.Path, "fields"); found {
			changed.Path = strings.TrimPrefix(rest, ".")
			named = append(named, changed)
		}
	}
	return named
}

// IsProse reports whether a text that varies is free wording, and not a value that is minted anew.
func IsProse(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Lo, r) })
}

// flowList writes paths as a YAML list on one line.
func flowList(paths []string) string {
	items := slices.Clone(paths)
	for i, path := range items {
		if path == "" {
			path = "$"
		}
		if strings.ContainsAny(path, "[]{},:#$*&!|>'\"%@` ") {
			items[i] = string(value.JSON(path))
		}
	}
	return "[" + strings.Join(items, ", ") + "]"
}
