package rules

import (
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

// recordSet holds records by each of their ids.
type recordSet map[string][]map[string]any

// collect adds the records in v: objects of three or more fields, one of which is their id.
func (s *story) collect(set recordSet, v any) {
	value.Walk(v, func(_ value.Loc, v any) bool {
		record, _ := v.(map[string]any)
		if len(record) < 3 {
			return true
		}
		key := ""
		for field, id := range record {
			better := key == "" || field == "id" || key != "id" && field < key
			if better && isLeaf(id) && !value.Blank(id) && (s.isIDField(field) || s.World.Records.keys[field]) {
				key = field
			}
		}
		if key != "" {
			id := value.Text(record[key])
			set[id] = append(set[id], record)
		}
		return true
	})
}

// recordsRead returns the records in the responses to the sender.
func (s *story) recordsRead() recordSet {
	set := recordSet{}
	for _, c := range s.sent.calls {
		if c.succeeded() {
			s.collect(set, c.Response)
		}
	}
	return set
}

// covers reports whether the set has every record of another, in whole or in part.
func (set recordSet) covers(other recordSet) bool {
	for id, records := range other {
		for _, record := range records {
			if !slices.ContainsFunc(set[id], func(own map[string]any) bool { return value.Subset(own, record) }) {
				return false
			}
		}
	}
	return true
}

// pastedIn reports whether v is a record of the set, or a text that spells one out field by field.
func (set recordSet) pastedIn(v any) bool {
	switch v := v.(type) {
	case map[string]any:
		for _, field := range v {
			if isLeaf(field) && slices.ContainsFunc(set[value.Text(field)], func(record map[string]any) bool { return value.Subset(record, v) }) {
				return true
			}
		}
	case string:
		if strings.Count(v, ":")+strings.Count(v, "=") < 3 {
			return false
		}
		keys := map[string]bool{}
		for token := range strings.FieldsFuncSeq(v, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'\\,:={}[]()", r) }) {
			keys[token] = true
		}
		for token := range keys {
			if slices.ContainsFunc(set[token], func(record map[string]any) bool { return hasKeys(record, keys) }) {
				return true
			}
		}
	}
	return false
}

func hasKeys(record map[string]any, keys map[string]bool) bool {
	for key, v := range record {
		if !keys[key] && v != nil {
			return false
		}
	}
	return true
}
