package rules

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// index finds whole tokens in the values of many events.
type index struct {
	isIDField func(string) bool
	exact     map[string][]int // a short text, to its places in all
	all       []sighting       // in the order of the events
	sieve
}

// sighting is one text, key or numeric id in one event.
type sighting struct {
	text  string
	at    int
	named bool // it is the value of an id field
	skip  int  // how much of the text a sieve has ruled out
}

const longestID = 200

func (x *index) add(at int, v any) {
	note := func(text string, named bool) {
		if len(text) <= longestID {
			seen := x.exact[text]
			if n := len(seen); n > 0 && x.all[seen[n-1]].at == at && (x.all[seen[n-1]].named || !named) {
				return
			}
			x.exact[text] = append(seen, len(x.all))
		}
		x.all = append(x.all, sighting{text: text, at: at, named: named})
	}
	value.Walk(v, func(loc value.Loc, v any) bool {
		if n := len(loc); n > 0 {
			if key, isKey := loc[n-1].(string); isKey && strings.ContainsAny(key, digits) {
				note(key, false)
			}
		}
		switch kind := value.TypeOf(v); {
		case kind == "string":
			note(v.(string), x.isIDField(loc.Field()))
		case kind == "number" && (loc.Field() == "" || x.isIDField(loc.Field())):
			note(value.Text(v), true)
		}
		return true
	})
}

// find returns an event before the given one that shows id and that accept allows, or -1.
func (x *index) find(id string, before int, accept func(sighting) bool) int {
	for _, i := range x.exact[id] {
		if seen := x.all[i]; seen.at < before && accept(seen) {
			return seen.at
		}
	}
	numeric := value.AllDigits(id)
	for seen := range x.near(longest(strings.FieldsFunc(id, isEscaped)), before) {
		found := value.HasToken(seen.tail(id), id)
		if numeric && found && strings.Contains(seen.text, "': ") {
			found = value.HasToken(x.withoutAmounts(seen.text), id)
		} else if numeric && !found {
			found = strings.Contains(seen.text, "/"+id+"-") // as in /p/4412-blue-shirt
		}
		// JSON inside a text may hold the digits as an amount, or the id under escapes.
		if found && numeric || !found && strings.ContainsFunc(id, isEscaped) {
			if inner := x.inside(seen); inner != nil {
				found = inner.find(id, before, accept) >= 0
				seen.named = found
			}
		}
		if found && accept(seen) {
			return seen.at
		}
	}
	return -1
}

var pythonNumber = pattern(`'(\w+)': \d+`)

// withoutAmounts drops the numbers outside id fields from a printed Python dict.
func (x *index) withoutAmounts(text string) string {
	return pythonNumber().ReplaceAllStringFunc(text, func(entry string) string {
		if x.isIDField(pythonNumber().FindStringSubmatch(entry)[1]) {
			return entry
		}
		return ""
	})
}

func isEscaped(r rune) bool { return r > '~' || r == '/' || r == '\\' || r == '"' }

// inside indexes the JSON that a text spells, or returns nil.
func (x *index) inside(seen sighting) *index {
	if text := strings.TrimSpace(seen.text); !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return nil
	}
	v, err := value.ParseJSON([]byte(seen.text))
	if err != nil {
		return nil
	}
	inner := &index{isIDField: x.isIDField, exact: map[string][]int{}}
	inner.add(seen.at, v)
	return inner
}

var letterOrDigitRuns = pattern(`\pL+|\d+`)

// findReformatted is find for the same id in another case or with other punctuation: #W2378156 for
// w2378156 or 2378156, and ORD-12 for "ord 12". It never puts an id together from several words.
func (x *index) findReformatted(id string, before int, accept func(sighting) bool) int {
	runs := letterOrDigitRuns().FindAllString(id, -1)
	if len(runs) == 0 || len(id) > longestID || value.AllDigits(id) {
		return -1
	}
	const joint = `[_.:#@+-]?`
	anchor := longest(slices.DeleteFunc(slices.Clone(runs), func(run string) bool { return !isDigit(run[0]) }))
	expression := strings.Join(runs, joint)
	if len(runs) == 2 && runs[1] == anchor {
		expression = runs[0] + ` ?` + joint + anchor
		if len(runs[0]) == 1 && len(anchor) >= 6 {
			expression = `(?:` + runs[0] + ` ?` + joint + `)?` + anchor
		}
	}
	var forms *regexp.Regexp
	for seen := range x.near(cmp.Or(anchor, longest(runs)), before) {
		whole := func(form string) bool { return form != id && value.HasToken(seen.tail(id), form) }
		for part := range around(seen.tail(id), anchor, 3*len(id)) {
			if forms == nil {
				forms = regexp.MustCompile(`(?i)` + expression)
			}
			if slices.ContainsFunc(forms.FindAllString(part, -1), whole) && accept(seen) {
				return seen.at
			}
		}
	}
	return -1
}

// memory is what one agent has been shown, and what it has sent.
type memory struct {
	events      []trace.Event
	agent       string
	shown, said index
}

func (s *story) memoryOf(agent string) *memory {
	if m := s.memories[agent]; m != nil {
		return m
	}
	isID := func(field string) bool { return s.isIDField(field) || s.World.Records.keys[field] }
	m := &memory{events: s.Events, agent: agent, shown: index{isIDField: isID, exact: map[string][]int{}}, said: index{isIDField: isID}}
	m.each(len(s.Events), m.shown.add)
	s.memories[agent] = m
	return m
}

// each visits what the agent was given or answered before an event. An agent that cannot be told
// apart from the others may have seen anything.
func (m *memory) each(before int, visit func(at int, v any)) {
	for at, e := range m.events[:before] {
		switch {
		case e.Agent != m.agent && m.agent != "" && e.Agent != "":
		case e.Kind == trace.Given:
			visit(at, e.Value)
		case e.Kind == trace.Called:
			visit(at, e.Call.Response)
		}
	}
}

// values returns all that the agent had been shown before an event.
func (m *memory) values(before int) (shown []any) {
	m.each(before, func(_ int, v any) { shown = append(shown, v) })
	return shown
}

// source returns the event that showed the agent an id before it used it, or -1. A response that
// only repeats the agent's own words is no source.
func (m *memory) source(id string, before int) int {
	genuine := func(seen sighting) bool {
		return seen.named || m.events[seen.at].Kind == trace.Given || !m.sent(id, seen.at+1)
	}
	if at := m.shown.find(id, before, genuine); at >= 0 {
		return at
	}
	return m.shown.findReformatted(id, before, genuine)
}

func (m *memory) sent(id string, before int) bool {
	if m.said.exact == nil {
		m.said.exact = map[string][]int{}
		for at, e := range m.events {
			if e.Kind == trace.Called && e.Agent == m.agent {
				m.said.add(at, call{Call: e.Call}.request())
			}
		}
	}
	return m.said.find(id, before, func(sighting) bool { return true }) >= 0
}
