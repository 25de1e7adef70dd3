package workflow

import (
	"cmp"
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/internal/value"
)

// replan goes back to the earliest stages that were given a constraint which has since changed.
// The task then moves on from them again. The work of every stage that does not follow from them is kept.
func (s *state) replan() {
	var stale []string
	for _, name := range project.Names(s.Checkpoints) {
		if s.readChangedConstraint(name) {
			stale = append(stale, name)
		}
	}
	if stale != nil {
		for _, c := range s.Checkpoints {
			c.ReplannedAt = cmp.Or(c.ReplannedAt, s.Task.Version)
		}
		s.Plan++
		s.Task.Result = nil
		s.resetHopLimits()
		s.rewind(stale)
	}
	s.ChangedConstraints = nil
}

func (s *state) readChangedConstraint(stage string) bool {
	role := s.workflow.Roles[stage]
	return role != nil && slices.ContainsFunc(s.ChangedConstraints, func(field string) bool {
		return role.MayRead(field) && !value.Equal(s.Checkpoints[stage].Given[field], s.Values[field])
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
	for _, st := range s.Queue {
		if isAffected(st) {
			s.invalidate(st.Role)
		}
	}
	s.Queue = slices.DeleteFunc(s.Queue, isAffected)
	for _, name := range project.Names(s.Checkpoints) {
		if isAffected(&s.Checkpoints[name].Entry) {
			s.invalidate(name)
		}
	}
	earliest := slices.DeleteFunc(slices.Clone(stale), func(name string) bool {
		return followsStale(&s.Checkpoints[name].Entry)
	})
	if len(earliest) == 0 {
		// After earlier changes of plan, the stages of a loop can each follow from the other.
		earliest = stale[:1]
	}
	for _, name := range earliest {
		entry := s.Checkpoints[name].Entry
		s.enqueue(&entry)
	}
}

// invalidate drops what a role has reported, and an approval that it was granted before the constraints changed.
func (s *state) invalidate(name string) {
	delete(s.Reported, name)
	role := s.workflow.Roles[name]
	if role == nil || role.Approval == "" {
		return
	}
	approval := approvalPrefix + role.Approval
	changedLater := func(field string) bool { return s.LastWrites[field].Version > s.LastWrites[approval].Version }
	if slices.ContainsFunc(s.ChangedConstraints, changedLater) {
		s.expire(role.Approval)
	}
}

// keptBranches returns the branches into a join that an earlier plan finished, and that this one has not run.
func (s *state) keptBranches(join *project.Role) map[string]any {
	branches := map[string]any{}
	for name, c := range s.Checkpoints {
		role := s.workflow.Roles[name]
		if c.Plan != s.Plan && role != nil && slices.Contains(route(role, &c.Entry, namedRoles(c.Output)), join.Name) {
			branches[name] = map[string]any{"summary": summary(c.Output)}
		}
	}
	return branches
}
