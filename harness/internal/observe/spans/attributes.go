package spans

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"example.com/baton/internal/value"
)

type object = map[string]any

// textOf returns the first of these attributes that is not empty. A structured one comes as JSON.
func textOf(attributes pcommon.Map, keys ...string) string {
	for _, key := range keys {
		if v, found := attributes.Get(key); found {
			if text := v.AsString(); text != "" {
				return text
			}
		}
	}
	return ""
}

func countOf(attributes pcommon.Map, keys ...string) int {
	count, _ := strconv.Atoi(textOf(attributes, keys...)) // A count that cannot be read is left at 0.
	return count
}

func has(attributes pcommon.Map, key string) bool {
	_, found := attributes.Get(key)
	return found
}

// flat is the attributes below one prefix, by the rest of their keys. Conventions flatten a list of objects into
// keys such as PREFIX.0.role and PREFIX.1.role.
type flat map[string]string

func flatUnder(attributes pcommon.Map, prefix string) (f flat) {
	for key, v := range attributes.All() {
		if rest, found := strings.CutPrefix(key, prefix); found {
			if f == nil {
				f = flat{}
			}
			f[rest] = v.AsString()
		}
	}
	return f
}

// items returns the objects of the list whose keys start with prefix, in order.
func (f flat) items(prefix string) (items []flat) {
	byIndex := map[int]flat{}
	for key, text := range f {
		rest, found := strings.CutPrefix(key, prefix)
		digits, field, _ := strings.Cut(rest, ".")
		if !found || !value.AllDigits(digits) {
			continue
		}
		index, _ := strconv.Atoi(digits)
		if byIndex[index] == nil {
			byIndex[index] = flat{}
		}
		byIndex[index][field] = text
	}
	for _, index := range slices.Sorted(maps.Keys(byIndex)) {
		items = append(items, byIndex[index])
	}
	return items
}

// parsed returns the JSON object or list that a text spells, or nil.
func parsed(text string) any {
	if text = strings.TrimSpace(text); text == "" || text[0] != '{' && text[0] != '[' {
		return nil
	}
	v, _ := value.ParseJSON([]byte(text)) // It gives nil with an error.
	return v
}

// fieldText is [value.FirstField] as text or as JSON. It is empty if no field is set.
func fieldText(o object, keys ...string) string {
	if v := value.FirstField(o, keys...); v != nil {
		return value.Text(v)
	}
	return ""
}
