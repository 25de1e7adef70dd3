// Package tracetest writes small traces as text, for the tests of the packages that read traces.
package tracetest

import (
	"net/http"
	"strings"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// Parse returns the trace of a script with one event a line. A value is JSON, or else plain text.
//
//	AGENT given VALUE
//	AGENT hears TEXT                     the user's next turn
//	AGENT read OP BODY -> RESPONSE
//	AGENT write OP BODY -> RESPONSE      a write that took effect; the response may be left out
//	AGENT fail OP BODY                   a write that was answered with 503
//	AGENT staged OP BODY                 a write that Baton replayed in the agent's place
//	AGENT prompt TEXT                    a model call with this system prompt
//	AGENT reply VALUE
//	AGENT crash TEXT
//
// An OP with a dot belongs to an API, and any other is a local tool. A write whose response has an id
// created that record.
func Parse(script string) *trace.Trace {
	var events []trace.Event
	for line := range strings.Lines(script) {
		agent, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		if agent != "" {
			verb, rest, _ := strings.Cut(rest, " ")
			events = append(events, event(agent, verb, rest))
		}
	}
	turn := 0
	for i := range events {
		if events[i].Turn > 0 {
			turn++
			events[i].Turn = turn
		}
	}
	return trace.New(events)
}

// Pair is [Parse] with the handoff from the agent a to the agent b. If a does not run, the handoff is
// what b is given.
func Pair(script string) (*trace.Trace, *trace.Handoff) {
	t := Parse(script)
	h := &trace.Handoff{From: "a", To: "b", Receiver: t.DeliveriesTo("b")}
	if sent := t.DeliveriesTo("a"); len(sent) > 0 {
		h.Sender, h.Content = sent[0], sent[0].Reply
	} else {
		h.Supplied, h.Content = true, h.Receiver[0].Input
	}
	t.Handoffs = []*trace.Handoff{h}
	return t, h
}

// Value returns the JSON value that a text spells, or else the text. An empty text gives nil.
func Value(text string) any {
	if v, err := value.ParseJSON([]byte(text)); err == nil || text == "" {
		return v
	}
	return text
}

func event(agent, verb, rest string) trace.Event {
	switch verb {
	case "given":
		return trace.Event{Kind: trace.Given, Agent: agent, Value: Value(rest)}
	case "hears":
		return trace.Event{Kind: trace.Given, Agent: agent, Value: Value(rest), Turn: 1}
	case "reply":
		return trace.Event{Kind: trace.Replied, Agent: agent, Value: Value(rest), Reply: &trace.Reply{}}
	case "crash":
		return trace.Event{Kind: trace.Replied, Agent: agent, Reply: &trace.Reply{Crash: rest}}
	case "prompt":
		return trace.Event{Kind: trace.ModelCalled, Agent: agent, Model: &trace.Model{Shown: []string{rest}}}
	case "read", "write", "fail", "staged":
		return trace.Event{Kind: trace.Called, Agent: agent, Call: call(verb, rest), Staged: verb == "staged"}
	}
	panic("tracetest: unknown verb " + verb)
}

func call(verb, text string) *trace.Call {
	request, response, _ := strings.Cut(text, " -> ")
	op, body, _ := strings.Cut(request, " ")
	c := &trace.Call{Op: op, Body: Value(body), Response: Value(response), Write: verb != "read"}
	c.Effect = c.Write && verb != "fail"
	if api, _, isAPI := strings.Cut(op, "."); isAPI {
		c.API, c.Status = api, http.StatusOK
		if verb == "fail" {
			c.Status = http.StatusServiceUnavailable
		}
		if id := (value.Loc{"id"}).In(c.Response); id != nil && c.Effect {
			c.Created = value.Text(id)
		}
	}
	return c
}
