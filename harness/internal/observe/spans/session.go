package spans

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/internal/value"
)

// WholeExport is the remedy for a trace that lacks spans.
const WholeExport = "give every file of the export in one command, and sample whole traces"

// inOrder is the remedy for a trace whose spans lie too far apart.
const inOrder = "give the files in the order of their time, or group the spans by trace"

// HeldByProvider is the problem of a conversation whose first request only points at the messages before it.
var HeldByProvider = &Problem{
	Cause: "the model's provider holds the earlier messages, and the trace does not",
	Fix:   "wrap the whole conversation in one span or one record, or send the history with each request",
}

// Session returns the work of a closed trace's agents, or why the trace cannot be judged.
func (t *Trace) Session() (*transcript.Session, *Problem) {
	switch {
	case t.Late:
		return nil, &Problem{Cause: "more spans of the trace came after it had been closed", Fix: inOrder}
	case t.evicted != nil:
		return nil, t.evicted
	case len(t.awaited) > 0:
		return nil, &Problem{Cause: "the trace is incomplete: the parent of a span is missing", Fix: WholeExport}
	}
	r := &reader{
		places: places{trace: t, known: map[*Span]place{}},
		hosts:  map[*Span]bool{}, tools: map[definition][]chat.Tool{}, session: &transcript.Session{},
	}
	if problem := r.unreadCall(); problem != nil {
		return nil, problem
	}
	work := r.work()
	for _, s := range work {
		if s.kind == toolSpan {
			r.addRun(s)
		} else if problem := r.addCall(s); problem != nil {
			return nil, problem
		}
	}
	if len(r.session.Exchanges) == 0 {
		return nil, &Problem{
			Cause: "the trace has no span of a model call that was answered",
			Fix:   "instrument the model's client as well as the framework",
		}
	}
	return r.session, nil
}

// A reader turns the spans of one trace into a session.
type reader struct {
	places
	hosts   map[*Span]bool // the tools in which an agent worked
	tools   map[definition][]chat.Tool
	session *transcript.Session
}

// work returns the spans of the agents' model calls and of their tools, in order.
func (r *reader) work() []*Span {
	all := slices.Collect(maps.Values(r.trace.spans))
	all = slices.DeleteFunc(all, func(s *Span) bool {
		wasRefused := s.kind == modelSpan && s.failed && len(s.model.output) == 0
		return s.kind != modelSpan && s.kind != toolSpan || wasRefused || r.of(s).inCheck
	})
	for _, s := range all {
		if at := r.of(s); s.kind == modelSpan && at.tool != nil && isAgentsCall(s, at) {
			for tool := at.tool; tool != nil && !r.hosts[tool]; tool = r.of(tool).tool {
				r.hosts[tool] = true
			}
		}
	}
	// What any other tool does inside itself is its own affair, as a request to an MCP server is.
	all = slices.DeleteFunc(all, func(s *Span) bool { return r.of(s).tool != nil && !r.hosts[r.of(s).tool] })
	r.sort(all)
	return r.withoutCopies(all)
}

// isAgentsCall tells an agent that runs within a tool from a tool that merely uses a model, say to word an email.
func isAgentsCall(s *Span, at place) bool {
	isCall := func(m chat.Message) bool { return m.Role == chat.Call }
	return at.inAgent || at.agent != "" || s.model.tools != nil || slices.ContainsFunc(s.model.output, isCall) ||
		transcript.NamesHandoff(at.tool.toolName())
}

// sort orders spans by their start, but keeps what happens within one tool together. So two agents that run at once
// as tools are read one after the other.
func (r *reader) sort(all []*Span) {
	within := map[*Span][]*Span{}
	for _, s := range all {
		tool := r.of(s).tool
		within[tool] = append(within[tool], s)
	}
	ordered := all[:0]
	var add func(tool *Span)
	add = func(tool *Span) {
		slices.SortFunc(within[tool], func(a, b *Span) int {
			return cmp.Or(a.began.Compare(b.began), r.compareTied(a, b), slices.Compare(a.id[:], b.id[:]))
		})
		for _, s := range within[tool] {
			ordered = append(ordered, s)
			add(s)
		}
	}
	add(nil)
}

// compareTied orders two spans that start at one tick of a coarse clock.
func (r *reader) compareTied(a, b *Span) int {
	switch {
	case r.of(b).model == a || a.leadsTo(b):
		return -1
	case r.of(a).model == b || b.leadsTo(a):
		return 1
	}
	return cmp.Or(a.ended.Compare(b.ended), cmp.Compare(a.kind, b.kind), len(a.model.input)-len(b.model.input))
}

