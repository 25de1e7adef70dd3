package workflow

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/value"
)

// A planner sends a task back to an earlier stage when the operator has changed a constraint.
type planner struct {
	// changedConstraints lists the constraints that have changed since the last round began.
	changedConstraints []string

	origin    origin
	workflow  *project.Workflow
	fields    *fieldTable
	queue     *queue
	stages    *stages
	reports   *reports
	approvals *approvals
}

// noteChanges remembers the constraints among some changed fields.
func (p *planner) noteChanges(changed []string) {
	for _, field := range changed {
		if project.SectionOf(field) == "constraints" {
			p.changedConstraints = append(p.changedConstraints, field)
		}
	}
}

// isDue reports whether a constraint has changed since [planner.replan] was last called.
func (p *planner) isDue() bool { return p.changedConstraints != nil }

// replan goes back to the earliest stages that were given a constraint which has since changed.
// The task then moves on from them again. The work of every stage that does not follow from them is kept.
func (p *planner) replan() (wentBack bool) {
	var stale []string
	for _, name := range project.Names(p.stages.checkpoints) {
		if p.readChangedConstraint(name) {
			stale = append(stale, name)
		}
	}
	if stale != nil {
		p.stages.startPlan(p.origin.version)
		p.rewind(stale)
	}
	p.changedConstraints = nil
	return stale != nil
}

func (p *planner) readChangedConstraint(stage string) bool {
	role := p.workflow.Roles[stage]
	return role != nil && slices.ContainsFunc(p.changedConstraints, func(field string) bool {
		return role.MayRead(field) && !value.Equal(p.stages.checkpoints[stage].Given[field], p.fields.values[field])
	})
}

// rewind drops the steps that follow from the stale stages, and queues the earliest of those stages again.
func (p *planner) rewind(stale []string) {
	followsStale := func(st *step) bool {
		return slices.ContainsFunc(st.Upstream, func(role string) bool {
			return role != st.Role && slices.Contains(stale, role)
		})
	}
	isAffected := func(st *step) bool { return followsStale(st) || slices.Contains(stale, st.Role) }
	for _, st := range p.queue.steps {
		if isAffected(st) {
			p.invalidate(st.Role)
		}
	}
	p.queue.steps = slices.DeleteFunc(p.queue.steps, isAffected)
	for _, name := range project.Names(p.stages.checkpoints) {
		if isAffected(&p.stages.checkpoints[name].Entry) {
			p.invalidate(name)
		}
	}
	earliest := slices.DeleteFunc(slices.Clone(stale), func(name string) bool {
		return followsStale(&p.stages.checkpoints[name].Entry)
	})
	if len(earliest) == 0 {
		// After earlier changes of plan, the stages of a loop can each follow from the other.
		earliest = stale[:1]
	}
	for _, name := range earliest {
		entry := p.stages.checkpoints[name].Entry
		p.queue.add(&entry)
	}
}

// invalidate drops what a role has reported, and an approval that it was granted before the constraints changed.
func (p *planner) invalidate(name string) {
	delete(p.reports.byRole, name)
	role := p.workflow.Roles[name]
	if role == nil || role.Approval == "" {
		return
	}
	approval := approvalPrefix + role.Approval
	grantedAt := p.fields.lastWrites[approval].Version
	changedLater := func(field string) bool { return p.fields.lastWrites[field].Version > grantedAt }
	if slices.ContainsFunc(p.changedConstraints, changedLater) {
		p.approvals.expire(role.Approval)
	}
}
