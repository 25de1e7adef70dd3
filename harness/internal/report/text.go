package report

import (
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf8"

	"example.com/baton/internal/value"
)

const (
	maxLine    = 1000 // bytes of one line of text
	maxLabel   = 40
	labelWidth = 8 // at least
)

// logCommands breaks up the marks that CI systems obey wherever they stand in a log or a JUnit file.
var logCommands = strings.NewReplacer(
	"##[", `##\[`,
	"##vso[", `##vso\[`,
	"##teamcity[", `##teamcity\[`,
	"ATTACHMENT|", `ATTACHMENT\|`,
)

// safe returns text as one line that a terminal or a CI log only shows. Control codes, line breaks
// and invisible formatting become Go escapes.
func safe(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	text = logCommands.Replace(out.String())
	if strings.HasPrefix(strings.TrimSpace(text), "::") { // a GitHub command, even when indented
		text = strings.Replace(text, "::", `:\:`, 1)
	}
	return text
}

// cut shortens text to about limit bytes.
func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

// block is indented lines, each with a label in a column of its own.
type block struct {
	lines [][2]string // a label and a text, both safe
	whole bool        // show values up to a line's limit, not just their start
	// namesRepliers says that the replies of several agents are shown, so that each needs its agent's name.
	namesRepliers bool
	// hidesLogs leaves out what a crashed agent wrote to standard error.
	hidesLogs bool
}

// add puts text after label. Each further line of it is indented beneath.
func (b *block) add(label, text string) {
	for line := range strings.Lines(text) {
		b.addLine(label, cut(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "), maxLine))
		label = ""
	}
}

// addLine adds one line, however long.
func (b *block) addLine(label, line string) {
	b.lines = append(b.lines, [2]string{safe(cut(label, maxLabel)), safe(line)})
}

func (b *block) value(v any) string {
	if b.whole {
		return string(value.JSON(v))
	}
	return value.Short(v)
}

func (b *block) String() string { return b.indented("  ") }

func (b *block) indented(indent string) string {
	width := labelWidth
	for _, line := range b.lines {
		width = max(width, utf8.RuneCountInString(line[0]))
	}
	var out strings.Builder
	for _, line := range b.lines {
		fmt.Fprintf(&out, "%s%-*s %s\n", indent, width, line[0], line[1])
	}
	return out.String()
}

// list adds up to limit items, then says how many it left out.
func list[T any](b *block, items []T, limit int, add func(T)) {
	for _, item := range items[:min(len(items), limit)] {
		add(item)
	}
	if len(items) > limit {
		b.add("", fmt.Sprintf("… and %d more, in the JSON report", len(items)-limit))
	}
}

// Table returns rows for a terminal, with their cells lined up.
func Table(rows [][]string) string {
	var out strings.Builder
	aligned := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(aligned, strings.Join(each(row, safe), "\t"))
	}
	aligned.Flush()
	return out.String()
}

// each returns the result of show for each item.
func each[T, U any](items []T, show func(T) U) []U {
	shown := make([]U, len(items))
	for i, item := range items {
		shown[i] = show(item)
	}
	return shown
}

// groupBy puts the items with one key together. The groups stand in the order of their first items.
func groupBy[T any, K comparable](items []T, keyOf func(T) K) (groups [][]T) {
	index := map[K]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, isKnown := index[key]; !isKnown {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], item)
	}
	return groups
}

// series joins words as a sentence does: "a, b and c".
func series(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

// SomeOf gives "a, b and 7 more".
func SomeOf(ids []string, limit int) string {
	if len(ids) <= limit {
		return series(ids)
	}
	return fmt.Sprintf("%s and %d more", strings.Join(ids[:limit], ", "), len(ids)-limit)
}
