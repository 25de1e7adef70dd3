package watch

import (
	"slices"
	"strings"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// begin notes the start of an exchange: the tool calls that it ends, and those that it is the work of.
func (w *Watcher) begin(x *exchange) {
	previous := w.latest[x.agent]
	w.endCalls(x, previous)
	if w.latest == nil {
		w.latest = map[string]*exchange{}
	}
	w.latest[x.agent] = x
	if w.isSideCall(x) {
		return
	}
	awaitsResult := func(c *toolCall) bool { return !c.endsWork() }
	resumes := previous != nil && slices.ContainsFunc(previous.calls, awaitsResult)
	if other := w.last; other != nil && other.agent != x.agent && !resumes {
		agent := strings.TrimPrefix(x.agent, w.App.Name+".")
		x.after = w.announcement(other, agent)
		if x.after == nil {
			x.after = other
			markDelegations(other, x, agent)
		}
	}
	w.last = x
}

// announcement serves frameworks in which the sender says a last word after its call that hands over. If
// last is such a word, it marks that call and returns its exchange. Otherwise it returns nil.
func (w *Watcher) announcement(last *exchange, agent string) *exchange {
	own := madeBy(last.agent, w.exchanges)
	if len(last.calls) > 0 || len(own) < 2 {
		return nil
	}
	before := own[len(own)-2]
	for _, c := range before.calls {
		if c.agentWentOn && !c.calledAPI && naming.HandsOverTo(c.Tool, agent) {
			c.ranAgent = true
			return before
		}
	}
	return nil
}

// endCalls closes each open call whose result x holds, and every call of the same agent's previous exchange.
func (w *Watcher) endCalls(x, previous *exchange) {
	for _, other := range w.latest {
		for _, c := range other.calls {
			if c.endedBy != nil {
				continue
			}
			c.result = c.resultIn(x.request.Messages)
			if c.result != nil || other == previous {
				c.endedBy = x
			}
			c.agentWentOn = other == previous && other == w.exchanges[len(w.exchanges)-1]
		}
	}
}

// markDelegations marks the calls of caller that started next, which is an exchange of the named agent:
// those that are named for it, or else any that is still open and has done nothing else.
func markDelegations(caller, next *exchange, agent string) {
	isNamed := func(c *toolCall) bool {
		return c.endsWork() || c.endedBy == nil && naming.MayStartAgent(c.Tool, agent)
	}
	isIdle := func(c *toolCall) bool {
		return c.endedBy == nil && (!c.calledAPI || len(caller.calls) == 1 && !naming.MayLookUp(c.Tool))
	}
	startedIt := isIdle
	if slices.ContainsFunc(caller.calls, isNamed) {
		startedIt = isNamed
	}
	callerIsDone := slices.ContainsFunc(caller.calls, (*toolCall).endsWork)
	for _, c := range caller.calls {
		c.ranAgent = c.ranAgent || startedIt(c)
		if callerIsDone && c.endedBy == nil { // A framework runs an agent's other tools before it lets go of it.
			c.endedBy = next
		}
	}
}

// Caller returns the agent that makes an API call, or "" if that is unclear. An app's agents share
// one URL and one token, so the call goes to the agent whose tool call is open.
func (w *Watcher) Caller(call *trace.Call) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	open, waiting := w.openCalls()
	switch {
	case len(open) > 0 || w.last == nil:
	case len(waiting) > 0 && w.last.response != nil:
		open = waiting // The inner agent is done, and the tool that ran it goes on.
	default:
		return w.last.agent // The app's code acts on what a model said.
	}
	agent, callers := likeliest(open, call)
	for _, c := range callers {
		c.calledAPI = true
	}
	if agent == w.App.Name {
		return ""
	}
	return agent
}

// openCalls returns, by agent, the tool calls that are running, and those that wait for another agent.
func (w *Watcher) openCalls() (running, waiting map[string][]*toolCall) {
	running, waiting = map[string][]*toolCall{}, map[string][]*toolCall{}
	for agent, x := range w.latest {
		for _, c := range x.calls {
			switch {
			case c.endedBy != nil || naming.IsAnswerTool(c.Tool):
			case c.ranAgent:
				waiting[agent] = append(waiting[agent], c)
			default:
				running[agent] = append(running[agent], c)
			}
		}
	}
	return running, waiting
}

// likeliest picks the tool calls whose arguments share the most values with an API call. It gives
// their agent if they are all one agent's.
func likeliest(open map[string][]*toolCall, call *trace.Call) (agent string, best []*toolCall) {
	sent, most := value.Literals(call.Request()), -1
	isNotSent := func(text string) bool { return !slices.Contains(sent, text) }
	for name, calls := range open {
		for _, c := range calls {
			switch shared := len(slices.DeleteFunc(value.Literals(c.Content()), isNotSent)); {
			case shared > most:
				agent, best, most = name, []*toolCall{c}, shared
			case shared == most && name == agent:
				best = append(best, c)
			case shared == most:
				agent, best = "", append(best, c)
			}
		}
	}
	return agent, best
}
