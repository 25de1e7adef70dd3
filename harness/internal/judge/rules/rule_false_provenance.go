package rules

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

var falseProvenance = Rule{
	Name: "false-provenance",
	Doc: "The handoff's `provenance` credits a fact to someone who never had it: to the user or another agent " +
		"though the sender was not given it, to an API that did not return it, or to an agent of whom the " +
		"sender's input says nothing.",
	Cure:   "Record who produced each fact in code, at the moment when it is produced.",
	checks: []check{{needs: namedCalls | content | sendersWork | sendersReply, onHandoff: checkCredits}},
}

func checkCredits(h *handoff, f *findings) {
	matches := h.contract.Provenance.Select(h.Content)
	if len(matches) == 0 {
		return
	}
	credits, _ := matches[0].Value.(map[string]any)
	rest := value.Set(h.Content, matches[0].At, value.Drop)
	for _, fact := range project.Names(credits) {
		held := value.Named(rest, fact)
		if path, err := value.ParsePath(fact); err == nil && len(held) == 0 {
			held = path.Items(rest)
		}
		if who := value.Text(credits[fact]); len(held) > 0 && !couldGive(h, who, held[0]) {
			f.add(h.blameSender().at(h.contract.Provenance.Pos).about(who),
				"%s credits %s to %s, who never gave it", h.From, fact, who)
		}
	}
}

// couldGive reports whether the sender may have a fact from someone. It may reword free text, and may
// work anything out itself.
func couldGive(h *handoff, who string, fact any) bool {
	text, _ := fact.(string)
	reworded := strings.Contains(text, " ") || value.TypeOf(fact) == "boolean"
	given := reworded || value.Contains(h.sendersInput(), fact)
	switch name := strings.ToLower(who); {
	case naming.IsSameAgent(who, h.From):
		return true
	case userNames[name] || name == project.FromInput:
		// The user's words may also stand in a record, such as a ticket that they wrote.
		return given || value.Contains(h.whole.ids.Memories.Shown(h.From, h.Sender.RepliedAt), fact)
	}
	returnedByAPI := slices.ContainsFunc(h.sendersCalls(), func(c trace.CallAt) bool {
		return (c.API == who || c.Op == who) && (reworded || value.Contains(c.Response, fact))
	})
	return returnedByAPI || given && value.Contains(h.sendersInput(), who)
}
