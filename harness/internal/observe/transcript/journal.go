package transcript

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/trace"
)

// Journal is what a live run saw besides the model calls.
type Journal struct {
	// Events holds the user's turns, the program's replies, and each call to a mock or a model.
	Events []trace.Event
	// Entry is the agent that answers for the program until one has worked.
	Entry string
	// MayRefuse says that a server is not expected to take every turn.
	MayRefuse bool
	// Until is the turn before which the run ended for Baton, or nil.
	Until *Turn
}

// A liveBuilder puts the turns in order among the events of a journal.
type liveBuilder struct {
	*builder
	Journal
	output trace.Output

	turns   []*Turn // those that have no events yet
	speaker string  // the agent that spoke last
	// These are about the user's current turn.
	typed, typedTo string
	since          []*Turn
}

// ReadLive returns the reading of a live run.
func (r *Reader) ReadLive(j Journal) *Reading {
	turns, events := r.Turns, j.Events
	if j.Until != nil {
		turns, events = turns[:slices.Index(turns, j.Until)], events[:j.Until.JournalAt]
	}
	b := &liveBuilder{builder: newBuilder(r.Tools), Journal: j, turns: turns, speaker: j.Entry}
	for at, e := range events {
		b.addTurns(at)
		switch e.Kind {
		case trace.Given:
			isReply := func(e trace.Event) bool { return e.Kind == trace.Replied }
			length := slices.IndexFunc(events[at:], isReply)
			b.beginUserTurn(e.Value, func(t *Turn) bool { return length < 0 || t.JournalAt <= at+length })
		case trace.Replied:
			b.endUserTurn(e)
		default:
			b.add(e)
		}
	}
	b.addCalls(func(*Call) bool { return true }, "")
	b.addAnswers()
	reading := b.reading(turns)
	b.output.Relayed = true
	reading.Trace.Output = &b.output
	return reading
}

// addTurns adds the turns whose requests came before an event of the journal.
func (b *liveBuilder) addTurns(before int) {
	for ; len(b.turns) > 0 && b.turns[0].JournalAt <= before; b.turns = b.turns[1:] {
		t, typed := b.turns[0], ""
		if t.Agent == b.typedTo {
			typed = b.typed
		}
		b.addInput(t, typed)
		b.echoes.check(t, len(b.events)-1)
		b.addOutput(t)
		b.since = append(b.since, t)
		if !t.IsSideCall {
			b.speaker = t.Agent
		}
	}
}

// beginUserTurn gives the user's words to the agent that works on them first. If that is the receiver of a
// handoff that is only now made, the words are part of the handoff, and so they go to the sender.
func (b *liveBuilder) beginUserTurn(words any, isInTurn func(*Turn) bool) {
	b.userTurns++
	b.since, b.typedTo = nil, b.speaker
	if i := slices.IndexFunc(b.turns, func(t *Turn) bool { return !t.IsSideCall && isInTurn(t) }); i >= 0 {
		if b.typedTo = b.turns[i].HandedBy; b.typedTo == "" {
			b.typedTo = b.turns[i].Agent
		}
	}
	b.echoes.noteTurn(words)
	text, _ := words.(string)
	b.typed = strings.TrimSpace(text)
	b.give(trace.Event{Agent: b.typedTo, Value: words, Turn: b.userTurns})
}

// endUserTurn ends the work of each agent, and last that of the one that spoke last. A crash is that agent's too.
// app is the program's own reply.
func (b *liveBuilder) endUserTurn(app trace.Event) {
	var last *Turn
	var lastText any
	if i := lastIndex(b.since, func(t *Turn) bool { return !t.IsSideCall }); i >= 0 {
		last = b.since[i]
	}
	if last != nil && last.Calls == nil {
		lastText = last.Spoken()
	}
	b.addCalls(func(c *Call) bool { return c.turn != last && !b.isPaused(c) }, "")
	b.addCalls(func(c *Call) bool { return !b.isPaused(c) }, app.Reply.Shown)
	for _, t := range b.since {
		if t.Agent != b.speaker && b.working[t.Agent] != nil {
			b.reply(t.Agent, trace.Reply{})
		}
	}
	end := trace.Reply{Crash: app.Reply.Crash, Log: app.Reply.Log}
	if b.since == nil && end.Crash == "" && !b.MayRefuse { // A server may have refused the turn unread.
		end.Crash = app.Reply.Refusal
	}
	if lastText != nil && ranOutOfInput(end) {
		end = trace.Reply{}
	}
	b.reply(b.speaker, end)
	b.output.Add(app, lastText)
	b.output.Turns[len(b.output.Turns)-1].SkippedModels = b.since == nil
}

// isPaused reports whether a call waits for a later turn of the user's, as one does that needs an approval. Its agent
// then goes on from its result, with nothing said after that.
func (b *liveBuilder) isPaused(c *Call) bool {
	if c.result == nil || !slices.Contains(b.turns, c.endedBy) {
		return false
	}
	messages := c.endedBy.Request.Messages
	return c.endedBy.Previous == c.turn && messages[len(messages)-1].Role == chat.Result
}

// ranOutOfInput reports whether a chat loop in Python ended only because it tried to read another line.
func ranOutOfInput(end trace.Reply) bool {
	return strings.HasPrefix(end.Crash, "exited") && strings.HasSuffix(end.Log, "EOFError: EOF when reading a line")
}
