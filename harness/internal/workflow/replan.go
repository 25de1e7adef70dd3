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
			s.changedConstraints = append(s.changedConstraints, field)
		}
	}
}

// needsReplan reports whether a constraint has changed since [state.replan] was last called.
func (s *state) needsReplan() bool { return s.changedConstraints != nil }

// replan goes back to the earliest stages that were given a constraint which has since changed.
// The task then loses its result, and moves on from them again. The work of every stage that does not follow from
// them is kept.
func (s *state) replan() {
	var stale []string
	for _, name := range project.Names(s.stages.checkpoints) {
		if s.readChangedConstraint(name) {
			stale = append(stale, name)
		}
	}
	if stale != nil {
		s.stages.startPlan(s.task.Version)
		s.rewind(stale)
		s.task.Result = nil
		s.limits.reset()
	}
	s.changedConstraints = nil
}

func (s *state) readChangedConstraint(stage string) bool {
	role := s.workflow.Roles[stage]
	return role != nil && slices.ContainsFunc(s.changedConstraints, func(field string) bool {
		return role.MayRead(field) && !value.Equal(s.stages.checkpoints[stage].Given[field], s.fields.values[field])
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
	for _, st := range s.queue.steps {
		if isAffected(st) {
			s.invalidate(st.Role)
		}
	}
	s.queue.steps = slices.DeleteFunc(s.queue.steps, isAffected)
	for _, name := range project.Names(s.stages.checkpoints) {
		if isAffected(&s.stages.checkpoints[name].Entry) {
			s.invalidate(name)
		}
	}
	earliest := slices.DeleteFunc(slices.Clone(stale), func(name string) bool {
		return followsStale(&s.stages.checkpoints[name].Entry)
	})
	if len(earliest) == 0 {
		// After earlier changes of plan, the stages of a loop can each follow from the other.
		earliest = stale[:1]
	}
	for _, name := range earliest {
		entry := s.stages.checkpoints[name].Entry
		s.queue.add(&entry)
	}
}

// invalidate drops what a role has reported, and an approval that it was granted before the constraints changed.
func (s *state) invalidate(name string) {
	delete(s.reports.byRole, name)
	role := s.workflow.Roles[name]
	if role == nil || role.Approval == "" {
		return
	}
	approval := approvalPrefix + role.Approval
	grantedAt := s.fields.lastWrites[approval].Version
	changedLater := func(field string) bool { return s.fields.lastWrites[field].Version > grantedAt }
	if slices.ContainsFunc(s.changedConstraints, changedLater) {
		s.approvals.expire(role.Approval)
	}
}
