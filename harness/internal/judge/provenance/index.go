package provenance

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

// An index finds ids, as whole tokens, in the values of many events.
type index struct {
	isIDField func(string) bool
	all       []entry          // in the order of the events
	exact     map[string][]int // for each short text, its places in all
	suffixes  suffixes
}

// An entry is one text, key or numeric id in one event.
type entry struct {
	text    string
	at      int  // the event
	isField bool // it is the value of an id field
	skip    int  // how much of the text the suffix array has ruled out for the current search
}

const longestID = 200

func newIndex(isIDField func(string) bool) *index {
	return &index{isIDField: isIDField, exact: map[string][]int{}}
}

// add indexes what one event shows. A number outside an id field is left out, because it is an amount, unless
// it is too long for one.
func (x *index) add(at int, v any) { x.addField(at, "", v) }

func (x *index) addField(at int, field string, v any) {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			x.addField(at, field, item)
		}
	case map[string]any:
		for key, item := range v {
			if strings.ContainsAny(key, digits) {
				x.addEntry(entry{text: key, at: at})
			}
			x.addField(at, key, item)
		}
	case string:
		x.addEntry(entry{text: v, at: at, isField: x.isIDField(field)})
	case json.Number:
		if field == "" || x.isIDField(field) || isSerial(string(v)) {
			x.addEntry(entry{text: value.Text(v), at: at, isField: true})
		}
	}
}

// isSerial reports whether a number is one like a card's or a parcel's, which nobody hits by chance.
func isSerial(number string) bool {
	const fewestDigits = 8
	return len(number) >= fewestDigits && value.AllDigits(number)
}

func (x *index) addEntry(e entry) {
	if len(e.text) <= longestID {
		places := x.exact[e.text]
		if len(places) > 0 {
			if last := x.all[places[len(places)-1]]; last.at == e.at && (last.isField || !e.isField) {
				return // This event has shown the same text already.
			}
		}
		x.exact[e.text] = append(places, len(x.all))
	}
	x.all = append(x.all, e)
}

// find returns an event before the given one that shows the id in an entry that accept allows, or -1.
// The id may stand there in another case, or with other punctuation.
func (x *index) find(id string, before int, accept func(entry) bool) int {
	if at := x.findExact(id, before, accept); at >= 0 {
		return at
	}
	return x.findReformatted(id, before, accept)
}

func (x *index) findExact(id string, before int, accept func(entry) bool) int {
	for _, i := range x.exact[id] {
		if e := x.all[i]; e.at < before && accept(e) {
			return e.at
		}
	}
	numeric := value.AllDigits(id)
	for e := range x.candidates(longest(strings.FieldsFunc(id, isEscaped)), before) {
		found := x.holdsToken(e, id, numeric)
		// JSON inside a text may hold the digits as an amount, or the id under escapes.
		if found && numeric || !found && strings.ContainsFunc(id, isEscaped) {
			if inner := x.indexInside(e); inner != nil {
				found = inner.findExact(id, before, accept) >= 0
				e.isField = found
			}
		}
		if found && accept(e) {
			return e.at
		}
	}
	return -1
}

func (x *index) holdsToken(e entry, id string, numeric bool) bool {
	found := value.HasToken(e.tail(id), id)
	switch {
	case numeric && found && strings.Contains(e.text, "': "):
		return value.HasToken(x.withoutAmounts(e.text), id)
	case numeric && !found:
		return strings.Contains(e.text, "/"+id+"-") // A URL may join it to a name, as in /p/4412-blue-shirt.
	}
	return found
}

var pythonNumber = value.Pattern(`'(\w+)': \d+`)

// withoutAmounts drops the numbers outside id fields from a printed Python dict.
func (x *index) withoutAmounts(text string) string {
	return pythonNumber().ReplaceAllStringFunc(text, func(item string) string {
		if x.isIDField(pythonNumber().FindStringSubmatch(item)[1]) {
			return item
		}
		return ""
	})
}

// isEscaped reports whether JSON may write a character as an escape.
func isEscaped(r rune) bool { return r > '~' || r == '/' || r == '\\' || r == '"' }

// indexInside indexes the JSON that an entry's text spells. It returns nil for any other text.
func (x *index) indexInside(e entry) *index {
	if text := strings.TrimSpace(e.text); !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return nil
	}
	v, err := value.ParseJSON([]byte(e.text))
	if err != nil {
		return nil
	}
	inner := newIndex(x.isIDField)
	inner.add(e.at, v)
	return inner
}

var letterOrDigitRuns = value.Pattern(`\pL+|\d+`)

// findReformatted finds the same id in another case or with other punctuation: #W2378156 for w2378156
// or 2378156, and ORD-12 for "ord 12". It never puts an id together from several words.
func (x *index) findReformatted(id string, before int, accept func(entry) bool) int {
	runs := letterOrDigitRuns().FindAllString(id, -1)
	if len(runs) == 0 || len(id) > longestID || value.AllDigits(id) {
		return -1
	}
	// Every form of the id holds its longest number unchanged, so the search starts from that.
	anchor := longest(slices.DeleteFunc(slices.Clone(runs), func(run string) bool { return !isDigit(run[0]) }))
	var forms *regexp.Regexp
	for e := range x.candidates(cmp.Or(anchor, longest(runs)), before) {
		isOtherForm := func(form string) bool { return form != id && value.HasToken(e.tail(id), form) }
		for part := range around(e.tail(id), anchor, 3*len(id)) {
			if forms == nil {
				forms = formsOf(runs, anchor)
			}
			if slices.ContainsFunc(forms.FindAllString(part, -1), isOtherForm) && accept(e) {
				return e.at
			}
		}
	}
	return -1
}

// formsOf returns the pattern for the ways to write an id that has these runs of letters and of digits.
func formsOf(runs []string, anchor string) *regexp.Regexp {
	const joint = `[_.:#@+-]?`
	expression := strings.Join(runs, joint)
	if len(runs) == 2 && runs[1] == anchor {
		prefix := runs[0] + ` ?` + joint
		if len(runs[0]) == 1 && len(anchor) >= 6 { // People leave out one letter in front of a long number.
			prefix = `(?:` + prefix + `)?`
		}
		expression = prefix + anchor
	}
	return regexp.MustCompile(`(?i)` + expression)
}
