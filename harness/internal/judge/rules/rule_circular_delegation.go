package rules

import (
	"slices"

	"example.com/baton/harness/trace"
)

var circularDelegation = Rule{
	Name: "circular-delegation",
	Doc: "Two agents pass the work back and forth three times, with no call but the transfers, no new turn and no " +
		"new draft between. In a replay, an agent that has answered is given the same work again, with nothing " +
		"new. In a workflow, a role is about to get the same packet again, on a task that has not changed.",
	Cure: "Have the caller read what came back before it delegates again, and give each role a way to end or to " +
		"ask a person.",
	checks: []check{
		{needs: step | content, onHandoff: checkSameWorkAgain},
		{blames: codeOrModel, onTrace: checkIdleRoundTrips},
		{blames: theCode, onTrace: checkWorkEnds},
	},
}

func checkSameWorkAgain(h *handoff, f *findings) {
	if h.Step.Repeats > 0 {
		f.add(blame(h.From).at(h.role().Pos),
			"%s hands %s the same work as in hop %d, and nothing has changed since", h.From, h.To, h.Step.Repeats)
	}
}

func checkWorkEnds(e *evidence, f *findings) {
	if stop := e.stop(); stop != nil && stop.GoesRound {
		f.add(blame(stop.Agent, e.lastGivenTo(stop.Agent)).at(e.trace.Stale.Pos).wanting("an end after its answer"),
			"%s has answered, and is given the same work again with nothing new", stop.Agent)
	}
}

func checkIdleRoundTrips(e *evidence, f *findings) {
	const roundTrips = 3
	var idle []int // the events of the latest passes between two agents that brought nothing new
	for i, d := range e.trace.Delegations {
		if i > 0 && !onlySendsBack(e, e.trace.Delegations[i-1], d) {
			idle = nil
		}
		if idle = append(idle, d.SentAt); len(idle) == 2*roundTrips {
			f.add(blame(d.From, idle...),
				"%s and %s passed the work back and forth %d times, and did nothing in between",
				d.To, d.From, roundTrips)
			return
		}
	}
}

// onlySendsBack reports whether a delegation undoes the one before, with no call, turn or piece of work between them.
func onlySendsBack(e *evidence, before, d trace.Delegation) bool {
	const longestRemark = 200 // A longer text may be a draft or a review, which two agents rightly pass to and fro.
	isNews := func(event trace.Event) bool {
		isDraft := event.Kind == trace.Replied && len(lettersOf(event.Value)) > longestRemark
		return event.Turn > 0 || event.Call != nil && !event.Staged || isDraft
	}
	return d.From == before.To && d.To == before.From && before.SentAt < d.SentAt &&
		!slices.ContainsFunc(e.trace.Events[before.SentAt+1:d.SentAt+1], isNews)
}
