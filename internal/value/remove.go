package value

import (
	"encoding/json"
	"slices"
	"strings"

	"example.com/baton/internal/naming"
)

// Remove takes away the ids that stand at the given places, by value. The places become absent, and
// so does any other id field or list item that holds one. Texts and keys lose it as a whole token,
// with no marker. A number outside an id field stays, since it is an amount, and so does a short
// one that a text gives as a date or an amount.
//
// It returns the ids, and every place that changed. The extra fields count as id fields.
func Remove(v any, at []Loc, extraIDFields ...string) (out any, values, from []string) {
	r := remover{places: map[string]bool{}, rank: map[string]int{}, fields: slices.Clone(extraIDFields)}
	for _, place := range at {
		r.places[string(JSON([]any(place)))] = true
		if !slices.Contains(r.fields, place.Field()) {
			r.fields = append(r.fields, place.Field())
		}
		r.collect(place.In(v))
	}
	out = Map(v, r.edit)
	return out, r.ids, slices.Compact(r.from)
}

// RemoveIDs is [Remove] for ids that are known by value alone.
func RemoveIDs(v any, ids []string, extraIDFields ...string) (out any, from []string) {
	r := remover{rank: map[string]int{}, fields: extraIDFields}
	for _, id := range ids {
		r.collect(id)
	}
	out = Map(v, r.edit)
	return out, slices.Compact(r.from)
}

// In returns what stands at l in v, or nil.
func (l Loc) In(v any) any {
	for _, step := range l {
		list, _ := v.([]any)
		object, _ := v.(map[string]any)
		switch step := step.(type) {
		case string:
			v = object[step]
		case int:
			if step >= len(list) {
				return nil
			}
			v = list[step]
		}
	}
	return v
}

// remover holds the state of one call to [Remove].
type remover struct {
	places map[string]bool
	fields []string
	ids    []string
	rank   map[string]int // of each id among ids, from 1
	sizes  []int          // the ids' distinct lengths
	from   []string
}

// collect notes the ids in a scalar, a list, or the id fields of a record.
func (r *remover) collect(v any) {
	Walk(v, func(at Loc, v any) bool {
		if id, ok := idText(v); ok && r.rank[id] == 0 && (at.Field() == "" || r.isIDField(at.Field())) {
			r.ids = append(r.ids, id)
			r.rank[id] = len(r.ids)
			if !slices.Contains(r.sizes, len(id)) {
				r.sizes = append(r.sizes, len(id))
			}
		}
		return true
	})
}

func idText(v any) (string, bool) {
	switch v.(type) {
	case string, json.Number:
		return Text(v), !Blank(v)
	}
	return "", false
}

func (r *remover) isIDField(name string) bool {
	return naming.IsIDField(name) || slices.Contains(r.fields, name)
}

func (r *remover) edit(at Loc, v any) (any, bool) {
	out, changed := r.without(at, v)
	if changed {
		r.from = append(r.from, at.String())
	}
	return out, changed
}

func (r *remover) without(at Loc, v any) (any, bool) {
	named := r.isIDField(at.Field())
	if named && r.places[string(JSON([]any(at)))] {
		return Drop, true
	}
	text, isText := v.(string)
	if id, ok := idText(v); ok && r.rank[id] > 0 && (named || isText && inList(at)) {
		return Drop, true
	}
	if isText {
		out := r.text(text)
		return out, out != text
	}
	if object, ok := v.(map[string]any); ok {
		return r.rekeyed(at, object)
	}
	return nil, false
}

func inList(at Loc) bool {
	if len(at) == 0 {
		return false
	}
	_, ok := at[len(at)-1].(int)
	return ok
}

// idsFor returns the ids to look for in a text, in their order. When there are many, it first leaves out those that
// the text does not hold, so that the time does not grow with their number.
func (r *remover) idsFor(text string) (ids []string) {
	if len(r.ids) <= 20*len(r.sizes) {
		return r.ids
	}
	for _, size := range r.sizes {
		for i := 0; i+size <= len(text); i++ {
			if part := text[i : i+size]; r.rank[part] > 0 {
				ids = append(ids, part)
			}
		}
	}
	slices.SortFunc(ids, func(a, b string) int { return r.rank[a] - r.rank[b] })
	return slices.Compact(ids)
}

