package watch

import (
	"slices"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// begin notes the start of a turn: the tool calls that it ends, and those that it is the work of.
func (w *Watcher) begin(t *turn) {
	before := w.latest[t.agent]
	for _, other := range w.latest {
		for _, c := range other.calls {
			if c.endedBy == nil {
				c.end(t, other == before)
				c.stayed = other == before && other == w.turns[len(w.turns)-1]
			}
		}
	}
	if w.latest == nil {
		w.latest = map[string]*turn{}
	}
	if w.latest[t.agent] = t; t.agent == w.App.Name {
		return
	}
	resumes := before != nil && slices.ContainsFunc(before.calls, func(c *toolCall) bool { return !c.leaves() })
	if other := w.last; other != nil && other.agent != t.agent && !resumes {
		t.from = other.agent
		other.delegate(t, t.agent[len(w.App.Name)+1:])
	}
	w.last = t
}

// end closes the call if t holds its result, or if t is the caller's own next turn.
func (c *toolCall) end(t *turn, sameAgent bool) {
	if c.result = c.resultIn(t.request.Messages); c.result != nil || sameAgent {
		c.endedBy = t
	}
}

// delegate marks the calls of t that started next, which is a turn of the agent called to: those
// that are named for it, or else any that is still open and has done nothing else.
func (t *turn) delegate(next *turn, to string) {
	named := func(c *toolCall) bool {
		return c.leaves() || c.endedBy == nil && (c.named(handsOver) || c.named(naming.Words(to)) && !c.named(lookups))
	}
	anyNamed, gone := slices.ContainsFunc(t.calls, named), slices.ContainsFunc(t.calls, (*toolCall).leaves)
	for _, c := range t.calls {
		c.delegates = c.delegates || named(c) || !anyNamed && c.endedBy == nil && (!c.reached || len(t.calls) == 1 && !c.named(lookups))
		if gone && c.endedBy == nil { // A framework runs an agent's other tools before it lets go of it.
			c.endedBy = next
		}
	}
}

// Caller returns the agent that makes an API call, or "" if that is unclear. An app's agents share
// one URL and one token, so the call goes to the agent whose tool call is open.
func (w *Watcher) Caller(call *trace.Call) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	open, waiting := map[string][]*toolCall{}, map[string][]*toolCall{}
	for name, t := range w.latest {
		for _, c := range t.calls {
			switch {
			case c.endedBy != nil || c.answers():
			case c.delegates:
				waiting[name] = append(waiting[name], c)
			default:
				open[name] = append(open[name], c)
			}
		}
	}
	switch {
	case len(open) > 0 || w.last == nil:
	case len(waiting) > 0 && w.last.response != nil:
		open = waiting // The inner agent is done, and the tool that ran it goes on.
	default:
		return w.last.agent // The app's code acts on what a model said.
	}
	agent, by := likeliest(open, call)
	for _, c := range by {
		c.reached = true
	}
	if agent == w.App.Name {
		return ""
	}
	return agent
}

// likeliest picks the tool calls whose arguments share the most values with an API call. It gives
// their agent if they are all one agent's.
func likeliest(open map[string][]*toolCall, call *trace.Call) (agent string, by []*toolCall) {
	sent, most := scalars(requestOf(call)), -1
	for name, calls := range open {
		for _, c := range calls {
			shared := len(slices.DeleteFunc(scalars(c.Content()), func(v string) bool { return !slices.Contains(sent, v) }))
			switch {
			case shared > most:
				agent, by, most = name, []*toolCall{c}, shared
			case shared == most:
				if by = append(by, c); name != agent {
					agent = ""
				}
			}
		}
	}
	return agent, by
}

func requestOf(call *trace.Call) any { return []any{call.Path, call.Query, call.Header, call.Body} }

// scalars returns the texts and numbers in v.
func scalars(v any) (found []string) {
	value.Walk(v, func(_ value.Loc, v any) bool {
		if kind := value.TypeOf(v); kind != "object" && kind != "array" && kind != "boolean" && !value.Blank(v) {
			found = append(found, value.Text(v))
		}
		return true
	})
	return found
}
