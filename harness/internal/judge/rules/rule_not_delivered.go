package rules

import (
	"fmt"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/provenance"
	"example.com/baton/internal/value"
)

var notDelivered = Rule{
	Name: "not-delivered",
	Doc: "In an app, the sender or an agent before it had a required id, and the receiver's first model request " +
		"does not hold it. In a replay, an id that a recorded answer passes to a tool is required too.",
	Cure: "Look at what the framework passes on: an input filter, a history setting or a task description may " +
		"drop tool results. Put the id in the delegation's own arguments.",
	checks: []check{
		{needs: content | transcript | sendersWork, blames: theCode, onHandoff: checkDelivered},
		{blames: theCode, onTrace: func(e *evidence, f *findings) { reportLostArguments(e, f, true) }},
	},
}

func checkDelivered(h *handoff, f *findings) {
	memories, handedAt := h.whole.ids.Memories, h.Sender.RepliedAt
	for _, id := range h.contract.IDs {
		for _, lost := range undelivered(h, id) {
			if !h.isProvenLost(lost) {
				continue
			}
			at := memories.Source(h.From, lost, handedAt)
			if at < 0 { // It was lost on the way to the sender.
				at = memories.Source(provenance.Anyone, lost, handedAt)
			}
			holder := h.whole.trace.Events[at].Agent
			f.add(finding{
				agent: holder, pos: id.Path.Pos, events: []int{at, handedAt}, value: lost,
				message: fmt.Sprintf("%s had the %s %s, but it did not reach %s", holder, id.Path, lost, h.To),
			})
		}
	}
}

// expectedValues returns the values that an id should have, by which it is found in a transcript.
func expectedValues(h *handoff, id project.ID) (ids []string) {
	ids = slices.Clone(h.Needed[id.Path.String()])
	for _, field := range h.expect.Handoff {
		if field.Path.String() == id.Path.String() {
			ids = append(ids, value.Literals(field.Want)...)
		}
	}
	return ids
}

// neverCrossed reports whether a transcript lacks an id that the scenario gives, and that the user does not say later.
func neverCrossed(h *handoff, id project.ID) bool {
	return len(h.valuesOf(id)) < len(slices.DeleteFunc(expectedValues(h, id), h.isSaidLater))
}

// undelivered returns the values of an id that some agent had been shown, and that the transcript lacks.
func undelivered(h *handoff, id project.ID) []string {
	return slices.DeleteFunc(expectedValues(h, id), func(want string) bool {
		return slices.Contains(h.valuesOf(id), want) ||
			h.whole.ids.Memories.Source(provenance.Anyone, want, h.sender.RepliedAt) < 0
	})
}
