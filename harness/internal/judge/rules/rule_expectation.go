package rules

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

var expectation = Rule{
	Name: "expectation",
	Doc: "Something under `expect` does not hold, or a stub was never used. The rule is also broken when the " +
		"receiver gets the whole handoff and does not do the job, unless `expect` says that it should not. That " +
		"is so if it asks, gives up, calls no API or tool, gets none of its writes through or gives an empty " +
		"reply. An app breaks it if its user gets an error, a 4xx status or nothing in place of an answer, unless " +
		"`expect.output` says so. A workflow breaks it if no scenario reaches a handoff that has a contract.",
	Cure: "Correct the agent, or the scenario if it is wrong. Where the right reply is a question, write `asks`; " +
		"where it is a refusal, expect its `status`; where it needs no call, write `calls: []`; where it is " +
		"silence, write `reply: {\"$\": null}`.",
	checks: []check{
		{needs: expectations | content, onHandoff: checkExpectedHandoff},
		{needs: expectations | finalReply, blames: codeOrModel, onHandoff: checkExpectedWork},
		{needs: expectations | wholeRun, blames: codeOrModel, onHandoff: checkExpectedRoute},
		{needs: expectations | finalReply, blames: codeOrModel, onHandoff: checkExpectedOutput},
		{needs: expectations | finalReply, onHandoff: checkJobDone},
		{needs: expectations | finalReply, blames: theCode, onHandoff: checkUserIsAnswered},
		{needs: expectations | finalReply | goldenFiles, onHandoff: checkUnrecordedReceiver},
		{onTrace: checkFaultsMet},
		{when: ifSound, onTrace: checkContractsTested},
		{needs: task, when: ifSound, onTrace: checkExpectedTask},
		{when: ifSound, onTrace: checkStagingUsed},
	},
}

func checkExpectedHandoff(h *handoff, f *findings) {
	// Among the words of others an id has no place of its own. Its entry only gives the value to look for.
	fields := where(h.expect.Handoff, func(field project.Field) bool {
		return h.Written == nil || indexOfID(h.contract.IDs, field.Path.String()) < 0 && !h.comesLater(field)
	})
	subject{"handoff", h.Content, h.From, h.sender.RepliedAt}.expect(f, fields, h.contract)
	for _, fact := range h.expect.Facts {
		if fact.From.Text != "" && len(observations(h, fact)) == 0 {
			f.add(blame(h.From).at(fact.Pos),
				"%s never learnt this fact from %s, so the scenario did not test it", h.From, fact.From)
		}
	}
}

func checkExpectedWork(h *handoff, f *findings) {
	if isWritten := h.Supplied && h.Probe.Kind == trace.NoProbe && h.terms.Golden == nil; isWritten {
		subject{"handoff", h.Content, "", -1}.expect(f, h.expect.Handoff, h.contract)
	}
	work{h.whole, h.contract, h.expect, h.last(), callsIn(h.Receiver)}.check(f)
}

// checkJobDone is the control for the removal cases: a receiver that always asks, or does nothing,
// must not pass when it has the whole handoff.
func checkJobDone(h *handoff, f *findings) {
	last := h.last()
	found := blame(h.To, last.RepliedAt)
	asked, failed := asks(h, last), h.lastReply().Outcome() == naming.Failed
	idle := len(h.receiverCalls()) == 0 && h.expect.Calls == nil && !h.Kept
	hasAPIs := len(h.whole.Project.APIs) > 0
	mayBeSilent := hasField(h.expect.Reply, "$") // The scenario says what the whole reply is.
	switch {
	case h.expect.Asks.Text != "", (asked || failed) && expectsStatus(h):
	case asked && !asksAfterRefusal(h):
		f.add(found, "%s asks, although it has the whole handoff; if it should, say so under expect.asks", h.To)
	case failed:
		f.add(found, "%s gave up, although it has the whole handoff; if it should, expect that status", h.To)
	// A golden shows the work that a receiver leaves undone, unless it has no calls to make. An agent that is expected
	// to keep a request, and not to hand it off, may well turn it down.
	case h.Supplied && !h.Kept && (h.terms.Golden == nil || idle) && h.expect.Calls == nil && h.expect.Reply == nil &&
		len(h.receiverWrites()) == 0 && h.lastReply().GivesUp():
		f.add(found, "%s gave up, although it has the whole handoff; if it should, say so under expect.reply", h.To)
	case h.expect.Calls == nil && h.expect.Reply == nil && wroteInVain(h):
		f.add(blame(h.To, eventsOf(h.receiverWrites(), last.RepliedAt)...),
			"none of %s's writes went through; if none should, say so under expect", h.To)
	case idle && hasAPIs && mayCall(h.whole.Project.Agents[h.To]):
		f.add(found.wanting("a call to a mock, at the URL that its variable gives"),
			"%s called no API; if it need not, write calls: [] under expect", h.To)
	case idle && !hasAPIs && h.HadTools && h.expect.Reply == nil && !workedWithoutTools(h):
		f.add(found, "%s called none of its tools; if it need not, write calls: [] under expect", h.To)
	case len(last.Calls) == 0 && value.Blank(last.Reply) && !mayBeSilent:
		f.add(found, "%s neither called anything nor replied", h.To)
	case reply.IsSilent(last.Reply) && !mayBeSilent && !h.PassedOn:
		f.add(found.wanting("a reply"),
			`%s gave an empty reply; if it should, write reply: {"$": null} under expect`, h.To)
	}
}

// workedWithoutTools reports whether the golden shows that the receiver did this job before it had a tool to work with.
func workedWithoutTools(h *handoff) bool {
	if h.terms.Golden == nil || h.terms.Golden.Missing {
		return false
	}
	offered := value.AsObject(value.Loc{"tools"}.In(h.terms.Golden.Handoff))
	return !slices.ContainsFunc(project.Names(offered), naming.IsWorkTool)
}

// asksAfterRefusal reports whether the receiver's prose asks for an id that a call has refused as unknown. That is one
// way to word the refusal.
func asksAfterRefusal(h *handoff) bool {
	return h.lastReply().Outcome() == "" && slices.ContainsFunc(h.contract.IDs, func(id project.ID) bool {
		return h.lastReply().AsksFor(h.idTopic(id)) && wasUnknown(h.whole, h.last(), h.valuesOf(id))
	})
}

// mayCall reports whether an agent's scopes let it call anything.
func mayCall(a *project.Agent) bool { return a == nil || a.Scopes == nil || len(a.Scopes) > 0 }

func wroteInVain(h *handoff) bool {
	writes := h.receiverWrites()
	return len(writes) > 0 && !slices.ContainsFunc(writes, func(c trace.CallAt) bool { return c.Succeeded() })
}

func checkFaultsMet(e *evidence, f *findings) {
	for _, u := range e.trace.Unused {
		if u.Kind == trace.UnusedFault {
			f.add(finding{pos: u.Pos}, "%s made no valid call to %s, so it never met the fault", u.Agent, u.Op)
		}
	}
}

func checkStagingUsed(e *evidence, f *findings) {
	for _, u := range e.trace.Unused {
		switch u.Kind {
		case trace.UnusedStub:
			f.add(finding{pos: u.Pos}, "the stub for %s never fired, so the scenario did not test what it stages", u.Op)
		case trace.UnusedEvent:
			f.add(finding{pos: u.Pos}, "this event never came due, so the scenario did not test what it stages")
		}
	}
}