// text edits a text, and keeps JSON inside it valid.
func (r *remover) text(text string) string {
	out := removeTokens(text, r.idsFor(text), isQuantity)
	if out == text || !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return out
	}
	inner, err := ParseJSON([]byte(text))
	if err != nil {
		return out
	}
	inner, from := RemoveIDs(inner, r.ids, r.fields...)
	if len(from) == 0 {
		return text
	}
	return string(JSON(inner))
}

// rekeyed handles an object with an id in a key, as a cache has. An entry keyed by the id alone goes.
func (r *remover) rekeyed(at Loc, object map[string]any) (any, bool) {
	keys := sortedKeys(object, nil)
	if !slices.ContainsFunc(keys, func(key string) bool { return RemoveTokens(key, r.idsFor(key)) != key }) {
		return nil, false
	}
	out := map[string]any{}
	for _, key := range keys {
		if name := RemoveTokens(key, r.idsFor(key)); name != "" {
			if item := mapped(append(at, key), object[key], r.edit); !dropped(item) {
				out[name] = item
			}
		}
	}
	return out, true
}

// RemoveTokens returns text without any whole-token copy of the tokens, and with no gap left behind.
func RemoveTokens(text string, tokens []string) string {
	return removeTokens(text, tokens, func(string, int, int) bool { return false })
}

// isQuantity reports whether a token of a text is a short number within a date or an amount, and so no id.
func isQuantity(text string, start, end int) bool {
	const longest = 4
	return end-start <= longest && AllDigits(text[start:end]) && naming.IsQuantity(text[:start], text[end:])
}

// fewTokens is how many tokens get a pass over the text each. Any more share one pass.
const fewTokens = 32

func removeTokens(text string, tokens []string, stays func(text string, start, end int) bool) string {
	if len(tokens) > fewTokens {
		return removeFound(text, finderOfAny(tokens), stays)
	}
	for _, token := range tokens {
		find := func(text string, from int) (int, int) { return indexToken(text, token, from), len(token) }
		text = removeFound(text, find, stays)
	}
	return text
}

// A finder returns the next whole token in a text, at or after an offset. Its start is -1 if there is none.
type finder func(text string, from int) (start, size int)

// finderOfAny returns a finder whose time does not grow with the number of tokens. It prefers the longest.
func finderOfAny(tokens []string) finder {
	isToken := make(map[string]bool, len(tokens))
	var sizes []int
	for _, token := range tokens {
		isToken[token] = true
		if token != "" && !slices.Contains(sizes, len(token)) {
			sizes = append(sizes, len(token))
		}
	}
	slices.SortFunc(sizes, func(a, b int) int { return b - a })
	return func(text string, from int) (int, int) {
		for start := from; start < len(text); start++ {
			for _, size := range sizes {
				if end := start + size; end <= len(text) && isToken[text[start:end]] && isWhole(text, start, end) {
					return start, size
				}
			}
		}
		return -1, 0
	}
}

func removeFound(text string, find finder, stays func(text string, start, end int) bool) string {
	var out []byte
	done := 0
	for i, size := find(text, 0); i >= 0; i, size = find(text, max(done, i+size)) {
		if stays(text, i, i+size) {
			continue
		}
		start, end := gap(text, done, i, i+size)
		out = append(out, text[done:start]...)
		done = end
	}
	if done == 0 {
		return text
	}
	return string(append(out, text[done:]...))
}

// gap widens a token's span by the marks around it and by one space, but not below floor.
func gap(text string, floor, start, end int) (int, int) {
	before := func(s string) bool { return strings.HasSuffix(text[floor:start], s) }
	if before("#") {
		start--
	}
	for _, pair := range [...][2]string{{"`", "`"}, {"**", "**"}, {"(", ")"}} {
		if before(pair[0]) && strings.HasPrefix(text[end:], pair[1]) {
			start, end = start-len(pair[0]), end+len(pair[1])
		}
	}
	switch {
	case before(" ") && (end == len(text) || strings.IndexByte(" .,;:!?)\n", text[end]) >= 0):
		start--
	case start == 0 && strings.HasPrefix(text[end:], " "):
		end++
	}
	return start, end
}
