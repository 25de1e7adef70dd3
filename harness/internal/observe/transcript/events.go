package transcript

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
)

// A builder turns what a reader has read into events. It changes nothing of the reader's.
type builder struct {
	tools     Tools
	events    []trace.Event
	passes    []*Pass
	userTurns int

	working    map[string][]*Turn // by agent: its turns since its last reply
	isOpen     map[string]bool    // by agent: it has been given something since its last reply
	unended    []*Call            // the calls that have no event yet
	chosenAt   map[*Turn]int      // the first event that a turn's model did not see when it chose its calls
	unsaid     []*Turn            // the turns whose answer has no event yet
	repliedAt  map[*Turn]int
	written    map[int][]any  // by the event of a reply: all that the model wrote on the way to it
	returnedBy map[int]string // by the event that gave an agent its work back: the agent that had it
	echoes     echoes
}

func newBuilder(tools Tools) *builder {
	return &builder{
		tools: tools, working: map[string][]*Turn{}, isOpen: map[string]bool{}, chosenAt: map[*Turn]int{},
		repliedAt: map[*Turn]int{}, written: map[int][]any{}, returnedBy: map[int]string{},
		echoes: echoes{byUser: map[string]bool{}, times: map[messageKey]int{}},
	}
}

// readLogged returns the reading of a session of which nothing is known but its model calls and its tools' runs.
func (r *Reader) readLogged() *Reading {
	b := newBuilder(r.Tools)
	b.events = make([]trace.Event, 0, 3*len(r.Turns))
	for _, c := range r.early {
		b.addCall(c, trace.Event{Agent: r.Turns[0].Agent, Staged: true}, "")
	}
	for i, t := range r.Turns {
		b.addInput(t, "")
		if !r.onlyNewInput {
			b.echoes.noteLogged(t, i == 0, t.Sender != nil && r.Tools.IsMidway(t.Sender))
			b.echoes.check(t, len(b.events)-1)
		}
		if t.Response != nil && t.Request.Model != "" {
			b.add(trace.Event{Kind: trace.ModelCalled, Agent: t.Agent, Model: modelOf(t)})
		}
		b.addOutput(t)
	}
	b.addCalls(func(*Call) bool { return true }, "")
	b.addAnswers()
	reading := b.reading(r.Turns)
	if r.onlyNewInput { // No request is known in full.
		reading.Trace.Delegations = nil
	}
	reading.Trace.Began, reading.Trace.Ended = r.Turns[0].Began, r.Turns[len(r.Turns)-1].Ended
	return reading
}

func modelOf(t *Turn) *trace.Model {
	m := &trace.Model{Name: t.Request.Model, InputTokens: t.Response.InputTokens, OutputTokens: t.Response.OutputTokens}
	m.Offered, m.Fault = t.Request.Offered(), t.Response.Fault(t.Request.Tools)
	for _, c := range t.Calls {
		m.Tools = append(m.Tools, c.Tool)
	}
	return m
}

func (b *builder) add(e trace.Event) (at int) {
	b.events = append(b.events, e)
	return len(b.events) - 1
}

func (b *builder) give(e trace.Event) (at int) {
	b.isOpen[e.Agent] = true
	e.Kind = trace.Given
	return b.add(e)
}

// reply ends an agent's delivery with the last words of its latest turn in it.
func (b *builder) reply(agent string, end trace.Reply) (at int) {
	if !b.isOpen[agent] { // A second reply would replace the first.
		b.give(trace.Event{Agent: agent})
	}
	at = b.add(trace.Event{Kind: trace.Replied, Agent: agent, Reply: &end})
	for _, t := range b.working[agent] {
		b.events[at].Value, b.repliedAt[t] = b.tools.Answer(t), at
		b.written[at] = append(b.written[at], b.tools.wordsOf(t)...)
	}
	b.isOpen[agent], b.working[agent] = false, nil
	b.unsaid = slices.DeleteFunc(b.unsaid, func(t *Turn) bool { return t.Agent == agent })
	return at
}

// addAnswers adds the replies that are due. They wait until the next request, since what a program does on hearing
// an answer still belongs to the work that the answer ends.
func (b *builder) addAnswers() {
	for len(b.unsaid) > 0 {
		t := b.unsaid[0]
		at := b.reply(t.Agent, trace.Reply{})
		b.passOutside(those(t.Calls, (*Call).Transfers), t.Agent, at)
	}
}

// addInput adds what a request shows: the results of tools, the handoff, and what else is new to its agent. typed
// is the user's latest turn, if the agent has been given that already.
func (b *builder) addInput(t *Turn, typed string) {
	b.addCalls(func(c *Call) bool { return c.endedBy == t }, "")
	if !t.IsSideCall {
		b.addAnswers()
	}
	given := trace.Event{Agent: t.Agent}
	if t.said != "" {
		b.userTurns++
		given.Turn = b.userTurns
	}
	if t.opens {
		b.addPass(t, given)
		return
	}
	news := slices.DeleteFunc(b.tools.newsOf(t), func(m chat.Message) bool {
		return m.Role == chat.User && strings.TrimSpace(m.Text) == typed
	})
	switch {
	case len(news) == 1 && news[0].Role == chat.User:
		given.Value = news[0].Text
	case len(news) > 0 || !b.isOpen[t.Agent]:
		given.Value = chat.Transcript(chat.WithHostedCalls(news))
	default:
		return
	}
	if at := b.give(given); t.returnedBy != "" {
		b.returnedBy[at] = t.returnedBy
	}
	if t.Resumes || t.returnedBy != "" {
		b.returnAnswers(t.Agent)
	}
}

