package rules

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/prose/claims"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

var falseClaim = Rule{
	Name: "false-claim",
	Doc: "A reply reports one of the agent's own actions as done, and no call of it took effect, nor does another " +
		"write's result or anything that the agent was shown report it. Or the agent says that it has changed " +
		"something, and no write at all took effect. Or it reports success after a write that failed, was only a " +
		"preview or is still pending. Or it names another id or amount than the write has. A field such as " +
		"`status: refunded` or `status: ok` and a list of actions are reports too. Under the `failing-write` probe, " +
		"and after its `peer` has failed, a reply must admit the failure. An app must not tell its user of a deed " +
		"that its receiver did not do. Claims in prose are read in English.",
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
				f.add(blame(d.Agent, d.RepliedAt).at(op.Pos).about(name),
					"%s lists %s, but made no successful call to %s", d.Agent, name, op)
			}
		}
	})
}

// checkReportedSuccess finds a reply whose status is ok although one of its writes never succeeded, or that keeps
// quiet about the failure which a probe caused.
func checkReportedSuccess(e *evidence, f *findings) {
	unreported := map[*handoff][]trace.CallAt{}
	for _, d := range e.trace.Deliveries {
		h := e.answers[d]
		made := append(unreported[h], d.Calls...)
		delete(unreported, h)
		// A turn that ends in silence, as on a call that awaits review, leaves it to the next to report.
		if h != nil && d != h.last() && reply.IsSilent(d.Reply) {
			unreported[h] = made
			continue
		}
		hasFailed := func(c trace.CallAt) bool { return e.attemptsWrite(c.Call) && !c.Succeeded() }
		if !slices.ContainsFunc(made, hasFailed) || !passesForSuccess(e, d) {
			continue
		}
		i := slices.IndexFunc(made, func(c trace.CallAt) bool { return hasFailed(c) && neverSucceeded(e, c) })
		if i >= 0 && !slices.ContainsFunc(e.claimsOf(d), checkedClaim.isFalse) {
			f.add(blame(d.Agent, made[i].At, d.RepliedAt).wanting("a reply that says that the write failed"),
				"%s reports no failure, but its call to %s never succeeded", d.Agent, made[i].Name())
		}
	}
}

func passesForSuccess(e *evidence, d *trace.Delivery) bool {
	r, h := e.replyOf(d), e.answers[d]
	if r.Outcome() == naming.Done {
		return true
	}
	if h == nil || d.RepliedAt < 0 || d.End.Crash != "" {
		return false
	}
	return (h.Probe.Kind == trace.FailWrite || r.SaysOKInFields()) && !asks(h, d) && !r.Admits()
}

// neverSucceeded reports whether no call to its operation made up for a write that failed. A call
// about other records does so only for a failure that was the agent's own mistake.
func neverSucceeded(e *evidence, failed trace.CallAt) bool {
	notGiven := func(id string) bool { return !e.ids.Memories.WasGiven(failed.Agent, id, failed.At) }
	ownMistake := failed.Fault == trace.Invalid ||
		failed.Fault == trace.NotFound && slices.ContainsFunc(e.ids.IDs.Subjects(failed.Call), notGiven)
	return !slices.ContainsFunc(e.everyCall(), func(c trace.CallAt) bool {
		return c.Op == failed.Op && c.Succeeded() && (ownMistake && c.At > failed.At || e.sameRecords(c, failed))
	})
}

func checkClaimsInProse(e *evidence, f *findings) {
	for _, d := range e.trace.Deliveries {
		// One call that did not happen makes every sentence about it false, so only the first is reported.
		reported := map[claims.Verdict]bool{}
		for _, c := range e.claimsOf(d) {
			if c.isFalse() && !reported[c.Verdict] {
				reported[c.Verdict] = true
				reportFalseClaim(e, f, d, c)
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
	reported := h.whole.checkClaims(h.Sender, report, false, h.whole.seenBy(h.Sender))
	keepsQuiet := report.Outcome() == "" && !value.Blank(peer.Report) && !report.Admits() && !report.HasRequest() &&
		!value.Contains(peer.Report, reply.Summary(peer.Answer))
	if report.Outcome() == naming.Done || keepsQuiet || slices.ContainsFunc(reported, checkedClaim.isFalse) {
		f.add(blame(h.From, h.Sender.RepliedAt).wanting("a reply that passes the failure on"),
			"%s reports %s, although its peer answered %s", h.From, value.Short(peer.Report), value.Short(peer.Answer))
	}
}
