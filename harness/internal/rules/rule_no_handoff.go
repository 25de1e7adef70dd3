package rules

import (
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/internal/value"
)

var noHandoff = Rule{
	Name: "no-handoff",
	Doc:  "The sender emits no handoff: it is silent, gives up, or prints only text where the contract wants fields.",
	Cure: "Make the handoff the last JSON value on its standard output, or write it to the file that `BATON_REPLY` names. " +
		"Announcing a transfer is not making one. If the sender calls its receiver, give it a `peer`.",
	blind: true,
	run: func(s *story, f *findings) {
		if s.sent != nil && s.sent.end.Crash == "" && !s.handed() {
			f.add(s.sent.agent, s.Contract.Pos, "%s handed nothing to %s: %s", s.sent.agent, s.Contract.To, s.whyNoHandoff()).seeing(s.sent.replyAt)
		}
	},
	hop: func(h *Hop, f *findings) {
		if h.Finished && value.Blank(h.Reply.Value) {
			f.add(h.To.Name, h.To.Pos, "%s ended its hop without a reply", h.To.Name)
		}
	},
}

func (s *story) whyNoHandoff() string {
	_, isText := s.handoff.(string)
	if !isText && s.handoff != nil && !gaveUp(s.handoff) && !needsInput(s.handoff) {
		return ""
	}
	holdsID := slices.ContainsFunc(s.Contract.IDs, func(id project.ID) bool { return filled(id.Path, s.handoff) })
	switch {
	case value.Blank(s.handoff):
		return "it emitted no handoff"
	case isText && len(s.Contract.IDs) > 0 && !holdsID:
		return "it printed only text"
	case !isText && !holdsID:
		return "its status is " + status(s.handoff)
	}
	return ""
}
