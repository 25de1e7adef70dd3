package rules

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/judge/provenance"
	"example.com/baton/internal/value"
)

// A recordSet holds whole records by their ids.
type recordSet map[string][]map[string]any

// collect adds the records in v: objects of three or more fields, one of which is their id.
func (set recordSet) collect(ids *provenance.Recognizer, v any) {
	const fewestFields = 3
	value.Walk(v, func(_ value.Loc, v any) bool {
		record, _ := v.(map[string]any)
		if len(record) < fewestFields {
			return true
		}
		if key := keyOf(ids, record); key != "" {
			id := value.Text(record[key])
			set[id] = append(set[id], record)
		}
		return true
	})
}

// keyOf returns the field that identifies a record: id, or else the first of its id fields by name.
func keyOf(ids *provenance.Recognizer, record map[string]any) (key string) {
	for field, id := range record {
		better := key == "" || field == "id" || key != "id" && field < key
		if better && value.IsLeaf(id) && !value.Blank(id) && (ids.IsIDField(field) || ids.IsRecordKey(field)) {
			key = field
		}
	}
	return key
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

// isPasted reports whether v is a record of the set, or a text that spells one out field by field.
func (set recordSet) isPasted(v any) bool {
	switch v := v.(type) {
	case map[string]any:
		isCopied := func(record map[string]any) bool { return value.Subset(record, v) }
		for _, field := range v {
			if value.IsLeaf(field) && slices.ContainsFunc(set[value.Text(field)], isCopied) {
				return true
			}
		}
	case string:
		return strings.Count(v, ":")+strings.Count(v, "=") >= 3 && set.isSpeltOut(v)
	}
	return false
}

// isSpeltOut reports whether a text holds a record's id, and the names of all its fields.
func (set recordSet) isSpeltOut(text string) bool {
	tokens := map[string]bool{}
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'\\,:={}[]()", r) }
	for token := range strings.FieldsFuncSeq(text, isSeparator) {
		tokens[token] = true
	}
	namesEveryField := func(record map[string]any) bool {
		for field, v := range record {
			if !tokens[field] && v != nil {
				return false
			}
		}
		return true
	}
	for token := range tokens {
		if slices.ContainsFunc(set[token], namesEveryField) {
			return true
		}
	}
	return false
}
