package provenance

import (
	"slices"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

var unixTime = value.Pattern(`^[1-3]\d{9}(?:\d{3}|\.\d+)?$`)

// StampsIn returns the UUIDs and the timestamps in a field's text. A Unix time counts only in a field
// that is named for a time.
func StampsIn(field, text string) (stamps []string) {
	const shortest = 10
	if len(text) < shortest {
		return nil
	}
	if isDigit(text[0]) && unixTime().MatchString(text) && naming.IsTimeField(field) {
		return []string{text}
	}
	for _, stamp := range naming.Stamps(text) {
		stamps = append(stamps, stamp)
	}
	return stamps
}

// IsOwnStamp reports whether a UUID or a timestamp may be an agent's own making, because neither the
// scenario nor a mock gave it.
func (a *Analysis) IsOwnStamp(stamp string) bool {
	if a.given == nil {
		a.given = a.stampOrigins()
	}
	return !a.given[stamp] && !a.context.Records.stamps[stamp]
}

// stampOrigins tells for each stamp whether it first appears in something that an agent was shown.
func (a *Analysis) stampOrigins() map[string]bool {
	given := map[string]bool{}
	note := func(v any, isShown bool) {
		value.Scalars(v, func(at value.Loc, text string) {
			for _, stamp := range StampsIn(at.Field(), text) {
				if _, seen := given[stamp]; !seen {
					given[stamp] = isShown
				}
			}
		})
	}
	for name := range a.context.Project.Agents {
		for _, constant := range a.knows(name) {
			note(constant, true)
		}
	}
	for _, e := range a.trace.Events {
		note(e.Value, e.Kind == trace.Given)
		if e.Call != nil {
			note(e.Call.Request(), false)
			// A local tool is the agent's own code, so what its write returns may be minted too.
			note(e.Call.Response, e.Call.API != "" || !e.Call.Write)
		}
	}
	return given
}

// CreatesNewID reports whether a call created a record under an id that did not exist before: one that
// the mock minted, or one that the agent made up. A number that a seeded record of another collection
// has too cannot be told from that record's id, so it does not count.
func (a *Analysis) CreatesNewID(c trace.CallAt) bool {
	if c.Created == "" || !c.Effect || a.context.Records.HasID(c.Created) {
		return false
	}
	chosenByAgent := slices.Contains(value.Literals([]any{c.Path, c.Body}), c.Created)
	return !chosenByAgent || a.Memories.Source(c.Agent, c.Created, c.At) < 0
}
