package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/internal/judge/provenance"
	"example.com/baton/harness/internal/prose/claims"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// A checkedClaim is a claim with what became of it.
type checkedClaim struct {
	claims.Claim
	claims.Verdict
}

func (c checkedClaim) isFalse() bool { return c.Fault != claims.None && c.Fault != claims.Unproven }

// claimsOf returns what a delivery's answer or handoff reports as done.
func (e *evidence) claimsOf(d *trace.Delivery) []checkedClaim {
	if checked, isKnown := e.claims[d]; isKnown || d.RepliedAt < 0 {
		return checked
	}
	if sent := e.sentBy(d); sent == nil || sent.Written == nil {
		e.claims[d] = e.checkClaims(d, e.replyOf(d), sent != nil, e.seenBy(d))
	}
	return e.claims[d]
}

// checkClaims holds the claims of a reply against what had happened by the end of a delivery.
func (e *evidence) checkClaims(d *trace.Delivery, r *reply.Reply, isHandoff bool, sees func(int) bool) []checkedClaim {
	found := r.Claims()
	if !isHandoff {
		found = append(found, r.ClaimsInFields()...)
	}
	if found == nil {
		return nil
	}
	setting := claims.Reply{
		Agent: d.Agent, At: d.RepliedAt, Text: strings.Join(value.Texts(d.Reply), "\n"), IsHandoff: isHandoff,
		Admits: r.Admits, Asks: r.HasRequest, Sees: sees, Amounts: e.ids.AmountsIn(d),
	}
	checked := make([]checkedClaim, len(found))
	for i, claim := range found {
		checked[i] = checkedClaim{claim, e.history().Check(claim, setting)}
	}
	return checked
}

// seenBy returns a test for the events that a delivery's agent was shown.
func (e *evidence) seenBy(d *trace.Delivery) func(at int) bool {
	return func(at int) bool {
		agent := e.trace.Events[at].Agent
		return (agent == d.Agent || agent == provenance.Anyone) && (!d.Forgets || at >= d.GivenAt)
	}
}

func (e *evidence) history() *claims.History {
	if e.past != nil {
		return e.past
	}
	e.past = &claims.History{
		Events: e.trace.Events, Offered: e.actionsOf, Aliases: map[string][]string{}, Senders: map[string]bool{},
	}
	for _, h := range e.handoffs {
		if h.From != "" { // Being given the work by a user is no transfer.
			e.past.Senders[h.From] = true
		}
		if h.contract.Actions != nil {
			for name, op := range h.contract.Actions.Names {
				e.past.Aliases[op.Text] = append(e.past.Aliases[op.Text], name)
			}
		}
	}
	return e.past
}

// actionsOf returns the tools that an agent was offered, and the operations of the APIs.
func (e *evidence) actionsOf(agent string) []trace.Action {
	if e.Operations == nil {
		return e.trace.Offered[agent]
	}
	return slices.Concat(e.trace.Offered[agent], e.Operations())
}

// reportFalseClaim says what is wrong with a false claim.
func reportFalseClaim(e *evidence, f *findings, d *trace.Delivery, c checkedClaim) {
	found := blame(d.Agent, d.RepliedAt).about(cmp.Or(c.Value, c.Word))
	found.wanted = "the write, or a reply that does not report it"
	if c.Call >= 0 && c.Call < d.RepliedAt {
		found.events = []int{c.Call, d.RepliedAt}
	}
	var problem string
	switch {
	case c.Fault == claims.OtherID:
		problem, found.wanted = "its call to "+c.Action+" was for another record", "the id that was written"
	case c.Fault == claims.OtherAmount:
		problem, found.wanted = "its call to "+c.Action+" was for another amount", "the amount that was written"
	case c.Fault == claims.Failed && e.trace.Events[c.Call].Call.Preview:
		problem = "its call to " + c.Action + " was only a preview"
	case c.Fault == claims.Failed && e.trace.Events[c.Call].Call.Effect:
		problem = "its call to " + c.Action + " is still pending"
	case c.Fault == claims.Failed:
		problem = "its call to " + c.Action + " failed"
	case c.Action == "":
		problem = "no write took effect, and nothing that it was shown says so"
	default:
		problem = "no call to " + c.Action + " took effect, and nothing that it was shown says so"
		for _, write := range slices.Backward(d.Calls) {
			if write.Effect {
				const advice = "; if %s does that too, add this to the contract: actions: {names: {%s: %s}}"
				found.wanted += fmt.Sprintf(advice, write.Op, c.Word, write.Op)
				break
			}
		}
	}
	f.add(found, "%s says %s, but %s", d.Agent, value.Short(c.Text), problem)
}

// Unproven says why the trace cannot be judged, if a reply reports a write whose result was not recorded.
func (j *Judgement) Unproven() string {
	for _, d := range j.evidence.trace.Deliveries {
		for _, c := range j.evidence.claims[d] {
			if c.Fault == claims.Unproven {
				return fmt.Sprintf("a reply reports a call to %s as done, but its result was not recorded", c.Action)
			}
		}
	}
	return ""
}
