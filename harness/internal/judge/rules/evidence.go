package rules

import (
	"cmp"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/provenance"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/internal/prose/claims"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/secrets"
)

// evidence is a trace with what it is held to, as the rules see it.
type evidence struct {
	Contracts // with a Project that is never nil
	trace     *trace.Trace
	has       need
	handoffs  []*handoff
	// vocabulary is what all the contracts together say about ids, volatile values and questions.
	vocabulary *project.Contract
	ids        *provenance.Analysis

	answers map[*trace.Delivery]*handoff // the handoff that each delivery received
	replies map[*trace.Delivery]*reply.Reply
	claims  map[*trace.Delivery][]checkedClaim
	past    *claims.History   // nil until it is needed
	hide    *secrets.Redactor // nil until it is needed
}

func newEvidence(t *trace.Trace, c Contracts) *evidence {
	c.Project = cmp.Or(c.Project, &project.Project{})
	e := &evidence{
		Contracts: c, trace: t,
		answers: map[*trace.Delivery]*handoff{}, replies: map[*trace.Delivery]*reply.Reply{},
		claims: map[*trace.Delivery][]checkedClaim{},
	}
	e.has = when(!t.CallsUnseen, calls) | when(!t.CallsUnseen && !t.APIsUnseen, records) | when(t.Task != nil, task) |
		when(e.stop() == nil, wholeRun)
	var contracts []*project.Contract
	for _, h := range t.Handoffs {
		terms := c.Handoffs[h]
		contracts = append(contracts, terms.Contracts...)
		if terms.Varies != nil {
			contracts = append(contracts, terms.Varies)
		}
		own := terms.Contracts
		if needed := neededIDs(h); own == nil || needed != nil {
			own = append(slices.Clip(own), nil)
			contracts = append(contracts, &project.Contract{IDs: needed})
		}
		for _, contract := range own {
			e.handoffs = append(e.handoffs, newHandoff(e, h, terms, contract))
		}
	}
	for _, h := range slices.Backward(e.handoffs) {
		for _, d := range h.Receiver {
			if earlier := e.answers[d]; earlier == nil || earlier.has&contract == 0 || h.has&contract != 0 {
				e.answers[d] = h
			}
		}
	}
	e.vocabulary = project.Merge(contracts...)
	e.ids = provenance.Analyze(t, provenance.Context{
		Project: c.Project, Contract: e.vocabulary, Records: c.Records, IsConstant: c.IsConstant, Reply: e.replyOf,
	})
	for _, h := range e.handoffs {
		if h.isComplete() && e.has&wholeRun != 0 {
			h.expectFinalReply()
		}
	}
	return e
}

func when(holds bool, evidence need) need {
	if holds {
		return evidence
	}
	return 0
}

// replyOf returns what a delivery's reply means, under the contract of the handoff that it answers.
func (e *evidence) replyOf(d *trace.Delivery) *reply.Reply {
	if e.replies[d] == nil {
		var asks *project.Asks
		if h := e.answers[d]; h != nil {
			asks = h.contract.Asks
		}
		e.replies[d] = reply.Of(withoutModelsWords(d), asks)
	}
	return e.replies[d]
}

func (e *evidence) handoffOf(h *trace.Handoff) *handoff {
	return e.handoffs[slices.IndexFunc(e.handoffs, func(own *handoff) bool { return own.Handoff == h })]
}

// sentBy returns the handoff that a delivery's reply is, or nil if the reply is an answer.
func (e *evidence) sentBy(d *trace.Delivery) *handoff {
	for _, h := range e.handoffs {
		if h.Sender == d && h.has&sendersReply != 0 && !h.IsAnswerToo {
			return h
		}
	}
	return nil
}

// causeOf returns the handoff whose receiver made an event, or nil.
func (e *evidence) causeOf(at int) *handoff {
	for _, d := range slices.Backward(e.trace.Deliveries) {
		if d.Agent == e.trace.Events[at].Agent && d.GivenAt <= at {
			return e.answers[d]
		}
	}
	return nil
}

// expectations returns what the scenario expects, or nil if the trace has no scenario.
func (e *evidence) expectations() *project.Expect {
	expect := e.Task.Expect
	for _, h := range e.handoffs {
		expect = cmp.Or(expect, h.terms.Expect)
	}
	return expect
}

// everyCall returns the staged calls, and then the agents' own.
func (e *evidence) everyCall() []trace.CallAt { return slices.Concat(e.trace.Staged, e.trace.Calls) }

// attemptsWrite reports whether a call tries to change something. A question is no such call, even if
// it is asked by a POST.
func (e *evidence) attemptsWrite(c *trace.Call) bool {
	return c.Write && !e.vocabulary.IsQuestion(c.Op)
}

// sameRecords reports whether two calls to one operation are about the same records.
func (e *evidence) sameRecords(a, b trace.CallAt) bool {
	return a.Op == b.Op && slices.Equal(e.ids.IDs.Subjects(a.Call), e.ids.IDs.Subjects(b.Call))
}

func (e *evidence) redactor() *secrets.Redactor {
	if e.hide == nil {
		events := e.trace.Events
		if len(events) == 0 { // Only the handoffs are known.
			for _, h := range e.handoffs {
				events = append(slices.Clip(events), trace.Event{Value: h.Content})
			}
		}
		e.hide = e.Secrets.ForEvents(events)
	}
	return e.hide
}

func (e *evidence) clock() snapshot.Clock {
	return snapshot.Clock{Began: e.trace.Began, Ended: e.trace.Ended}
}
