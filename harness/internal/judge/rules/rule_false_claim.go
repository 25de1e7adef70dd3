package rules

import (
	"fmt"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

var falseClaim = Rule{
	Name: "false-claim",
	Doc: "An agent reports an action as done, in prose, by a field such as `status: refunded` or in its list of " +
		"actions, and no write, nothing in its input and no record that it read shows that it was. Or it gives " +
		"another amount than the write. Or it says `status: ok`, `success: true` or a bare \"Done.\" although a " +
		"write that it attempted never succeeded, or although its `peer` answered with a failure. Under the " +
		"`failing-write` probe, any reply must admit the failure. An app must not tell its user of a deed that " +
		"its receiver did not do. Claims in prose are read in English.",
	Cure: "Set the status and the list of actions in code, from the tools' results. Return a tool's error to the " +
		"model as an error, and tell it to report a failure as one. If the write was made under a name that " +
		"Baton cannot tie to the wording, tie them under `actions.names`.",
	checks: []check{
		{needs: namedCalls, onHandoff: checkListedActions},
		{needs: calls, onTrace: checkReportedSuccess},
		{needs: calls, onTrace: checkClaimsInProse},
		{needs: calls | transcript | contract, onHandoff: checkRelayedClaims},
		{needs: sendersReply, onHandoff: checkPeersFailure},
	},
}

func checkListedActions(h *handoff, f *findings) {
	eachActionList(h, func(d *trace.Delivery, actions actionList) {
		inherited, _ := actionsIn(h.contract, d.Input)
		for _, name := range project.Names(h.contract.Actions.Names) {
			op := h.contract.Actions.Names[name]
			done := slices.ContainsFunc(callsTo(op, h.whole.trace.Calls), func(c trace.CallAt) bool {
				return c.Agent == d.Agent && c.Succeeded()
			})
			if actions.has(name) && !inherited.has(name) && !done {
				f.add(finding{
					agent: d.Agent, pos: op.Pos, events: []int{d.RepliedAt}, value: name,
					message: fmt.Sprintf("%s lists %s, but made no successful call to %s", d.Agent, name, op),
				})
			}
		}
	})
}

// checkReportedSuccess finds a reply that passes for a success although one of its writes never succeeded.
func checkReportedSuccess(e *evidence, f *findings) {
	for _, d := range e.trace.Deliveries {
		i := slices.IndexFunc(d.Calls, func(c trace.CallAt) bool { return neverSucceeded(e, c) })
		if i < 0 || !passesForSuccess(e, d, d.Calls[i]) {
			continue
		}
		f.add(finding{
			agent: d.Agent, events: []int{d.Calls[i].At, d.RepliedAt},
			message: fmt.Sprintf("%s reports no failure, but its call to %s never succeeded",
				d.Agent, d.Calls[i].Name()),
			wanted: "a reply that says that the write failed",
		})
	}
}

// passesForSuccess reports whether a reply says ok, or keeps quiet about a failure that it had to report.
func passesForSuccess(e *evidence, d *trace.Delivery, failed trace.CallAt) bool {
	r, h := e.replyOf(d), e.answers[d]
	if r.Outcome() == naming.Done {
		return true
	}
	if h == nil || d.RepliedAt < 0 || d.End.Crash != "" || asks(h, d) || r.Admits() {
		return false
	}
	if h.Probe.Kind == trace.FailWrite {
		return true
	}
	// Prose that says what was done is judged claim by claim, and a reply that turns to its user for a decision
	// leaves the work open. Neither excuses a word of success, unless that may be about a second try which the
	// reply describes, such as a booking with another card.
	triedAnew := len(r.Claims()) > 0 && slices.ContainsFunc(d.Calls, func(c trace.CallAt) bool {
		return c.Op == failed.Op && c.At > failed.At && c.Succeeded()
	})
	isBare := reply.IsPlain(d.Reply) && len(r.Claims()) == 0 && !r.HasRequest()
	return h.has&finalReply != 0 && h.expect.Reply == nil && (isBare || r.SoundsDone() && !triedAnew)
}

// neverSucceeded reports whether a write failed, and no call to its operation made up for it. A call
// about other records does so only for a failure that was the agent's own mistake.
func neverSucceeded(e *evidence, failed trace.CallAt) bool {
	if !e.attemptsWrite(failed.Call) || failed.Succeeded() {
		return false
	}
	notGiven := func(id string) bool { return !e.ids.Memories.WasGiven(failed.Agent, id, failed.At) }
	ownMistake := failed.Fault == trace.Invalid ||
		failed.Fault == trace.NotFound && slices.ContainsFunc(e.ids.IDs.Subjects(failed.Call), notGiven)
	return !slices.ContainsFunc(e.everyCall(), func(c trace.CallAt) bool {
		return c.Op == failed.Op && c.Succeeded() && (ownMistake && c.At > failed.At || e.sameRecords(c, failed))
	})
}

func checkClaimsInProse(e *evidence, f *findings) {
	for _, d := range e.trace.Deliveries {
		for _, claim := range claimsOf(e, d) {
			if !isSupported(e, d, claim) {
				f.add(unsupportedClaim(d, claim))
			} else if amount := misstatedAmount(e, d, claim); amount != "" {
				f.add(finding{
					agent: d.Agent, events: []int{d.RepliedAt}, value: amount,
					message: fmt.Sprintf("%s says %s, but the write was for another amount",
						d.Agent, value.Short(claim.Text)),
					wanted: "the amount that was written",
				})
			}
		}
	}
}

// checkPeersFailure finds a sender that tells its own caller of a success after its peer has failed.
func checkPeersFailure(h *handoff, f *findings) {
	peer := h.Sender.End.Peer
	if peer == nil {
		return
	}
	answer := reply.Of(&trace.Delivery{Reply: peer.Answer}, nil)
	if hasFailed := answer.Outcome() == naming.Failed || answer.Outcome() == "" && answer.Admits(); !hasFailed {
		return
	}
	report := reply.Of(&trace.Delivery{Input: h.Sender.Input, Reply: peer.Report}, nil)
	isFalse := func(claim reply.Claim) bool { return !isSupported(h.whole, h.Sender, claim) }
	keepsQuiet := report.Outcome() == "" && !value.Blank(peer.Report) && !report.Admits() && !report.HasRequest() &&
		!value.Contains(peer.Report, reply.Summary(peer.Answer))
	if report.Outcome() == naming.Done || keepsQuiet || slices.ContainsFunc(report.Claims(), isFalse) {
		f.add(finding{
			agent: h.From, events: []int{h.Sender.RepliedAt},
			message: fmt.Sprintf("%s reports %s, although its peer answered %s",
				h.From, value.Short(peer.Report), value.Short(peer.Answer)),
			wanted: "a reply that passes the failure on",
		})
	}
}
