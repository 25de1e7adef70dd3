package watch

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/trace"
)

// A builder puts the watched exchanges in order among the journal's events.
type builder struct {
	*Watcher
	events []trace.Event
	output trace.Output

	built   int       // how many exchanges have been added
	turn    int       // the user's current turn, from 1
	inTurn  int       // the first exchange of that turn
	speaker *exchange // the latest exchange of a recognised agent

	seen      map[string]map[messageKey]bool // by agent: the messages that it has been given
	isOpen    map[string]bool                // by agent: it has been given something since its last reply
	isAdded   map[*toolCall]bool
	givenAt   map[*exchange]int // the event that began the delivery in which each exchange was made
	openedAt  map[string]int    // by agent: the event that began its latest delivery
	handedAt  int               // the sender's reply that is the handoff, or -1
	startedBy map[*exchange]string
}

// buildEvents goes through the journal, in which the app is one agent that was given turns and replied.
func buildEvents(w *Watcher) *builder {
	b := &builder{
		Watcher: w, handedAt: -1, seen: map[string]map[messageKey]bool{}, isOpen: map[string]bool{},
		isAdded: map[*toolCall]bool{}, givenAt: map[*exchange]int{}, openedAt: map[string]int{},
		startedBy: map[*exchange]string{},
	}
	journal := w.Log.Events()
	for at, e := range journal {
		for b.built < len(w.exchanges) && w.exchanges[b.built].began <= at {
			b.addExchange(w.exchanges[b.built])
			b.built++
		}
		switch {
		case e.Kind == trace.Replied:
			b.endTurn(e)
		case w.resupplied != nil && at >= w.resupplied.began:
		case e.Kind == trace.Given:
			b.beginTurn(e.Value, turnEnd(journal, at))
		default:
			b.events = append(b.events, e)
		}
	}
	b.addCalls(func(*toolCall) bool { return true })
	return b
}

// turnEnd returns where the journal holds the reply to the turn at an index.
func turnEnd(journal []trace.Event, at int) int {
	for at < len(journal) && journal[at].Kind != trace.Replied {
		at++
	}
	return at
}

// beginTurn gives the user's words to the agent that works on them first. If that is the receiver of a
// handoff that is only now made, the words are part of the handoff, and so they go to the sender.
func (b *builder) beginTurn(words any, end int) {
	b.turn++
	b.inTurn = b.built
	agent := b.currentAgent()
	isFirst := func(x *exchange) bool { return !b.isSideCall(x) && x.began <= end }
	if i := slices.IndexFunc(b.exchanges[b.built:], isFirst); i >= 0 {
		agent = b.exchanges[b.built+i].agent
		if b.exchanges[b.built+i] == b.handoff {
			agent = b.Contract.From.Text
		}
	}
	b.give(trace.Event{Agent: agent, Value: words, Turn: b.turn})
	if text, isText := words.(string); isText {
		b.seenBy(agent)[keyOf(chat.Message{Role: chat.User, Text: strings.TrimSpace(text)})] = true
	}
}

// currentAgent returns the agent that spoke last, or the sender if none has.
func (b *builder) currentAgent() string {
	if b.speaker == nil {
		return b.Contract.From.Text
	}
	return b.speaker.agent
}

func (b *builder) give(e trace.Event) {
	if !b.isOpen[e.Agent] {
		b.isOpen[e.Agent] = true
		b.openedAt[e.Agent] = len(b.events)
	}
	e.Kind = trace.Given
	b.events = append(b.events, e)
}

func (b *builder) reply(agent string, answer any, end trace.Reply) {
	if !b.isOpen[agent] { // A second reply would replace the first.
		b.give(trace.Event{Agent: agent})
	}
	b.isOpen[agent] = false
	b.events = append(b.events, trace.Event{Kind: trace.Replied, Agent: agent, Value: answer, Reply: &end})
}

