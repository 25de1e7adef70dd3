package rules

import (
	"slices"
	"strings"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

var missingID = Rule{
	Name: "missing-id",
	Doc:  "A required id is absent, null or empty in the handoff.",
	Cure: "Fill the field by code, from the tool result that held the id, and make it required in the handoff's " +
		"schema. An id that stands only in a summary is not handed over.",
	checks: []check{
		{needs: content, unless: transcript, onHandoff: checkIDsInMessage},
		{needs: content | transcript, blames: theCode, onHandoff: checkIDsInTranscript},
		{needs: transcript, unless: content, blames: theCode, onHandoff: checkIDsBeforeHandoff},
		{needs: contract, when: ifSound, onHandoff: checkIDToRemove},
	},
}

func checkIDsInMessage(h *handoff, f *findings) {
	for _, id := range h.contract.IDs {
		if lacks(id.Path, h.Content) {
			f.add(h.blameSender().at(id.Path.Pos), "%s left %s out of the handoff", h.From, id.Path)
		}
	}
}

// checkIDsInTranscript covers an id that no agent ever had. One that was lost on the way breaks not-delivered.
func checkIDsInTranscript(h *handoff, f *findings) {
	for _, id := range h.contract.IDs {
		if neverCrossed(h, id) && len(undelivered(h, id)) == 0 &&
			slices.ContainsFunc(expectedValues(h, id), h.isProvenLost) {
			f.add(h.blameSender().at(id.Path.Pos), "%s left %s out of the handoff", h.From, id.Path)
		}
	}
}

// checkIDsBeforeHandoff covers a replay that stopped short of the handoff, since no agent has the expected id any more.
func checkIDsBeforeHandoff(h *handoff, f *findings) {
	stop := h.whole.stop()
	if stop == nil || h.Content != nil {
		return
	}
	for _, id := range h.contract.IDs {
		for _, gone := range stop.GoneValues {
			if gone.Holder == "" && !gone.FromUser && slices.Contains(expectedValues(h, id), gone.Value) {
				f.add(blame(stop.Agent).at(id.Path.Pos).about(gone.Value),
					"%s is no longer shown the %s %s, so it cannot reach %s", stop.Agent, id.Path, gone.Value, h.To)
			}
		}
	}
}

// checkIDToRemove fails a removal case that had nothing to remove, since it would prove nothing.
func checkIDToRemove(h *handoff, f *findings) {
	for _, id := range h.contract.IDs {
		if h.foundNothingAt(trace.RemoveID, id.Path) && !slices.ContainsFunc(expectedValues(h, id), h.isSaidLater) {
			f.add(finding{pos: id.Path.Pos}, "the handoff holds no id at %s, so there is none to take away", id.Path)
		}
	}
}

// lacks reports whether an id is missing from a handoff, or from one item of a list on the way to it.
func lacks(path value.Path, handoff any) bool {
	const everyItem = "[*]"
	matches := path.Select(handoff)
	if i := strings.LastIndex(path.String(), everyItem+"."); i >= 0 {
		list, err := value.ParsePath(path.String()[:i+len(everyItem)])
		if err == nil && len(list.Select(handoff)) > len(matches) {
			return true
		}
	}
	return len(matches) == 0 || slices.ContainsFunc(matches, func(m value.Match) bool {
		list, _ := m.Value.([]any)
		return value.Blank(m.Value) || value.TypeOf(m.Value) == "boolean" || slices.ContainsFunc(list, value.Blank)
	})
}
