package watch

import (
	"slices"

	"example.com/baton/harness/internal/chat"
	"example.com/baton/harness/trace"
)

// Story returns the run as the events that separate agents would have left. The sender's reply, and
// what the receiver is given, is the handoff. Call it once the app has ended.
func (w *Watcher) Story() []trace.Event {
	w.mu.Lock()
	defer w.mu.Unlock()
	s := &story{Watcher: w, seen: map[string]map[sameness]bool{}, told: map[*toolCall]bool{}}
	if w.answered != nil {
		w.turns = w.turns[:slices.Index(w.turns, w.answered)]
	}
	next := 0
	for at, e := range w.Log.Events() {
		for ; next < len(w.turns) && w.turns[next].began <= at; next++ {
			s.turn(w.turns[next])
		}
		if w.answered != nil && at >= w.answered.began && e.Kind != trace.Replied {
			continue
		}
		switch e.Kind {
		case trace.Given:
			s.add(trace.Event{Kind: trace.Given, Agent: w.opener(), Value: e.Value})
		case trace.Replied:
			s.end(*e.Reply)
		default:
			s.add(e)
		}
	}
	return s.events
}

// opener returns the agent that got the app's input.
func (w *Watcher) opener() string {
	for _, t := range w.turns {
		if t.agent != w.App.Name {
			return t.agent
		}
	}
	return w.Contract.From.Text
}

// wrote returns the sender's texts before the handoff, and the arguments with which it passed control on.
func (w *Watcher) wrote(handoff *turn) (all []any) {
	for _, t := range w.turns[:slices.Index(w.turns, handoff)] {
		if t.agent != w.Contract.From.Text || t.response == nil {
			continue
		}
		all = append(all, chat.Message{Text: t.response.Text()}.Content())
		for _, c := range t.calls {
			if !w.isEvidence(c) {
				all = append(all, c.Content())
			}
		}
	}
	return all
}

// story is a list of events in the making.
type story struct {
	*Watcher
	events []trace.Event
	seen   map[string]map[sameness]bool // by agent: the messages that it has been given
	told   map[*toolCall]bool
	sent   *trace.Reply // how the sender's part ended
}

func (s *story) add(e trace.Event) { s.events = append(s.events, e) }

// turn adds what a request shows: the results of tools, the handoff, and what else is new to its agent.
func (s *story) turn(t *turn) {
	s.tools(func(c *toolCall) bool { return c.endedBy == t })
	news := s.news(t)
	switch {
	case t == s.handoff:
		s.sent = &trace.Reply{Wrote: s.wrote(t)}
		s.add(trace.Event{Kind: trace.Replied, Agent: s.Contract.From.Text, Value: s.handoffOf(s.handed), Reply: s.sent})
		s.add(trace.Event{Kind: trace.Given, Agent: t.agent, Value: s.handoffOf(t.request.Messages)})
	case len(news) > 0:
		s.add(trace.Event{Kind: trace.Given, Agent: t.agent, Value: transcript(news)})
	}
}

// news returns the messages of t's request that its agent has neither seen, written nor fetched.
func (s *story) news(t *turn) (news []chat.Message) {
	if s.seen[t.agent] == nil {
		s.seen[t.agent] = map[sameness]bool{}
	}
	for _, m := range t.request.Messages {
		if s.seen[t.agent][samenessOf(m)] {
			continue
		}
		s.seen[t.agent][samenessOf(m)] = true
		fetched := func(c *toolCall) bool {
			return s.isEvidence(c) && c.endedBy == t && c.result != nil && (samenessOf(*c.result) == samenessOf(m) || c.inText && m.Role == chat.User && observes(m))
		}
		own := func(past *turn) bool {
			return past.agent == t.agent && past.began < t.began && (past.wrote(m) || slices.ContainsFunc(past.calls, fetched))
		}
		if !slices.ContainsFunc(s.turns, own) {
			news = append(news, m)
		}
	}
	return news
}

// isEvidence tells a tool's work from a framework's passing of control.
func (w *Watcher) isEvidence(c *toolCall) bool {
	return w.asks(c) || slices.Contains(w.App.Writes, c.Tool) || !c.delegates && !c.transfers() && !w.isReply(c)
}

// tools adds the tool calls that are due. Each stands after the API calls that it made, so that its
// result is no source for them.
func (s *story) tools(due func(*toolCall) bool) {
	for _, t := range s.turns {
		for _, c := range t.calls {
			if s.told[c] || !due(c) || !s.isEvidence(c) {
				continue
			}
			s.told[c] = true
			call := &trace.Call{Op: c.Tool, Body: c.Content(), Write: s.writes(c)}
			call.Effect = call.Write && !c.failed()
			if c.result != nil {
				call.Response = c.result.Content()
			}
			s.add(trace.Event{Kind: trace.Called, Agent: t.agent, Call: call})
		}
	}
}

// end adds the last reply. A crash is the receiver's if it was the last to run, else the sender's.
func (s *story) end(app trace.Reply) {
	s.tools(func(*toolCall) bool { return true })
	if s.handoff == nil {
		s.add(trace.Event{Kind: trace.Replied, Agent: s.Contract.From.Text, Reply: &app})
		return
	}
	end := trace.Reply{Crash: app.Crash, Log: app.Log}
	if end.Crash != "" && s.last.agent == s.Contract.From.Text {
		*s.sent, end = end, trace.Reply{}
	}
	s.add(trace.Event{Kind: trace.Replied, Agent: s.Contract.To.Text, Value: s.reply(), Reply: &end})
}
