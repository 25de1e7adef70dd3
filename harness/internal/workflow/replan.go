package workflow

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/value"
)

// noteChanges remembers the constraints among some changed fields.
func (s *state) noteChanges(changed []string) {
	for _, field := range changed {
		if project.SectionOf(field) == "constraints" {
			s.Stages.ChangedConstraints = append(s.Stages.ChangedConstraints, field)
		}
	}
}

// needsReplan reports whether a constraint has changed since [state.replan] was last called.
func (s *state) needsReplan() bool { return s.Stages.ChangedConstraints != nil }

// replan goes back to the earliest stages that were given a constraint which has since changed.
// The task then loses its result, and moves on from them again. The work of every stage that does not follow from
// them is kept.
func (s *state) replan() {
	var stale []string
	for _, name := range project.Names(s.Stages.Checkpoints) {
		if s.readChangedConstraint(name) {
			stale = append(stale, name)
		}
	}
	if stale != nil {
		s.Stages.startPlan(s.Task.Version)
		s.rewind(stale)
		s.Task.Result = nil
		s.Limits.reset()
	}
	s.Stages.ChangedConstraints = nil
}

func (s *state) readChangedConstraint(stage string) bool {
	role := s.workflow.Roles[stage]
	return role != nil && slices.ContainsFunc(s.Stages.ChangedConstraints, func(field string) bool {
		return role.MayRead(field) && !value.Equal(s.Stages.Checkpoints[stage].Given[field], s.Fields.Values[field])
	})
}

// rewind drops the steps that follow from the stale stages, and queues the earliest of those stages again.
func (s *state) rewind(stale []string) {
	followsStale := func(st *step) bool {
		return slices.ContainsFunc(st.Upstream, func(role string) bool {
			return role != st.Role && slices.Contains(stale, role)
		})
	}
	isAffected := func(st *step) bool { return followsStale(st) || slices.Contains(stale, st.Role) }
	for _, st := range s.Queue.Steps {
		if isAffected(st) {
			s.invalidate(st.Role)
		}
	}
	s.Queue.Steps = slices.DeleteFunc(s.Queue.Steps, isAffected)
	for _, name := range project.Names(s.Stages.Checkpoints) {
		if isAffected(&s.Stages.Checkpoints[name].Entry) {
			s.invalidate(name)
		}
	}
	earliest := slices.DeleteFunc(slices.Clone(stale), func(name string) bool {
		return followsStale(&s.Stages.Checkpoints[name].Entry)
	})
	if len(earliest) == 0 {
		// After earlier changes of plan, the stages of a loop can each follow from the other.
		earliest = stale[:1]
	}
	for _, name := range earliest {
		entry := s.Stages.Checkpoints[name].Entry
		s.Queue.add(&entry)
	}
}

// invalidate drops what a role has reported, and an approval that it was granted before the constraints changed.
func (s *state) invalidate(name string) {
	delete(s.Reports.ByRole, name)
	role := s.workflow.Roles[name]
	if role == nil || role.Approval == "" {
		return
	}
	approval := approvalPrefix + role.Approval
	grantedAt := s.Fields.LastWrites[approval].Version
	changedLater := func(field string) bool { return s.Fields.LastWrites[field].Version > grantedAt }
	if slices.ContainsFunc(s.Stages.ChangedConstraints, changedLater) {
		s.approvals.expire(role.Approval)
	}
}
