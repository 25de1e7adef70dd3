package watch

import (
	"slices"

	"example.com/baton/harness/internal/chat"
	"example.com/baton/harness/trace"
)

// build puts the watched turns in order among the journal's events.
func (w *Watcher) build() *builder {
	b := &builder{
		Watcher: w, seen: map[string]map[sameness]bool{}, told: map[*toolCall]bool{}, givenAt: map[*turn]int{},
	}
	if w.answered != nil {
		w.turns = w.turns[:slices.Index(w.turns, w.answered)]
	}
	next := 0
	for at, e := range w.Log.Events() {
		for ; next < len(w.turns) && w.turns[next].began <= at; next++ {
			b.turn(w.turns[next])
		}
		if w.answered != nil && at >= w.answered.began && e.Kind != trace.Replied {
			continue
		}
		switch e.Kind {
		case trace.Given:
			b.add(trace.Event{Kind: trace.Given, Agent: w.opener(), Value: e.Value})
		case trace.Replied:
			if at < w.Log.Len()-1 && slices.ContainsFunc(w.Log.Events()[at:], func(e trace.Event) bool { return e.Turn > 0 }) {
				continue
			}
			b.output = append(slices.Clone(e.Reply.Earlier), e.Value)
			b.end(*e.Reply)
		default:
			b.add(e)
		}
	}
	return b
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

// A builder turns the watched turns into events.
type builder struct {
	*Watcher
	events  []trace.Event
	seen    map[string]map[sameness]bool // by agent: the messages that it has been given
	told    map[*toolCall]bool
	sent    *trace.Reply  // how the sender's part ended
	givenAt map[*turn]int // the next event when each turn began
	output  any           // what the app gave its user
}

func (b *builder) add(e trace.Event) { b.events = append(b.events, e) }

// turn adds what a request shows: the results of tools, the handoff, and what else is new to its agent.
func (b *builder) turn(t *turn) {
	b.tools(func(c *toolCall) bool { return c.endedBy == t })
	news := b.news(t)
	b.givenAt[t] = len(b.events)
	switch {
	case t == b.handoff:
		b.sent = &trace.Reply{}
		b.add(trace.Event{Kind: trace.Replied, Agent: b.Contract.From.Text, Value: b.handoffOf(b.handed), Reply: b.sent})
		b.add(trace.Event{Kind: trace.Given, Agent: t.agent, Value: b.handoffOf(t.request.Messages)})
	case len(news) > 0:
		b.add(trace.Event{Kind: trace.Given, Agent: t.agent, Value: transcript(news)})
	}
}

// news returns the messages of t's request that its agent has neither seen, written nor fetched.
func (b *builder) news(t *turn) (news []chat.Message) {
	if b.seen[t.agent] == nil {
		b.seen[t.agent] = map[sameness]bool{}
	}
	for _, m := range t.request.Messages {
		if b.seen[t.agent][samenessOf(m)] {
			continue
		}
		b.seen[t.agent][samenessOf(m)] = true
		fetched := func(c *toolCall) bool {
			return b.isEvidence(c) && c.endedBy == t && c.result != nil && (samenessOf(*c.result) == samenessOf(m) || c.inText && m.Role == chat.User && observes(m))
		}
		own := func(past *turn) bool {
			return past.agent == t.agent && past.began < t.began && (past.wrote(m) || slices.ContainsFunc(past.calls, fetched))
		}
		if !slices.ContainsFunc(b.turns, own) {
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
func (b *builder) tools(due func(*toolCall) bool) {
	for _, t := range b.turns {
		for _, c := range t.calls {
			if b.told[c] || !due(c) || !b.isEvidence(c) {
				continue
			}
			b.told[c] = true
			call := &trace.Call{Op: c.Tool, Body: c.Content(), Write: b.writes(c)}
			call.Effect = call.Write && !c.failed()
			if c.result != nil {
				call.Response = c.result.Content()
			}
			b.add(trace.Event{Kind: trace.Called, Agent: t.agent, Call: call})
		}
	}
}

// end adds the last reply. A crash is the receiver's if it was the last to run, else the sender's.
func (b *builder) end(app trace.Reply) {
	b.tools(func(*toolCall) bool { return true })
	if b.handoff == nil {
		b.add(trace.Event{Kind: trace.Replied, Agent: b.Contract.From.Text, Reply: &app})
		return
	}
	end := trace.Reply{Crash: app.Crash, Log: app.Log}
	if end.Crash != "" && b.last.agent == b.Contract.From.Text {
		*b.sent, end = end, trace.Reply{}
	}
	b.add(trace.Event{Kind: trace.Replied, Agent: b.Contract.To.Text, Value: b.reply(), Reply: &end})
}
