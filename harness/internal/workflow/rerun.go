package workflow

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/value"
)

// choice is what a person has decided about a stage that would repeat its action.
type choice string

const (
	undecided choice = ""
	runAgain  choice = "run"
	skipRerun choice = "skip"
)

// decide gives a person's choice to each step that waits for one, and reports whether there may be such a step.
// Whether an inner task waits for one is not known here, so the choice is passed on to each that has stopped.
func (s *state) decide(c choice) (applies bool) {
	if s.Queue.checkRolesExist() != nil {
		return false
	}
	for _, st := range s.Queue.Steps {
		role := s.workflow.Roles[st.Role]
		switch {
		case role.Inner != nil && st.Asked != "" && role.ActsOnce():
			st.InnerChoice = c
			s.reopen(st, "")
			applies = true
		case s.Stages.wouldRepeatAction(st) && !s.Queue.awaitsBranch(st):
			st.Choice = c
			applies = true
		}
	}
	return applies
}

// keepEarlierReplies moves the task past each stage whose earlier reply still holds, without running it.
func (s *state) keepEarlierReplies() {
	for st := s.Queue.find(s.keepsEarlierReply); st != nil; st = s.Queue.find(s.keepsEarlierReply) {
		role := s.workflow.Roles[st.Role]
		reply := s.Stages.keepCheckpoint(st)
		s.Reports.record(st, reply)
		s.advance(st, route(role, st, namedRoles(reply)), reply)
	}
}

func (s *state) keepsEarlierReply(st *step) bool {
	role := s.workflow.Roles[st.Role]
	c := s.Stages.Checkpoints[st.Role]
	if role == nil || c == nil || st.Deliveries > 0 || s.Queue.awaitsBranch(st) {
		return false
	}
	next := route(role, st, namedRoles(c.Output))
	if next == nil || st.Choice != undecided {
		return next != nil && st.Choice == skipRerun
	}
	// The checkpoint of a stage that ran several times does not tell which reply belongs to which packet.
	// Nor does it tell what a stage read from memory.
	if c.Plan == s.Stages.Plan || c.RunsInPlan != 1 || role.Memory != (project.Memory{}) {
		return false
	}
	isSameMessage := slices.Equal(st.From, c.Entry.From) && value.Equal(st.Message, c.Entry.Message)
	if !isSameMessage || s.Stages.isOutdated(c, role) {
		return false
	}
	return !slices.Contains(next, project.End) || s.Reports.areAllIn(c.Output)
}
