package rules

import (
	"cmp"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/provenance"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// handoff is one handoff under one contract, as a check sees it.
type handoff struct {
	*trace.Handoff
	whole *evidence // the trace that it is part of
	terms Terms
	has   need

	// These are never nil. They are empty where the evidence is absent.
	contract *project.Contract
	expect   *project.Expect
	sender   *trace.Delivery

	topics  []reply.Topic // see idTopics
	verdict string        // set where something was taken out of the handoff
}

func newHandoff(e *evidence, h *trace.Handoff, terms Terms, c *project.Contract) *handoff {
	own := &handoff{
		Handoff: h, whole: e, terms: terms,
		contract: cmp.Or(c, &project.Contract{IDs: neededIDs(h)}),
		expect:   cmp.Or(terms.Expect, &project.Expect{}),
		sender:   cmp.Or(h.Sender, trace.Unobserved(h.From, nil, h.Content)),
	}
	answerable := !h.Supplied && own.sender.End.Crash == ""
	own.has = e.has |
		when(c != nil, contract) |
		when(e.has&calls != 0 && (e.has&records != 0 || !namesAPI(own.contract, e.Project)), namedCalls) |
		when(terms.Expect != nil, expectations) |
		when(terms.Golden != nil, goldenFiles) |
		when(answerable && whyNoHandoff(own) == "", content) |
		when(h.Sender != nil && e.has&calls != 0, sendersWork) |
		when(h.Sender != nil && !h.Assembled, sendersReply) |
		when(h.IsTranscript, transcript) |
		when(h.From == "" && e.nextTurn(-1) < len(e.trace.Events), fromUser) |
		when(h.Step != nil, step)
	return own
}

// neededIDs returns the ids that a handoff has to carry by the collector's own account.
func neededIDs(h *trace.Handoff) (ids []project.ID) {
	for _, field := range project.Names(h.Needed) {
		ids = append(ids, project.ID{Path: value.MustPaths(field)[0]})
	}
	return ids
}

// indexOfID returns the index of the id at a path, or -1.
func indexOfID(ids []project.ID, path string) int {
	return slices.IndexFunc(ids, func(id project.ID) bool { return id.Path.String() == path })
}

// namesAPI reports whether a contract names an operation of one of the project's APIs.
func namesAPI(c *project.Contract, p *project.Project) bool {
	return slices.ContainsFunc(c.Operations(), func(op value.Name) bool {
		api, _, _ := strings.Cut(op.Text, ".")
		return p.APIs[api] != nil
	})
}

// isComplete reports whether the receiver had all that it needs to do the job.
func (h *handoff) isComplete() bool {
	switch h.Probe.Kind {
	case trace.NoProbe, trace.ChangeRecords, trace.Answer:
	default:
		if !h.Probe.FoundNothing {
			return false
		}
	}
	// A program that holds both agents goes on after a broken handoff. That is the sender's fault alone.
	isLost := func(id project.ID) bool { return h.Unchecked && !h.Supplied && neverCrossed(h, id) }
	return !slices.ContainsFunc(h.contract.IDs, isLost)
}

// expectFinalReply makes the receiver's last reply count as its final one, unless it crashed.
func (h *handoff) expectFinalReply() { h.has |= when(h.endedWell(), finalReply) }

// endedWell reports whether the receiver was reached, and did not crash.
func (h *handoff) endedWell() bool { return h.last() != nil && h.last().End.Crash == "" }

// foundNothingAt reports whether a probe of some kind could not make its edit, since a path held nothing.
func (h *handoff) foundNothingAt(kind trace.ProbeKind, path value.Path) bool {
	return h.Probe.FoundNothing && h.Probe.Kind == kind && h.Probe.Path == path.String()
}

// last returns the receiver's last delivery, or nil if it had none.
func (h *handoff) last() *trace.Delivery {
	if len(h.Receiver) == 0 {
		return nil
	}
	return h.Receiver[len(h.Receiver)-1]
}

// lastReply returns what the receiver's last reply means. There must be one.
func (h *handoff) lastReply() *reply.Reply { return h.whole.replyOf(h.last()) }

// receiverCalls returns the receiver's calls, apart from its questions.
func (h *handoff) receiverCalls() []trace.CallAt {
	return where(callsIn(h.Receiver), func(c trace.CallAt) bool { return !h.contract.IsQuestion(c.Op) })
}

// receiverWrites returns the receiver's calls that try to change something.
func (h *handoff) receiverWrites() []trace.CallAt {
	return where(h.receiverCalls(), func(c trace.CallAt) bool { return c.Write })
}

// deliveries returns the work that the handoff's contract covers: the sender's, and the receiver's.
func (h *handoff) deliveries() []*trace.Delivery {
	if h.has&sendersReply == 0 {
		return h.Receiver
	}
	return append([]*trace.Delivery{h.Sender}, h.Receiver...)
}

// term returns what the handoff says at a path, as a delivery got it. Where that was cut away or is
// kept elsewhere, it returns what the whole handoff says.
func (h *handoff) term(d *trace.Delivery, path value.Path) []value.Match {
	if matches := path.Select(d.Input); len(matches) > 0 {
		return matches
	}
	if h.Probe.Whole != nil {
		return path.Select(h.Probe.Whole)
	}
	return path.Select(h.Content)
}

// valuesOf returns the values of a required id, also if a probe has taken them out.
func (h *handoff) valuesOf(id project.ID) []string { return provenance.RequiredValues(h.Handoff, id) }

func (h *handoff) waivers() (waivers []project.Waiver) {
	for _, c := range h.terms.Contracts {
		waivers = append(waivers, c.Waive...)
	}
	return waivers
}

// role returns the receiver's part in its workflow. The handoff must be a step.
func (h *handoff) role() *project.Role {
	return cmp.Or(h.workflow().Roles[h.To], &project.Role{Name: h.To})
}

func (h *handoff) workflow() *project.Workflow { return h.whole.Project.Workflows[h.Step.Workflow] }