// returnAnswers marks the answers with which the work has come back to an agent: those given since it let go of the
// work, unless they were handed on or the user has spoken since.
func (b *builder) returnAnswers(caller string) {
	for at, e := range slices.Backward(b.events) {
		isReply := e.Kind == trace.Replied
		if e.Turn > 0 || isReply && e.Agent == caller {
			return
		}
		if isReply && e.ReturnsTo == "" && !slices.ContainsFunc(b.passes, func(p *Pass) bool { return p.Sent == at }) {
			b.events[at].ReturnsTo = caller
		}
	}
}

// newsOf returns the messages of a turn's request that its agent has neither seen, written nor fetched.
func (p Tools) newsOf(t *Turn) (news []chat.Message) {
	for _, i := range t.news {
		m, c := t.Request.Messages[i], t.results[i]
		switch isOwnResult := c != nil && c.turn.Agent == t.Agent && !t.opens; {
		case isOwnResult && p.isEvidence(c) && !p.asksUser(c) && !c.runHandsOver():
		case isOwnResult && m.Role != chat.Result:
			m, _ = chat.ResultInText(m.Text)
			news = append(news, m)
		case t.opens || t.Previous == nil || !t.Previous.Holds(m):
			news = append(news, m)
		}
	}
	return news
}

// addPass adds the start of an agent's work, and the end of its sender's.
func (b *builder) addPass(t *Turn, given trace.Event) {
	pass := &Pass{From: User, To: t.Agent, Sent: -1, First: t}
	if b.working[t.Agent] != nil { // Its earlier work ended in a call.
		b.reply(t.Agent, trace.Reply{})
	}
	if t.Sender != nil {
		if _, hasReplied := b.repliedAt[t.Sender]; !hasReplied {
			b.reply(t.Sender.Agent, trace.Reply{})
		}
		pass.From, pass.Sent = t.Sender.Agent, b.repliedAt[t.Sender]
		pass.FollowsAnswer = t.Sender.Calls == nil &&
			slices.ContainsFunc(b.events[pass.Sent:], func(e trace.Event) bool { return e.Turn > 0 })
	}
	if t.HandedBy != "" && (t.HandedBy != pass.From || b.isOpen[t.HandedBy]) {
		pass.From, pass.Sent = t.HandedBy, b.reply(t.HandedBy, trace.Reply{})
	}
	given.Value = chat.Transcript(chat.WithHostedCalls(t.Request.Messages))
	pass.Given = b.give(given)
	b.passes = append(b.passes, pass)
	for _, c := range t.history {
		b.addCall(c, trace.Event{Agent: t.Agent, Staged: true, Earlier: true}, "")
	}
}

// addOutput adds the calls that a turn's provider made, and notes those and the answer that are still to come.
func (b *builder) addOutput(t *Turn) {
	for _, c := range t.hosted {
		b.addCall(c, trace.Event{Agent: t.Agent}, "")
	}
	b.chosenAt[t] = len(b.events)
	b.unended = append(b.unended, those(t.Calls, b.tools.isEvidence)...)
	if t.Response != nil && !t.IsSideCall {
		b.working[t.Agent] = append(b.working[t.Agent], t)
	}
	if t.unasked != nil {
		b.addCalls(func(c *Call) bool { return c.turn == t }, "")
	}
	for _, c := range t.unasked {
		b.addCall(c, trace.Event{Agent: t.Agent}, "")
	}
	speaks := func(c *Call) bool { return b.tools.isAnswer(c) || b.tools.asksUser(c) }
	if !t.IsSideCall && (t.EndsWork() || slices.ContainsFunc(t.Calls, speaks)) {
		b.unsaid = append(b.unsaid, t)
	}
}

// addCalls adds the tool calls that are due. Each stands after the API calls that it made, so that its result is no
// source for them. shown is as for [Tools.evidence].
func (b *builder) addCalls(isDue func(*Call) bool, shown string) {
	for _, c := range those(b.unended, isDue) {
		at := b.addCall(c, trace.Event{Agent: c.turn.Agent}, shown)
		b.events[at].Call.Together = at - b.chosenAt[c.turn]
	}
	b.unended = slices.DeleteFunc(b.unended, isDue)
}

func (b *builder) addCall(c *Call, e trace.Event, shown string) (at int) {
	e.Kind, e.Call = trace.Called, b.tools.evidence(c, shown)
	at = b.add(e)
	if e.Call.Fault == "" && !e.Staged {
		b.passOutside([]*Call{c}, e.Agent, at)
	}
	return at
}

// passOutside notes those of an agent's calls that gave work to somebody whom no model call shows.
func (b *builder) passOutside(calls []*Call, agent string, at int) {
	for _, c := range those(calls, (*Call).passesOutside) {
		words := naming.Words(c.Tool) // The tool transfer_to_human_agents hands over to human_agents.
		addressee := strings.Join(words[slices.Index(words[:len(words)-1], "to")+1:], "_")
		b.passes = append(b.passes, &Pass{From: agent, To: addressee, Sent: at, Given: -1})
	}
}

// wordsOf returns a turn's text, and the arguments with which it answered or passed control on.
func (p Tools) wordsOf(t *Turn) (words []any) {
	if spoken := t.Spoken(); spoken != nil {
		words = append(words, spoken)
	}
	for _, c := range t.Calls {
		if !p.isEvidence(c) {
			words = append(words, c.Content())
		}
	}
	return words
}
