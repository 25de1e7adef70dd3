package snapshot

import (
	"slices"
	"strings"
	"unicode"

	"example.com/baton/internal/value"
)

// Advice collects the lines of a contract that would excuse some differences, in case that they are
// no change of behaviour but vary from run to run. The zero value is ready to use.
type Advice struct {
	prose, volatile []string
}

var listIndex = value.Pattern(`\[\d+\]`)

// Add considers a difference in a handoff.
func (a *Advice) Add(d value.Difference) { a.add(d.Path, d) }

// AddReply considers a difference in a reply.
func (a *Advice) AddReply(d value.Difference) {
	if rest, found := strings.CutPrefix(d.Path, "fields"); found {
		a.add(strings.TrimPrefix(rest, "."), d)
	}
}

// AddWrite considers a difference in a write.
func (a *Advice) AddWrite(d WriteDiff) {
	if strings.HasPrefix(d.Field, "result") {
		a.add(d.Op+"."+d.Field, d.Difference)
	}
	for _, part := range []string{"body", "query", "header"} {
		if rest, found := strings.CutPrefix(d.Field, part); found {
			a.add(d.Op+rest, d.Difference)
		}
	}
}

func (a *Advice) add(path string, d value.Difference) {
	want, wasText := d.Want.(string)
	got, isText := d.Got.(string)
	if !wasText || !isText || value.Blank(want) || value.Blank(got) {
		return
	}
	list := &a.volatile
	if IsProse(want) || IsProse(got) {
		list = &a.prose
	}
	if path = listIndex().ReplaceAllString(path, "[*]"); !slices.Contains(*list, path) {
		*list = append(*list, path)
	}
}

// IsProse reports whether a text that varies is free wording, and not a value that is minted anew.
func IsProse(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Lo, r) })
}

// String returns the advice as the end of a sentence, or "" if there is none. owner is where the lines go.
func (a *Advice) String(owner string) string {
	var parts []string
	if a.prose != nil {
		parts = append(parts, "if a model words it freely, add this to "+owner+": prose: "+flowList(a.prose))
	}
	if a.volatile != nil {
		parts = append(parts, "if it is new on every run, add this to "+owner+": volatile: "+flowList(a.volatile))
	}
	return strings.Join(parts, "; ")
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
