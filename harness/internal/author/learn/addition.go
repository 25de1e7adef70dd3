package learn

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"example.com/baton/harness/internal/author"
	"example.com/baton/harness/internal/author/yaml"
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/value"
)

// An addition is some YAML entries for one mapping of the project's file.
type addition struct {
	under []string // the keys that lead to the mapping
	lines string   // the entries or a comment, with no indent and with a newline at the end
	about string   // what they are, as in "the contract refund"
	// onlySuggested leaves the edit to the user. Baton changes nothing that a person has written.
	onlySuggested bool
}

func (a addition) isComment() bool { return strings.HasPrefix(a.lines, "#") }

// below returns the addition's lines under some keys, each within the one before.
func (a addition) below(keys []string) string {
	text := a.lines
	for _, key := range slices.Backward(keys) {
		text = yaml.Under(key, text)
	}
	return text
}

// mergeInto returns the content of a project's file with the addition's entries. The rest keeps its positions.
func (a addition) mergeInto(content *value.Node) (*value.Node, error) {
	if a.lines == "" || a.isComment() {
		return content, nil
	}
	added, err := value.Parse("the draft of "+a.about, []byte(a.below(a.under)))
	if err != nil {
		return nil, err
	}
	return merge(content, added), nil
}

// merge joins two mappings key by key, and two lists end to end. One item may stand for a list.
func merge(old, added *value.Node) *value.Node {
	if old == nil || old.Value == nil || value.IsLeaf(added.Value) {
		return added
	}
	if items, isList := added.Value.([]any); isList {
		if value.TypeOf(old.Value) != "array" {
			old = &value.Node{Pos: old.Pos, Value: []any{old.Value}, Items: []*value.Node{old}}
		}
		all := slices.Concat(value.AsList(old.Value), items)
		return &value.Node{Pos: old.Pos, Value: all, Items: slices.Concat(old.Items, added.Items)}
	}
	entries := map[string]any{}
	merged := &value.Node{Pos: old.Pos, Value: entries}
	for _, key := range slices.Concat(old.Keys, added.Keys) {
		item := old.Get(key.Text)
		if more := added.Get(key.Text); more != nil {
			item = merge(item, more)
		}
		if merged.Get(key.Text) == nil {
			merged.Keys, merged.Items = append(merged.Keys, key), append(merged.Items, item)
			entries[key.Text] = item.Value
		}
	}
	return merged
}

// loadWith returns the project as it would be with some additions, and leaves its file as it is.
func loadWith(p *project.Project, additions []addition) (*project.Project, error) {
	content, err := p.Read(p.Pos.File)
	if err != nil {
		return nil, err
	}
	for _, a := range additions {
		if content, err = a.mergeInto(content); err != nil {
			return nil, err
		}
	}
	return project.From(content, p.Dir)
}

// writeAdditions inserts the additions into the project's file, and leaves every other byte as it is.
// Where the file is not laid out for an addition, it shows the lines to add instead. If the project would not load
// without those, it changes nothing.
func writeAdditions(p *project.Project, additions []addition) (notes author.Notes, err error) {
	file := p.Abs(p.Pos.File)
	old, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	text := string(old)
	var byHand author.Notes // how to make every addition
	for _, a := range additions {
		if a.lines == "" {
			continue
		}
		lines := strings.TrimRight(yaml.Indented(a.lines, yaml.Indent), "\n")
		byHand.Add("add", "this under %s in %s:\n%s", strings.Join(a.under, "."), p.Pos.File, lines)
		edited := a.appliedTo(text)
		fits := !a.onlySuggested && edited != ""
		if fits {
			text = edited
		}
		switch {
		case a.isComment():
		case fits:
			notes.Add("added", "%s to %s", a.about, p.Pos.File)
		default:
			notes = append(notes, byHand[len(byHand)-1])
		}
	}
	if text == string(old) {
		return notes, nil
	}
	content, err := value.Parse(p.Pos.File, []byte(text))
	if err == nil {
		_, err = project.From(content, p.Dir)
	}
	if err != nil {
		return byHand, value.Usage("%s is laid out in a way that Baton cannot add to", p.Pos.File).
			WithFix("add the lines above yourself")
	}
	if err := author.RewriteFile(file, old, []byte(text)); err != nil {
		return nil, err
	}
	return notes, nil
}

