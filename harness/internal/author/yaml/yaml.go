// Package yaml writes the YAML of drafts, for people to read and edit.
package yaml

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/value"
)

// Indent is the indent of one level of the YAML that Baton writes.
const Indent = "  "

var (
	plainText = value.Pattern(`^[A-Za-z_/$][\w ./@=-]*[\w./]$|^[A-Za-z]$`)
	keyword   = value.Pattern(`^(?i:true|false|null|yes|no|on|off|y|n)$`)
)

// Flow returns a value as one line of YAML, with quotes only where some reader needs them.
func Flow(v any) string {
	var items []string
	switch v := v.(type) {
	case string:
		if plainText().MatchString(v) && !keyword().MatchString(v) {
			return v
		}
		isPrintable := utf8.ValidString(v) && !strings.ContainsFunc(v, func(r rune) bool { return !strconv.IsPrint(r) })
		if strings.Contains(v, `\`) && isPrintable { // A regular expression reads better with no escapes.
			return "'" + strings.ReplaceAll(v, "'", "''") + "'"
		}
		return strconv.Quote(strings.ToValidUTF8(v, "\uFFFD")) // Go's escapes are all YAML's too.
	case []string:
		for _, item := range v {
			items = append(items, Flow(item))
		}
	case []any:
		for _, item := range v {
			items = append(items, Flow(item))
		}
	case map[string]any:
		for _, key := range keysInOrder(v) {
			items = append(items, Flow(key)+": "+Flow(v[key]))
		}
		return "{" + strings.Join(items, ", ") + "}"
	default:
		return string(value.JSON(v))
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// leadingKeys say what a mapping is about, so a reader wants them first.
var leadingKeys = []string{"id", "op", "times", "path", "prompt", "route", "handoff", "say", "tool"}

func keysInOrder(mapping map[string]any) []string {
	var leading, rest []string
	for _, key := range leadingKeys {
		if _, found := mapping[key]; found {
			leading = append(leading, key)
		}
	}
	for _, key := range project.Names(mapping) {
		if !slices.Contains(leadingKeys, key) {
			rest = append(rest, key)
		}
	}
	return append(leading, rest...)
}

// Entry returns "key: value" as YAML, on one line if that is short enough.
func Entry(key string, v any) string {
	const width = 100
	if line := Flow(key) + ": " + Flow(v) + "\n"; len(line) <= width || value.Blank(v) {
		return line
	}
	return BlockEntry(key, v)
}

// BlockEntry returns "key: value" as YAML, with a line for each entry of a mapping or item of a list.
func BlockEntry(key string, v any) string {
	var below strings.Builder
	switch v := v.(type) {
	case map[string]any:
		for _, key := range keysInOrder(v) {
			below.WriteString(Entry(key, v[key]))
		}
	case []any:
		for _, item := range v {
			below.WriteString("- " + Flow(item) + "\n")
		}
	default:
		return Flow(key) + ": " + Flow(v) + "\n"
	}
	return Under(key, below.String())
}

// Under returns some lines of YAML as the value of a key.
func Under(key, lines string) string { return Flow(key) + ":\n" + Indented(lines, Indent) }

// Indented returns a text with an indent before each line.
func Indented(text, indent string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(indent + line)
	}
	return out.String()
}
