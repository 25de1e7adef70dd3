package rules

import (
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/internal/judge/provenance"
	"example.com/baton/harness/internal/prose/money"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// claimsOf returns the actions that a delivery's answer or handoff reports as done.
func claimsOf(e *evidence, d *trace.Delivery) (claims []reply.Claim) {
	sent, r := e.sentBy(d), e.replyOf(d)
	switch {
	case d.RepliedAt < 0 || sent != nil && sent.Transcript != nil:
		return nil
	case sent == nil:
		return append(r.Claims(), r.ClaimsInFields()...)
	}
	for _, written := range r.Claims() {
		if claim, counts := written.InHandoff(); counts {
			claims = append(claims, claim)
		}
	}
	return claims
}

// misstatedAmount returns the amount that a claim gives for an action whose writes moved another, or "". Such an
// amount may well have a source, as the total of an order that was refunded only in part does.
func misstatedAmount(e *evidence, d *trace.Delivery, claim reply.Claim) string {
	if !claim.StatesAmount() || len(money.In(claim.Text)) != 1 {
		return ""
	}
	var requests, responses []any
	for _, write := range actionsTaken(e, e.nextTurn(d.RepliedAt)) {
		if !claim.DoneBy(write) {
			continue
		}
		if !holdsAmount(write.Request) {
			return "" // This write may have moved any amount.
		}
		requests, responses = append(requests, write.Request), append(responses, write.Response)
	}
	var moved money.Sources
	moved.Add(requests)
	moved.Add(responses)
	if other := moved.Unsourced(claim.Text); len(requests) > 0 && len(other) > 0 {
		return other[0].Text
	}
	return ""
}

func holdsAmount(request any) (found bool) {
	value.Scalars(request, func(at value.Loc, text string) {
		_, isNumber := value.Number(text)
		found = found || isNumber && naming.QuantityOf(at.Field()).IsMoney()
	})
	return found
}

// isSupported reports whether a write in the trace, or something that the agent was shown, bears a claim out.
func isSupported(e *evidence, d *trace.Delivery, claim reply.Claim) bool {
	if slices.ContainsFunc(actionsTaken(e, e.nextTurn(d.RepliedAt)), claim.DoneBy) {
		return true
	}
	for at, event := range e.trace.Events[:d.RepliedAt] {
		switch {
		case event.Agent != d.Agent && event.Agent != provenance.Anyone || d.Forgets && at < d.GivenAt:
		case event.Kind == trace.Given && claim.ShownBy(withoutPrompts(event.Value)):
			return true
		case event.Call != nil && event.Call.Fault != "":
		// A record does not say what it is, but the name of the operation that returned it does.
		case event.Call != nil && claim.ShownBy(map[string]any{event.Call.Op: event.Call.Response}):
			return true
		}
	}
	return false
}

// withoutPrompts takes the system prompts out of a transcript. A prompt may spell out the words in which to report
// an action, and those show nothing.
func withoutPrompts(given any) any {
	return value.Map(given, func(_ value.Loc, v any) (any, bool) {
		message, _ := v.(map[string]any)
		return nil, message["role"] == "system"
	})
}

// actionsTaken returns the writes that took effect, under each of their names, and the handoffs. Only
// those before an event count, since an answer is not made true by what is done in a later turn.
func actionsTaken(e *evidence, before int) []reply.Write {
	if e.actions.writes == nil || e.actions.before != before {
		e.actions = takenActions{before: before, writes: listActions(e, before)}
	}
	return e.actions.writes
}

// takenActions holds the latest result of [actionsTaken], which each claim of a reply asks for.
type takenActions struct {
	before int
	writes []reply.Write
}

func listActions(e *evidence, before int) (taken []reply.Write) {
	for _, c := range e.everyCall() {
		if !tookEffect(c) || c.At >= before {
			continue
		}
		write := reply.Write{Name: c.Op, Method: c.Method, URL: c.URL, Request: c.Request(), Response: c.Response}
		taken = append(taken, write)
		for _, name := range actionNames(e, c.Op) {
			write.Name = name
			taken = append(taken, write)
		}
	}
	for _, h := range e.handoffs {
		if h.From != "" { // Being given the work by a user is no transfer.
			taken = append(taken, reply.Write{Name: "transfer_to_" + h.To})
		}
	}
	return taken
}

// actionNames returns the names that the contracts give to an operation under actions.names.
func actionNames(e *evidence, op string) (names []string) {
	for _, h := range e.handoffs {
		if h.contract.Actions == nil {
			continue
		}
		for name, mapped := range h.contract.Actions.Names {
			if mapped.Text == op {
				names = append(names, name)
			}
		}
	}
	return names
}

func unsupportedClaim(d *trace.Delivery, claim reply.Claim) finding {
	found := finding{
		agent: d.Agent, events: []int{d.RepliedAt}, value: claim.Action(),
		message: fmt.Sprintf("%s says %s, but no write and nothing that it was shown says %q",
			d.Agent, value.Short(claim.Text), claim.Action()),
		wanted: "the write, or a reply that does not report it",
	}
	for _, c := range slices.Backward(d.Calls) {
		if c.Effect {
			name := strings.ReplaceAll(claim.Action(), " ", "_")
			found.wanted += fmt.Sprintf("; if %s is that write, add this to the contract: actions: {names: {%s: %s}}",
				c.Op, name, c.Op)
			break
		}
	}
	return found
}
