package rules

import (
	"fmt"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// checkUnrecordedReceiver serves a golden that holds only the sender's side, as another project's does. Nothing that
// the receiver does is compared there, so this finds the two faults that a golden would have shown first.
func checkUnrecordedReceiver(h *handoff, f *findings) {
	if !h.terms.Golden.SenderOnly || h.Probe.Kind != trace.NoProbe {
		return
	}
	writes := h.receiverWrites()
	expectsNothing := h.expect.Calls == nil && h.expect.Reply == nil && h.expect.Asks.Text == ""
	if expectsNothing && len(writes) == 0 && len(h.receiverCalls()) > 0 && saysOnlyDone(h) {
		found := blame(h.To, h.last().RepliedAt)
		found.wanted = "a write or an answer; if it need only read, expect that call in the other project's scenario"
		f.add(found, "%s changed nothing and reports only success, and the scenario does not say what it must do", h.To)
	}
	for _, c := range writes {
		if field, sent, handed := changedAmount(h, c); field != "" {
			found := blame(h.To, c.At).about(sent)
			found.wanted = fmt.Sprintf("%s; if %s is right, expect it as the body's %s in the other project's scenario",
				handed, sent, field)
			f.add(found, "%s was handed %s as %s, but sent %s to %s", h.To, field, handed, sent, c.Op)
		}
	}
}

// saysOnlyDone reports whether the receiver's reply is a status of success and nothing else.
func saysOnlyDone(h *handoff) bool {
	return h.lastReply().Outcome() == naming.Done && len(value.Literals(h.last().Reply)) <= 1
}

// changedAmount returns a field of money that a write has in common with the handoff, but with another value. The field
// is "" if there is none, or if the scenario says what it must hold.
func changedAmount(h *handoff, c trace.CallAt) (field, sent, handed string) {
	value.Scalars(c.Body, func(at value.Loc, text string) {
		name := at.Field()
		if _, isNumber := value.Number(text); !isNumber || !c.Effect || !naming.QuantityOf(name).IsMoney() {
			return
		}
		isSettled := func(want project.ExpectedCall) bool {
			return want.Op.Text == c.Op && len(value.Named(want.Body, name)) > 0
		}
		given := value.Named(h.Content, name)
		if len(given) != 1 || value.Equal(given[0], at.In(c.Body)) || slices.ContainsFunc(h.expect.Calls, isSettled) {
			return
		}
		if value.IsNumber(given[0]) && value.Text(given[0]) != text {
			field, sent, handed = name, text, value.Text(given[0])
		}
	})
	return field, sent, handed
}
