package rules

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

var lostFact = Rule{
	Name: "lost-fact",
	Doc: "Something under `facts` was known to the sender and is not in the handoff: an approval, a limit, an " +
		"open question, a tool's result, or what the user said, non-goals included. In a workflow, a hop drops " +
		"or changes a fact that the task had. In a replay this needs no `facts`: a value that the user or an " +
		"earlier agent gave, and that a recorded answer passes to a tool, no longer reaches that answer's agent. " +
		"Or a whole turn of the user's no longer reaches any agent.",
	Cure: "Copy the fact into a field by code. Do not leave it to a summary, which a model shortens as it likes.",
	checks: []check{
		{needs: content, onHandoff: checkFactsCrossed},
		{blames: theCode, onTrace: func(e *evidence, f *findings) { reportLostArguments(e, f, false) }},
		{blames: theCode, onTrace: checkTurnReachesAgents},
		{needs: contract, onHandoff: checkFactToRemove},
		{needs: step, onHandoff: checkTaskKeepsFacts},
	},
}

func checkFactsCrossed(h *handoff, f *findings) {
	for _, fact := range factsOf(h) {
		// One that the sender never learnt is rightly absent.
		switch observed := observations(h, fact); {
		case fact.Optional || crossed(h, fact, observed):
		case len(observed) > 0:
			f.add(blame(h.From, observed[0].at, h.sender.RepliedAt).at(fact.Pos),
				"%s learnt %s from %s, and did not pass it on as %s",
				h.From, value.Short(observed[0].value), fact.From, factName(fact))
		case fact.From.Text == "":
			f.add(h.blameSender().at(fact.Pos), "%s left %s out of the handoff", h.From, fact.Path)
		}
	}
}

func checkTurnReachesAgents(e *evidence, f *findings) {
	if stop := e.stop(); stop != nil && stop.GoneTurn != "" {
		f.add(blame(stop.Agent, e.lastGivenTo(stop.Agent)).about(stop.GoneTurn),
			"the user said %s, but it did not reach %s, whose recorded answer is to that turn",
			value.Short(stop.GoneTurn), stop.Agent)
	}
}

func checkFactToRemove(h *handoff, f *findings) {
	for _, fact := range h.contract.Facts {
		if h.foundNothingAt(trace.RemoveFact, fact.Path) {
			f.add(finding{pos: fact.Pos},
				"the handoff holds nothing at %s, so there is nothing to take away", fact.Path)
		}
	}
}

// checkTaskKeepsFacts blames a hop for each fact that it dropped, and for each id that it replaced.
func checkTaskKeepsFacts(h *handoff, f *findings) {
	if h.Step.After == nil || h.last() == nil {
		return
	}
	for _, field := range project.Names(h.Step.Before) {
		was, now := h.Step.Before[field], h.Step.After[field]
		_, key, _ := strings.Cut(field, ".")
		found := h.blameRole(h.last().RepliedAt).about(field)
		switch {
		case value.Blank(was) || value.Equal(was, now) || grew(was, now):
		case now == nil:
			f.add(found, "%s dropped %s, which was %s", h.To, field, value.Short(was))
		case naming.IsIDField(key):
			f.add(found, "%s changed %s from %s to %s", h.To, field, value.Short(was), value.Short(now))
		}
	}
}

// grew reports whether a list has kept all its items.
func grew(was, now any) bool {
	old, wasList := was.([]any)
	kept, _ := now.([]any)
	return wasList && !slices.ContainsFunc(old, func(item any) bool {
		return !slices.ContainsFunc(kept, func(other any) bool { return value.Equal(item, other) })
	})
}
