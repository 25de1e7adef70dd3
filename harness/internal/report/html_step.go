package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// step is one event in the sequence diagram.
type step struct {
	// From has one entry for each arrow, which is several only where the work of several senders is joined. A step
	// that goes from an actor to itself has no arrow.
	From   []actor     `json:"from"`
	To     actor       `json:"to"`
	Label  string      `json:"label"`
	Answer string      `json:"answer,omitzero"`
	Tags   []string    `json:"tags"`
	Parts  [][2]string `json:"parts"` // headings and texts, shown when the step is opened
	// Sent is the step in which the last of the senders let go of the work that arrives here, or 0.
	Sent int `json:"sent,omitzero"`
}

// actor is a lifeline. An agent and an API may share a name, so it has a kind too.
type actor struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

func agentActor(name string) actor { return actor{"agent", cmp.Or(name, "unknown")} }

// partyActor is for either end of a handoff.
func partyActor(name string) actor {
	if name == project.Operator {
		return actor{"person", name}
	}
	return agentActor(name)
}

// returnsIn returns each answer to a calling agent as a handoff.
func returnsIn(events []trace.Event) (returns []result.Handoff) {
	for at, e := range events {
		if e.ReturnsTo != "" {
			arrives := func(later trace.Event) bool { return later.Kind == trace.Given && later.Agent == e.ReturnsTo }
			received := []int{at + slices.IndexFunc(events[at:], arrives)}
			returns = append(returns, result.Handoff{From: e.Agent, To: e.ReturnsTo, Sent: at, Received: received})
		}
	}
	return returns
}

// stepsOf returns one step for each event of a case, so that findings and sources can point at them.
func stepsOf(c *result.Result) []step {
	caller := actor{"harness", "Baton"}
	if isAudited(c) {
		caller = actor{"person", "user"}
	}
	steps := each(c.Events, func(e trace.Event) step { return stepOf(e, caller) })
	isEvent := func(at int, kind trace.Kind) bool { return at >= 0 && at < len(steps) && c.Events[at].Kind == kind }

	senders := map[int][]actor{} // by the event in which the receiver got their handoff
	for _, h := range slices.Concat(returnsIn(c.Events), c.Handoffs) {
		from := partyActor(h.From)
		delivered := false
		for _, at := range h.Received {
			// A receiver's later deliveries may be the user's turns, which no agent sent.
			if isEvent(at, trace.Given) && c.Events[at].Turn == 0 && !slices.Contains(senders[at], from) {
				senders[at] = append(senders[at], from)
				steps[at].Sent = max(steps[at].Sent, h.Sent)
				delivered = true
			}
		}
		if !isEvent(h.Sent, trace.Replied) {
			continue
		}
		sent := &steps[h.Sent]
		if c.Events[h.Sent].ReturnsTo == "" && h.To != project.Operator {
			sent.Label = strings.Replace(sent.Label, "replied ", "handed over ", 1)
		}
		if delivered {
			sent.To = sent.From[0] // The arrow belongs to the step in which the handoff arrives.
		} else if sent.To == caller {
			sent.To = partyActor(h.To)
		}
	}
	senderRan := slices.ContainsFunc(c.Events, func(e trace.Event) bool { return e.Agent == c.From && !e.Staged })
	for at, from := range senders {
		steps[at].From = from
		steps[at].tag(!senderRan && from[0].Name == c.From, "Baton stood in for the sender")
	}
	return steps
}

// stepOf draws an event as if it were no part of a handoff: the caller gives an agent its input, and gets its reply.
func stepOf(e trace.Event, caller actor) step {
	agent := agentActor(e.Agent)
	s := step{From: []actor{agent}, To: caller}
	switch {
	case e.Call != nil:
		s.call(e.Call)
	case e.Model != nil:
		s.To = actor{"model", "model"}
		s.Label = fmt.Sprintf("%s %d tokens in", e.Model.Name, e.Model.InputTokens)
		s.Answer = cmp.Or(strings.Join(e.Model.Tools, ", "), fmt.Sprintf("%d tokens out", e.Model.OutputTokens))
		s.tag(e.Model.Estimated, "estimated")
		s.part("Said", e.Model.Text)
	case e.Kind == trace.Given:
		s.From, s.To = []actor{caller}, agent
		s.Label = "given " + value.Short(e.Value)
		s.tag(e.Turn > 0, fmt.Sprintf("the user's turn %d", e.Turn))
		s.part("Given", e.Value)
	default:
		s.reply(e)
	}
	s.tag(e.Staged, stagingNote(e))
	return s
}

func (s *step) call(c *trace.Call) {
	s.To = actor{"API", c.API}
	s.Label = c.Method + " " + c.URL
	s.Answer = strconv.Itoa(c.Status)
	switch {
	case c.API == "":
		s.To = actor{"tools", "tools"}
		s.Label = c.Op
		s.Answer = "result"
	case c.Status == 0:
		s.Answer = "no answer"
	}
	s.tag(c.Write && c.Effect, "write")
	s.tag(c.Write && !c.Effect, "write, no effect")
	s.tag(c.Replay, "replay")
	s.tag(c.Stubbed, "stub")
	s.tag(c.Fault != "", string(c.Fault))
	s.part("Operation", strings.TrimSpace(c.Op+" "+c.Method+" "+c.URL))
	s.part("Idempotency key", c.Key)
	s.part("Request", c.Body)
	s.part("Problem", c.Problem)
	s.part("Response", c.Response)
}

func (s *step) reply(e trace.Event) {
	s.Label = "replied " + value.Short(e.Value)
	if e.Value == nil {
		s.Label = "gave no reply"
	}
	s.part("Reply", e.Value)
	if e.Reply == nil {
		return
	}
	s.Label = cmp.Or(e.Reply.Crash, s.Label)
	for _, earlier := range e.Reply.Earlier {
		s.part("Emitted before it", earlier)
	}
	s.part("Standard error", e.Reply.Log)
}

func (s *step) tag(applies bool, tag string) {
	if applies {
		s.Tags = append(s.Tags, tag)
	}
}

func (s *step) part(heading string, v any) {
	if v == nil || v == "" {
		return
	}
	text, ok := v.(string)
	if !ok {
		text = strings.TrimSpace(string(value.Pretty(v)))
	}
	s.Parts = append(s.Parts, [2]string{heading, cutShown(text)})
}