// appliedTo returns a text with the addition and no other change, or "" if it has no place for it.
func (a addition) appliedTo(text string) string {
	for _, edited := range append([]string{a.insertInto(text)}, a.insertIntoBraces(text)...) {
		if a.isOnlyChange(text, edited) {
			return edited
		}
	}
	return ""
}

// insertIntoBraces returns the texts that have the addition at the start of a mapping in flow style, one for each
// mapping that stands under one of its keys. Each must be checked with isOnlyChange.
func (a addition) insertIntoBraces(text string) (edits []string) {
	whole, _ := a.mergeInto(nil) // With an error there is no edit.
	for _, key := range a.under {
		if whole = whole.Get(key); whole == nil {
			break
		}
		entries := yaml.Flow(whole.Value)
		entries = entries[1 : len(entries)-1]
		opener := regexp.MustCompile(regexp.QuoteMeta(key) + `["']?\s*:\s*\{`)
		for _, at := range opener.FindAllStringIndex(text, -1) {
			edits = append(edits, text[:at[1]]+entries+", "+text[at[1]:])
		}
	}
	return edits
}

// isOnlyChange reports whether the edited text means what the old one does, with the addition's entries.
func (a addition) isOnlyChange(old, edited string) bool {
	before, badBefore := value.Parse("", []byte(old))
	after, badAfter := value.Parse("", []byte(edited))
	if badBefore != nil || badAfter != nil {
		return false
	}
	wanted, err := a.mergeInto(before)
	return err == nil && value.Equal(wanted.Value, after.Value)
}

// insertInto puts the addition at the end of its mapping, and adds the keys that lead there if they are
// missing. It knows only YAML's block style, so the result must be checked with isOnlyChange.
func (a addition) insertInto(text string) string {
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	if !strings.HasSuffix(text, "\n") {
		text += newline
	}
	lines := slices.Collect(strings.Lines(text))
	start, end, indent := 0, len(lines), ""
	missing := a.under
	for len(missing) > 0 {
		opener := blockOpener(indent, missing[0])
		offset := slices.IndexFunc(lines[start:end], opener.MatchString)
		if offset < 0 {
			break
		}
		at := start + offset
		lines[at] = opener.ReplaceAllString(lines[at], "$1$2")
		start = at + 1
		end, indent = blockBelow(lines, at)
		missing = missing[1:]
	}
	added := strings.ReplaceAll(yaml.Indented(a.below(missing), indent), "\n", newline)
	return strings.Join(slices.Insert(lines, end, added), "")
}

// blockOpener matches a line on which a key opens a block or holds nothing. Its groups are the key, and
// the comment with the end of the line.
func blockOpener(indent, key string) *regexp.Regexp {
	const nothing = `(?:[ \t]+(?:\{[ \t]*\}|null|~))?`
	const lineEnd = `([ \t]*(?:#.*)?\r?\n)$`
	return regexp.MustCompile(`^(\x{FEFF}?` + regexp.QuoteMeta(indent+yaml.Flow(key)) + `:)` + nothing + lineEnd)
}

// blockBelow returns the line after the last entry of the block that a line opens, and the indent of
// that block's entries.
func blockBelow(lines []string, opener int) (end int, indent string) {
	outer := indentOf(lines[opener])
	end, indent = opener+1, outer+yaml.Indent
	for i := opener + 1; i < len(lines); i++ {
		content := strings.TrimSpace(lines[i])
		if content == "" || content[0] == '#' {
			continue
		}
		if len(indentOf(lines[i])) <= len(outer) {
			break
		}
		if end == opener+1 {
			indent = indentOf(lines[i])
		}
		end = i + 1
	}
	return end, indent
}

func indentOf(line string) string { return strings.TrimSuffix(line, strings.TrimLeft(line, " ")) }
