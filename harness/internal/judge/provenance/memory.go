package provenance

import (
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// Anyone stands for an agent in the methods of [Memories], to ask what any of the agents was shown. An
// event that could not be attributed has this name too, so every agent may have seen it.
const Anyone = ""

// Memories tells what each agent had been shown before each event.
type Memories struct {
	trace     *trace.Trace
	isIDField func(string) bool
	known     map[memoryKey]*memory
	forgetful []*trace.Delivery // those that start with an empty memory
}

type memoryKey struct {
	agent string
	start int // the first event that the agent remembers
}

// A memory is the events of one agent. Each index is nil until it is needed.
type memory struct {
	memoryKey
	shown *index // what it was given, and the responses to its calls
	given *index // only what it was given, which is far less to search
	sent  *index // the requests of its calls
	media *int   // the first event that showed it a picture or a file, or -1
}

func newMemories(t *trace.Trace, isIDField func(string) bool) *Memories {
	m := &Memories{trace: t, isIDField: isIDField, known: map[memoryKey]*memory{}}
	for _, d := range t.Deliveries {
		if d.Forgets {
			m.forgetful = append(m.forgetful, d)
		}
	}
	return m
}

// of returns the memory that an agent has at an event.
func (m *Memories) of(agent string, at int) *memory {
	key := memoryKey{agent: agent}
	for _, d := range m.forgetful {
		if d.Agent == agent && d.GivenAt <= at {
			key.start = d.GivenAt
		}
	}
	if m.known[key] == nil {
		m.known[key] = &memory{memoryKey: key}
	}
	return m.known[key]
}

// each visits what an agent was shown in the events from start up to, but not including, end.
func (m *Memories) each(agent string, start, end int, visit func(at int, v any)) {
	for at := start; at < end; at++ {
		switch e := m.trace.Events[at]; {
		case e.Agent != agent && agent != Anyone && e.Agent != Anyone:
		case e.Kind == trace.Given:
			visit(at, e.Value)
		case e.Kind == trace.Called:
			visit(at, e.Call.Response)
			if e.Call.Job != "" { // It may have stood only in a header of the response.
				visit(at, map[string]any{"id": e.Call.Job})
			}
		}
	}
}

// Shown returns all that an agent had been shown before an event.
func (m *Memories) Shown(agent string, before int) (shown []any) {
	m.each(agent, m.of(agent, before).start, before, func(_ int, v any) { shown = append(shown, v) })
	return shown
}

func (m *Memories) shownIndex(own *memory) *index {
	if own.shown == nil {
		own.shown = newIndex(m.isIDField)
		m.each(own.agent, own.start, len(m.trace.Events), own.shown.add)
	}
	return own.shown
}

// Source returns the event that showed an agent an id before the given event, or -1. A response that
// only repeats the agent's own words is no source.
func (m *Memories) Source(agent, id string, before int) int {
	own := m.of(agent, before)
	return m.shownIndex(own).find(id, before, func(e entry) bool {
		return e.isField || m.isGiven(e) || !m.hadSent(own, id, e.at+1)
	})
}

// WasGiven reports whether an id stood in an agent's input before an event. A lookup does not count.
func (m *Memories) WasGiven(agent, id string, before int) bool {
	own := m.of(agent, before)
	if own.given == nil {
		own.given = newIndex(m.isIDField)
		m.each(agent, own.start, len(m.trace.Events), func(at int, v any) {
			if m.trace.Events[at].Kind == trace.Given {
				own.given.add(at, v)
			}
		})
	}
	return own.given.find(id, before, m.isGiven) >= 0
}

// sawMedia reports whether an agent had been shown a picture or a file before an event. It may have read anything
// there.
func (m *Memories) sawMedia(agent string, before int) bool {
	own := m.of(agent, before)
	if own.media == nil {
		own.media = new(-1)
		m.each(agent, own.start, len(m.trace.Events), func(at int, v any) {
			for _, message := range value.Objects(v) {
				if *own.media < 0 && message["role"] == "other" && naming.IsMedia(value.Text(message["content"])) {
					*own.media = at
				}
			}
		})
	}
	return 0 <= *own.media && *own.media < before
}

func (m *Memories) isGiven(e entry) bool { return m.trace.Events[e.at].Kind == trace.Given }

func (m *Memories) hadSent(own *memory, id string, before int) bool {
	if own.sent == nil {
		own.sent = newIndex(m.isIDField)
		for at := own.start; at < len(m.trace.Events); at++ {
			if e := m.trace.Events[at]; e.Kind == trace.Called && e.Agent == own.agent {
				own.sent.add(at, e.Call.Request())
			}
		}
	}
	return own.sent.findExact(id, before, func(entry) bool { return true }) >= 0
}
