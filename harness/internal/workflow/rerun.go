package workflow

import (
	"context"
	"fmt"
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/relay/task"
	"example.com/baton/internal/value"
)

// choice is what a person has decided about a stage that would repeat its action.
type choice string

const (
	undecided choice = ""
	runAgain  choice = "run"
	skipRerun choice = "skip"
)

// Skip lets a task that waits to run a once role again go on with that role's earlier reply instead.
func (t *Tasks) Skip(ctx context.Context, id string) (task.Task, error) {
	return t.updateAsOperator(ctx, id, func(s *state) error {
		if s.Task.Status != task.Waiting || !s.decide(skipRerun) {
			return fmt.Errorf("%w: task %s does not wait to run a role again", task.ErrConflict, s.Task.ID)
		}
		s.setStatus(task.Running, "")
		return nil
	})
}

// decide gives a person's choice to each step that waits for one, and reports whether there may be such a step.
// Whether an inner task waits for one is not known here, so the choice is passed on to each that has stopped.
func (s *state) decide(c choice) (applies bool) {
	if s.checkRolesExist() != nil {
		return false
	}
	for _, st := range s.Queue {
		role := s.workflow.Roles[st.Role]
		switch {
		case role.Inner != nil && st.Asked != "" && role.ActsOnce():
			st.InnerChoice = c
			s.reopen(st, "")
			applies = true
		case s.wouldRepeatAction(st) && !s.awaitsBranch(st):
			st.Choice = c
			applies = true
		}
	}
	return applies
}

// wouldRepeatAction reports whether a step would run a once role that acted under an earlier plan, and no person
// has asked for that.
func (s *state) wouldRepeatAction(st *step) bool {
	c := s.Checkpoints[st.Role]
	return c != nil && (c.Replanned || c.Plan != s.Plan) && s.workflow.Roles[st.Role].ActsOnce() &&
		st.Choice != runAgain && st.Deliveries == 0
}

// keepEarlierReplies moves the task past each stage whose earlier reply still holds, without running it.
func (s *state) keepEarlierReplies() {
	for st := s.findStep(s.keepsEarlierReply); st != nil; st = s.findStep(s.keepsEarlierReply) {
		role := s.workflow.Roles[st.Role]
		c := s.Checkpoints[st.Role]
		if c.Plan != s.Plan {
			c.enter(st, s.Plan)
			c.RunsInPlan = 1
		}
		s.Reported[st.Role] = s.reportedAfter(st, c.Output)
		s.advance(st, route(role, st, namedRoles(c.Output)), c.Output)
	}
}

func (s *state) keepsEarlierReply(st *step) bool {
	role := s.workflow.Roles[st.Role]
	c := s.Checkpoints[st.Role]
	if role == nil || c == nil || st.Deliveries > 0 || s.awaitsBranch(st) {
		return false
	}
	next := route(role, st, namedRoles(c.Output))
	if next == nil || st.Choice != undecided {
		return next != nil && st.Choice == skipRerun
	}
	// The checkpoint of a stage that ran several times does not tell which reply belongs to which packet.
	// Nor does it tell what a stage read from memory.
	if c.Plan == s.Plan || c.RunsInPlan != 1 || role.Memory != (project.Memory{}) {
		return false
	}
	isSameMessage := slices.Equal(st.From, c.Entry.From) && value.Equal(st.Message, c.Entry.Message)
	return isSameMessage && !s.isOutdated(c, role) && (!slices.Contains(next, project.End) || s.holdsReported(c.Output))
}

// isOutdated reports whether the operator or a newer plan has changed a field that a stage read or wrote.
// What later stages of the same plan wrote does not count, since it followed from the stage's own work.
func (s *state) isOutdated(c *checkpoint, role *project.Role) bool {
	for field, last := range s.LastWrites {
		isNews := last.Version > c.Version && (last.By == project.Operator || last.Version > c.ReplannedAt)
		if !isNews || project.SectionOf(field) == "approvals" {
			continue
		}
		isAsGiven := isCompared(field) && value.Equal(c.Given[field], s.Values[field])
		if role.MayRead(field) && !isAsGiven || isCompared(field) && slices.Contains(c.Wrote, field) {
			return true
		}
	}
	return false
}

// rerunNotice returns what a stage is told under a new plan: what it has already done and, in its first packet,
// its earlier reply and the fields that have changed since.
func (s *state) rerunNotice(role *project.Role, given fieldMap) map[string]any {
	c := s.Checkpoints[role.Name]
	if c == nil || c.Plan == s.Plan && !c.Replanned {
		return nil
	}
	notice := map[string]any{}
	if c.Actions != nil {
		notice["already_done"] = c.Actions
	}
	if c.Plan == s.Plan {
		return notice
	}
	changed := map[string]any{}
	for _, field := range union(project.Names(c.Given), project.Names(given)) {
		if isCompared(field) && !value.Equal(c.Given[field], given[field]) {
			changed[field] = map[string]any{"from": c.Given[field], "to": given[field]}
		}
	}
	notice["previous"] = c.Output
	notice["changed"] = changed
	return notice
}