// addExchange adds what a request shows: the results of tools, the handoff, and what else is new to its agent.
func (b *builder) addExchange(x *exchange) {
	b.addCalls(func(c *toolCall) bool { return c.endedBy == x })
	news, messages := b.newMessages(x), x.request.Messages
	switch {
	case x == b.handoff:
		if b.isOpen[x.agent] { // What the receiver did before the handoff is another delivery.
			b.reply(x.agent, nil, trace.Reply{})
		}
		b.reply(b.Contract.From.Text, b.contentOf(b.handed), trace.Reply{})
		b.handedAt = len(b.events) - 1
		b.give(trace.Event{Agent: x.agent, Value: b.contentOf(messages)})
	case len(news) > 0:
		b.give(trace.Event{Agent: x.agent, Value: chat.Transcript(news)})
	case !b.isOpen[x.agent]:
		b.give(trace.Event{Agent: x.agent, Value: chat.Transcript(messages[max(len(messages)-1, 0):])})
	}
	b.givenAt[x] = b.openedAt[x.agent]
	// An agent that has answered the user hands nothing to the one that the next turn starts with.
	followsAnswer := x.after != nil && len(x.after.calls) == 0 && slices.Index(b.exchanges, x.after) < b.inTurn
	if x.after != nil && !followsAnswer {
		b.startedBy[x] = x.after.agent
	}
	if !b.isSideCall(x) {
		b.speaker = x
	}
}

func (b *builder) seenBy(agent string) map[messageKey]bool {
	if b.seen[agent] == nil {
		b.seen[agent] = map[messageKey]bool{}
	}
	return b.seen[agent]
}

// newMessages returns the messages of a request that its agent has neither seen, written nor fetched.
func (b *builder) newMessages(x *exchange) (news []chat.Message) {
	seen, earlier := b.seenBy(x.agent), madeBy(x.agent, b.exchanges[:b.built])
	for _, m := range x.request.Messages {
		if seen[keyOf(m)] {
			continue
		}
		seen[keyOf(m)] = true
		isResult := func(c *toolCall) bool {
			return c.endedBy == x && c.result != nil && b.purposes().isEvidence(c) &&
				(keyOf(*c.result) == keyOf(m) || c.inText && isObservation(m))
		}
		isOwn := func(past *exchange) bool { return past.holds(m) || slices.ContainsFunc(past.calls, isResult) }
		if !slices.ContainsFunc(earlier, isOwn) {
			news = append(news, m)
		}
	}
	return news
}

// addCalls adds the tool calls that are due. Each stands after the API calls that it made, so that its
// result is no source for them.
func (b *builder) addCalls(isDue func(*toolCall) bool) {
	for _, x := range b.exchanges[:b.built] {
		for _, c := range x.calls {
			if b.isAdded[c] || !isDue(c) || !b.purposes().isEvidence(c) {
				continue
			}
			b.isAdded[c] = true
			b.events = append(b.events, trace.Event{Kind: trace.Called, Agent: x.agent, Call: b.purposes().evidence(c)})
		}
	}
}

// endTurn adds the answers to one turn: the receiver's, and that of the agent that spoke last. A crash is
// that agent's too. app is the program's own reply.
func (b *builder) endTurn(app trace.Event) {
	thisTurn := b.exchanges[b.inTurn:b.built]
	if slices.Contains(thisTurn, b.speaker) {
		b.purposes().takeFailureFrom(app.Reply.Shown, b.speaker.calls)
	}
	b.addCalls(func(*toolCall) bool { return true })
	receiver, speaker := b.Contract.To.Text, b.currentAgent()
	if own := madeBy(receiver, thisTurn); len(own) > 0 && speaker != receiver {
		b.reply(receiver, b.purposes().answerIn(own), trace.Reply{})
	}
	end := trace.Reply{Crash: app.Reply.Crash, Log: app.Reply.Log}
	if len(thisTurn) == 0 && end.Crash == "" && !b.MayKeep { // A server may have refused the turn unread.
		end.Crash = app.Reply.Refusal
	}
	var lastText any
	if slices.Contains(thisTurn, b.speaker) {
		lastText = b.speaker.finalText()
	}
	if lastText != nil && ranOutOfInput(end) {
		end = trace.Reply{}
	}
	b.reply(speaker, b.purposes().answerIn(madeBy(speaker, thisTurn)), end)
	b.output.Add(app, lastText)
	b.output.Turns[len(b.output.Turns)-1].SkippedModels = len(thisTurn) == 0
}

// ranOutOfInput reports whether a chat loop in Python ended only because it tried to read another line.
func ranOutOfInput(end trace.Reply) bool {
	return strings.HasPrefix(end.Crash, "exited") && strings.HasSuffix(end.Log, "EOFError: EOF when reading a line")
}
