package transcript

import (
	"slices"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// CallAPI reads a call that the program makes to an API, and returns the agent that makes it, or "" if that is
// unclear. A program's agents share one URL and one token, so the call goes to the agent whose tool call is open.
func (r *Reader) CallAPI(call *trace.Call) (agent string) {
	isOpen := func(c *Call) bool { return c.endedBy == nil && !naming.IsAnswerTool(c.Tool) }
	running := those(r.open, func(c *Call) bool { return isOpen(c) && !c.handsOver })
	waiting := those(r.open, func(c *Call) bool { return isOpen(c) && c.handsOver })
	switch last := r.Speaker(); {
	case running != nil || last == nil:
	case waiting != nil && last.Response != nil:
		running = waiting // The inner agent is done, and the tool that ran it goes on.
	default:
		return last.Agent // The program's code acts on what a model said.
	}
	callers := likeliest(running, call)
	for _, c := range callers {
		c.calledAPI = true
		c.apiCalls = append(c.apiCalls, call)
	}
	isUnclear := func(c *Call) bool { return c.turn.IsSideCall || c.turn.Agent != callers[0].turn.Agent }
	if callers == nil || slices.ContainsFunc(callers, isUnclear) {
		return ""
	}
	return callers[0].turn.Agent
}

// likeliest picks the tool calls whose arguments share the most values with an API call.
func likeliest(open []*Call, call *trace.Call) (best []*Call) {
	sent, most := value.Literals(call.Request()), -1
	isNotSent := func(text string) bool { return !slices.Contains(sent, text) }
	for _, c := range open {
		switch shared := len(slices.DeleteFunc(value.Literals(c.Content()), isNotSent)); {
		case shared > most:
			best, most = []*Call{c}, shared
		case shared == most:
			best = append(best, c)
		}
	}
	return best
}
