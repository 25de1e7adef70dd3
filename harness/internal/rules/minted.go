package rules

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

const uuidForm = `[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}`

var (
	uuid        = pattern(`^` + uuidForm + `$`)
	stamp       = pattern(uuidForm + `|\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?`)
	onTheMinute = pattern(`^(\d{4}-\d\d-\d\d)[T ]\d\d:\d[05](?::00(?:[.,]0+)?)?(?:[Z+-]|$)`)
	date        = pattern(`\d{4}-\d\d-\d\d`)
	epoch       = pattern(`^[1-3]\d{9}(?:\d{3}|\.\d+)?$`)
	timeField   = pattern(`(?i:time|timestamp|^ts|_ts|_at|created|updated)$|At$`)
)

// stampsIn returns the UUIDs and timestamps in a field's text.
func stampsIn(field, text string) []string {
	switch {
	case len(text) < 10:
	case strings.Count(text, "-") >= 2:
		return stamp().FindAllString(text, -1)
	case isDigit(text[0]) && epoch().MatchString(text) && timeField().MatchString(field):
		return []string{text}
	}
	return nil
}

func stampsAndDays(field, text string) []string {
	if strings.Count(text, "-") < 2 {
		return stampsIn(field, text)
	}
	return append(stampsIn(field, text), date().FindAllString(text, -1)...)
}

// isMinted reports whether a UUID or a timestamp is an agent's own: neither the scenario nor a mock gave it.
func (s *story) isMinted(stamp string) bool {
	if s.fixed == nil {
		s.fixed = map[string]bool{}
		note := func(v any, fixed bool) {
			scalars(v, func(at value.Loc, text string, _ bool) {
				for _, stamp := range stampsAndDays(at.Field(), text) {
					if _, seen := s.fixed[stamp]; !seen {
						s.fixed[stamp] = fixed
					}
				}
			})
		}
		for _, agent := range s.World.Project.Agents {
			for _, id := range agent.Knows {
				note(id, true)
			}
		}
		for _, e := range s.Events {
			if note(e.Value, e.Kind == trace.Given); e.Call != nil {
				note(call{Call: e.Call}.request(), false)
				note(e.Call.Response, true)
			}
		}
	}
	if day := onTheMinute().FindStringSubmatch(stamp); day != nil && (s.fixed[day[1]] || s.World.Records.stamps[day[1]]) {
		return false // It is no reading of a clock, but an appointment on a day that the agent was given.
	}
	return !s.fixed[stamp] && !s.World.Records.stamps[stamp]
}

const mintedMark = "<minted>"

// unminted returns a text or a number with a mark in place of each part that is new on every run.
func (s *story) unminted(at value.Loc, v any, minted []string) any {
	_, isNumber := v.(json.Number)
	if _, isText := v.(string); !isText && !isNumber {
		return v
	}
	text := value.Text(v)
	out := text
	if slices.Contains(minted, text) && (!isNumber || len(text) > 6 || s.isIDField(at.Field())) || isRequestKey(at) {
		return mintedMark
	}
	for _, part := range minted {
		if len(part) >= 6 && !isNumber {
			out = strings.ReplaceAll(out, part, mintedMark)
		}
	}
	for _, stamp := range stampsIn(at.Field(), out) {
		if s.isMinted(stamp) {
			out = strings.ReplaceAll(out, stamp, mintedMark)
		}
	}
	if out == text {
		return v
	}
	return out
}

func isLeaf(v any) bool { return value.TypeOf(v) != "object" && value.TypeOf(v) != "array" }

// essence returns a write less its free text and minted values, so that the same writes are equal.
func (s *story) essence(w Write, minted []string) any {
	parts := map[string]any{}
	for name, part := range map[string]any{"path": w.Path, "query": w.Query, "header": w.Header, "body": w.Body} {
		if !value.Blank(part) {
			parts[name] = part
		}
	}
	return value.Map(parts, func(at value.Loc, v any) (any, bool) {
		if !isLeaf(v) {
			return nil, false
		}
		text, _ := v.(string)
		if free := strings.ContainsFunc(text, unicode.IsSpace); free && !s.isIDField(at.Field()) && !slices.Contains(stampsIn("", text), text) {
			return "<text>", true
		}
		if number, isNumber := v.(json.Number); isNumber {
			v = json.Number(value.Text(number))
		}
		return s.unminted(at, v, minted), true
	})
}

// outline returns a handoff less what may differ between two runs.
func (s *story) outline(handoff any) any {
	prose, volatile := placesOf(handoff, s.Contract.Prose), placesOf(handoff, s.Contract.Volatile)
	if s.watched {
		prose[value.Loc{project.Transcript}.String()] = true
	}
	minted := s.volatileValues(handoff)
	out := value.Map(handoff, func(at value.Loc, v any) (any, bool) {
		switch {
		case volatile.has(at) && v != nil:
			return mintedMark, true
		case prose.has(at):
			return "<" + value.TypeOf(v) + ">", true
		}
		return s.unminted(at, v, minted), isLeaf(v)
	})
	for _, path := range s.Contract.Unordered {
		for _, match := range slices.Backward(path.Select(out)) {
			out = value.Set(out, match.At, sorted(match.At.In(out)))
		}
	}
	return out
}

// sorted returns a list in a fixed order, and anything else as it is.
func sorted(v any) any {
	list, isList := v.([]any)
	if !isList {
		return v
	}
	byText := map[string][]any{}
	for _, item := range list {
		text := value.Text(item)
		byText[text] = append(byText[text], item)
	}
	var out []any
	for _, text := range slices.Sorted(maps.Keys(byText)) {
		out = append(out, byText[text]...)
	}
	return out
}

// mintsID reports whether a call created a record under a new id: the mock's, or one that the agent made
// up. A number that a seeded record of another collection has too cannot be told from that one.
func (s *story) mintsID(c call) bool {
	if c.Created == "" || !c.Effect || s.World.Records.ids[c.Created] {
		return false
	}
	chosen := false
	scalars([]any{c.Path, c.Body}, func(_ value.Loc, text string, _ bool) { chosen = chosen || text == c.Created })
	return !chosen || s.memoryOf(c.agent).source(c.Created, c.at) < 0
}
