package author

import (
	"regexp"
	"strconv"
	"strings"

	"example.com/baton/harness/internal/project"
	"example.com/baton/internal/value"
)

var (
	plainText = regexp.MustCompile(`^[A-Za-z_/][\w ./@=-]*[\w./]$|^[A-Za-z]$`)
	keyword   = regexp.MustCompile(`^(?i:true|false|null|yes|no|on|off|y|n)$`)
)

// flow returns a value as one line of YAML, with quotes only where some reader needs them.
func flow(v any) string {
	var items []string
	switch v := v.(type) {
	case string:
		if plainText.MatchString(v) && !keyword.MatchString(v) {
			return v
		}
		return strconv.Quote(strings.ToValidUTF8(v, "\uFFFD")) // Go's escapes are all YAML's too.
	case []string:
		for _, item := range v {
			items = append(items, flow(item))
		}
	case []any:
		for _, item := range v {
			items = append(items, flow(item))
		}
	case map[string]any:
		for _, key := range idFirst(v) {
			items = append(items, flow(key)+": "+flow(v[key]))
		}
		return "{" + strings.Join(items, ", ") + "}"
	default:
		return string(value.JSON(v))
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func idFirst(object map[string]any) []string {
	var ids, rest []string
	for _, key := range project.Names(object) {
		if key == "id" {
			ids = append(ids, key)
		} else {
			rest = append(rest, key)
		}
	}
	return append(ids, rest...)
}

// entry returns "key: value" as YAML at an indent, on one line if that is short enough.
func entry(indent, key string, v any) string {
	const width = 110
	head := indent + flow(key) + ":"
	line := head + " " + flow(v) + "\n"
	if len(line) <= width || value.Blank(v) {
		return line
	}
	var below strings.Builder
	switch v := v.(type) {
	case map[string]any:
		for _, key := range idFirst(v) {
			below.WriteString(entry(indent+"  ", key, v[key]))
		}
	case []any:
		for _, item := range v {
			below.WriteString(indent + "  - " + flow(item) + "\n")
		}
	default:
		return line
	}
	return head + "\n" + below.String()
}
