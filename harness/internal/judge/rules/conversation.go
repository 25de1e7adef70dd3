package rules

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/provenance"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// turnsBetween returns what the user said in the events from start up to, but not including, end.
func (e *evidence) turnsBetween(start, end int) (words []any) {
	for _, event := range e.trace.Events[max(start, 0):max(start, end, 0)] {
		if event.Turn == 0 {
			continue
		}
		// A log shows a turn only within the request that it led to.
		if said, isTranscript := messagesIn(event.Value, "user"); isTranscript {
			words = append(words, said...)
		} else {
			words = append(words, event.Value)
		}
	}
	return words
}

// allTurns returns all that the user said. It is nil where there is no conversation.
func (e *evidence) allTurns() []any { return e.turnsBetween(0, len(e.trace.Events)) }

// nextTurn returns the user's first turn after an event, or the length of the trace if there is none.
func (e *evidence) nextTurn(at int) int {
	for at++; at < len(e.trace.Events) && e.trace.Events[at].Turn == 0; {
		at++
	}
	return at
}

// userSaid reports whether the user gave an id in the events from start up to, but not including, end.
func (e *evidence) userSaid(id string, start, end int) bool {
	return slices.ContainsFunc(e.turnsBetween(start, end), func(words any) bool {
		_, places := value.RemoveIDs(map[string]any{"words": words}, []string{id})
		return len(places) > 0
	})
}

// isSaidLater reports whether the user gave a value only after the handoff, when no agent had had it.
func (h *handoff) isSaidLater(text string) bool {
	e, handedAt := h.whole, h.sender.RepliedAt
	return handedAt >= 0 && e.userSaid(text, handedAt, len(e.trace.Events)) &&
		e.ids.Memories.Source(provenance.Anyone, text, handedAt) < 0
}

// comesLater reports whether all that the scenario expects at a path of the handoff is said only after it.
func (h *handoff) comesLater(field project.Field) bool {
	wanted := value.Literals(field.Want)
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(text string) bool { return !h.isSaidLater(text) })
}

// sendersInput returns what the sender was given: its input, or each of the user's turns before the handoff.
func (h *handoff) sendersInput() []any {
	if turns := h.whole.turnsBetween(0, h.Sender.RepliedAt); turns != nil {
		return turns
	}
	return []any{h.Sender.Input}
}

// sendersCalls returns the calls that the sender made on the way to the handoff, in any turn of a
// conversation. Where it passes on more than it wrote, it also answers for the calls of those before it.
func (h *handoff) sendersCalls() []trace.CallAt {
	if h.whole.turnsBetween(0, h.Sender.RepliedAt) == nil {
		return h.Sender.Calls
	}
	return where(h.whole.trace.Calls, func(c trace.CallAt) bool {
		return c.At <= h.Sender.RepliedAt && (c.Agent == h.From || h.Written != nil)
	})
}

// withoutModelsWords returns a delivery whose input lacks what models wrote earlier in a transcript. An
// agent that asks a question in the same words as another did before is still asking.
func withoutModelsWords(d *trace.Delivery) *trace.Delivery {
	own := *d
	own.Input = value.Map(d.Input, func(_ value.Loc, v any) (any, bool) {
		message, _ := v.(map[string]any)
		return value.Drop, message["role"] == "assistant"
	})
	return &own
}

// IsHandoff reports whether a sender's answer is a handoff under a contract, and no word to its user.
func IsHandoff(c *project.Contract, answer any) bool {
	if reply.IsPlain(answer) && len(c.IDs) > 0 {
		answer = reply.Wording(answer)
	}
	return whyNoHandoff(&handoff{Handoff: &trace.Handoff{Content: answer}, contract: c}) == ""
}

// answers returns the receiver's deliveries whose replies are judged as answers: each one in a conversation,
// and otherwise the last. An earlier delivery may then have lacked something on purpose.
func (h *handoff) answers() []*trace.Delivery {
	if len(h.Receiver) < 2 || h.whole.allTurns() != nil {
		return h.Receiver
	}
	return h.Receiver[len(h.Receiver)-1:]
}