// leadsTo reports whether the id of a call shows that s came before next: s asked for that call or ran it, and next ran
// it or was given its result.
func (s *Span) leadsTo(next *Span) bool {
	holds := func(messages []chat.Message, id string) bool {
		return id != "" && slices.ContainsFunc(messages, func(m chat.Message) bool { return m.ID == id })
	}
	isGivenToNext := func(m chat.Message) bool { return holds(next.model.input, m.ID) && !holds(s.model.input, m.ID) }
	return holds(s.model.output, next.tool.callID) || holds(next.model.input, s.tool.callID) ||
		slices.ContainsFunc(s.model.output, isGivenToNext)
}

// withoutCopies keeps one span of a model call that both a framework and its client have recorded.
func (r *reader) withoutCopies(all []*Span) (kept []*Span) {
	latest := -1 // the last model call in kept
	for _, s := range all {
		switch {
		case s.kind != modelSpan:
		case latest < 0 || !r.isCopy(kept[latest], s):
			latest = len(kept)
		default:
			if kept[latest].model.problem != nil {
				kept[latest].model = s.model
			}
			continue
		}
		kept = append(kept, s)
	}
	return kept
}

func (r *reader) isCopy(outer, inner *Span) bool {
	isSame := func(a, b chat.Message) bool {
		return a.ID == b.ID && a.Tool == b.Tool && (a.ID != "" || a.Text == b.Text)
	}
	saysSame := slices.EqualFunc(outer.model.output, inner.model.output, isSame)
	lacksContent := outer.model.problem != nil || inner.model.problem != nil
	if r.of(inner).model == outer {
		return saysSame || lacksContent
	}
	const clockError = time.Millisecond
	isWithin := inner.began.Before(outer.ended) && inner.ended.Before(outer.ended.Add(clockError))
	hasOtherOwner := r.of(inner).agent != "" && r.of(inner).agent != r.of(outer).agent
	isAlike := saysSame && len(outer.model.input) == len(inner.model.input) ||
		lacksContent && outer.parent == inner.parent
	return isAlike && isWithin && !hasOtherOwner
}

// agentOf returns a span's agent. One that has no name goes by that of the tool in which it runs.
func (r *reader) agentOf(s *Span) string {
	at := r.of(s)
	if at.agent == "" && at.tool != nil {
		return at.tool.toolName()
	}
	return cmp.Or(at.agent, transcript.Unnamed)
}

func (s *Span) toolName() string { return cmp.Or(s.tool.name, s.label) }

func (r *reader) addCall(s *Span) *Problem {
	if s.model.problem != nil {
		return s.model.problem
	}
	call := &transcript.Exchange{
		Agent: r.agentOf(s), Began: s.began, Ended: s.ended,
		Request: &chat.Request{Model: s.model.name, Messages: s.model.input, Tools: r.toolsOf(s)},
		Response: &chat.Response{
			Messages: s.model.output, InputTokens: s.model.inputTokens, OutputTokens: s.model.outputTokens,
		},
	}
	if tool := r.of(s).tool; tool != nil {
		call.Caller = r.agentOf(tool)
	}
	if s.model.storedHistory && !r.restoreHistory(call) {
		return HeldByProvider
	}
	r.session.Exchanges = append(r.session.Exchanges, call)
	return nil
}

// toolsOf returns the tools that a model call offered. Each definition is decoded once for a trace.
func (r *reader) toolsOf(s *Span) (offered []chat.Tool) {
	for _, d := range s.model.tools {
		if _, isKnown := r.tools[d]; !isKnown {
			list := parsed(d.Value())
			if one := value.AsObject(list); one != nil {
				list = []any{one}
			}
			r.tools[d] = chat.Completions.ReadTools(object{"tools": list})
		}
		offered = append(offered, r.tools[d]...)
	}
	return offered
}

// restoreHistory puts the messages of the call before into a call that only points at them.
func (r *reader) restoreHistory(call *transcript.Exchange) bool {
	isPrompt := func(m chat.Message) bool { return m.Role == chat.System }
	for _, earlier := range slices.Backward(r.session.Exchanges) {
		if earlier.Caller == call.Caller {
			history, input := slices.Concat(earlier.Request.Messages, earlier.Output()), call.Request.Messages
			if slices.ContainsFunc(input, isPrompt) {
				history = slices.DeleteFunc(history, isPrompt)
			}
			prompts := max(slices.IndexFunc(input, func(m chat.Message) bool { return !isPrompt(m) }), 0)
			call.Request.Messages = slices.Insert(input, prompts, history...)
			return true
		}
	}
	return false
}

func (r *reader) addRun(s *Span) {
	if s.handsOver && s.tool.name == "" {
		return // It only marks a handoff, which the model calls show.
	}
	r.session.Runs = append(r.session.Runs, transcript.ToolRun{
		Agent: r.agentOf(s), Tool: s.toolName(), CallID: s.tool.callID,
		Arguments: s.tool.arguments, Result: s.tool.result,
		Failed: s.failed, HandsOver: s.handsOver || r.hosts[s],
		Began: s.began, Ended: s.ended, After: len(r.session.Exchanges),
	})
}
