package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/relay/task"
)

const approvalPrefix = "approvals."

// approvals decides which steps a person has allowed to run. Each approval is one of the task's fields.
//
// An approval is bound to the steps that wait for it when it is granted. One that is granted in advance is bound
// to the first steps that need it. It covers those steps for as long as nothing that they read changes, and it
// passes straight on to a following role that needs the same approval. Any other step makes it expire, which
// removes it from the task's fields, so that a person can grant it again.
type approvals struct {
	task     *task.Task
	workflow *project.Workflow
	fields   *fieldTable
	queue    *queue
}

func (ap *approvals) isGranted(name string) bool {
	return ap.fields.Values[approvalPrefix+name] == true
}

// latestApproval returns the last entry for a name, or nil if there is none.
func latestApproval(history []task.Approval, name string) *task.Approval {
	for i := range slices.Backward(history) {
		if history[i].Name == name {
			return &history[i]
		}
	}
	return nil
}

// checkCurrent refuses a write that grants an approval to a task which has moved on since the writer
// read it, because the writer has not seen what would be approved.
func (ap *approvals) checkCurrent(w write) error {
	for _, field := range project.Names(w.fields) {
		name, isApproval := strings.CutPrefix(field, approvalPrefix)
		if !isApproval || w.fields[field] != true || ap.isGranted(name) {
			continue
		}
		hasNewStep := slices.ContainsFunc(ap.queue.Steps, func(st *step) bool { return st.QueuedAt > w.base })
		if hasNewStep || ap.fields.changedInputs(nil, w.base) != nil {
			const format = "%w: the task has changed since version %d; read it again before you approve %s"
			return fmt.Errorf(format, task.ErrConflict, w.base, name)
		}
	}
	return nil
}

// record adds the approvals among some changed fields to the task's history, and binds those granted.
func (ap *approvals) record(changed []string, person string) {
	for _, field := range changed {
		name, isApproval := strings.CutPrefix(field, approvalPrefix)
		if !isApproval {
			continue
		}
		ap.task.Approvals = append(ap.task.Approvals, task.Approval{
			Name: name, Granted: ap.isGranted(name), By: cmp.Or(person, project.Operator), At: time.Now().UTC(),
			Version: ap.task.Version + 1,
		})
		ap.unbind(name)
		if ap.isGranted(name) {
			for _, st := range ap.stepsNeeding(name) {
				ap.bind(st, name)
			}
		}
	}
}

// stepsNeeding returns the steps that need an approval and whose packets are complete.
func (ap *approvals) stepsNeeding(name string) (steps []*step) {
	if ap.queue.checkRolesExist() != nil {
		return nil
	}
	for _, st := range ap.queue.Steps {
		if ap.workflow.Roles[st.Role].Approval == name && !ap.queue.awaitsBranch(st) {
			steps = append(steps, st)
		}
	}
	return steps
}

func (ap *approvals) bind(st *step, name string) {
	st.ApprovedAt = ap.task.Version + 1
	ap.markUsed(name, st.Role)
}

func (ap *approvals) markUsed(name, role string) {
	approval := latestApproval(ap.task.Approvals, name)
	approval.Roles = union(approval.Roles, []string{role})
}

func (ap *approvals) unbind(name string) {
	for _, st := range ap.queue.Steps {
		if role := ap.workflow.Roles[st.Role]; role != nil && role.Approval == name {
			st.ApprovedAt = 0
		}
	}
}

func (ap *approvals) expire(name string) {
	ap.fields.apply(write{fields: fieldMap{approvalPrefix + name: nil}})
	ap.unbind(name)
}

// review binds each granted approval to the steps that it covers, and lets it expire if it meets another.
func (ap *approvals) review() {
	for _, name := range ap.workflow.Approvals() {
		if !ap.isGranted(name) {
			continue
		}
		usedBy := latestApproval(ap.task.Approvals, name).Roles
		steps := ap.stepsNeeding(name)
		isUncovered := func(st *step) bool { return !ap.covers(usedBy, st) }
		if slices.ContainsFunc(steps, isUncovered) || usedBy != nil && ap.entersWorkflowNeeding(name) {
			ap.expire(name)
			continue
		}
		for _, st := range steps {
			if st.ApprovedAt == 0 {
				ap.bind(st, name)
			}
		}
	}
}

// expireOnChange follows a write from outside a hop's reply. It makes an approval that is in use expire if the write
// has changed what any role that needs it reads, so that it passes on to no following role either.
func (ap *approvals) expireOnChange(writer string) {
	for _, name := range ap.workflow.Approvals() {
		approval := latestApproval(ap.task.Approvals, name)
		isInUse := ap.isGranted(name) && approval.Roles != nil && ap.stepsNeeding(name) != nil
		if !isInUse || approval.Version > ap.task.Version || slices.Contains(approval.Roles, writer) {
			continue
		}
		for _, role := range ap.workflow.Roles {
			if role.Approval == name && ap.fields.changedInputs(role, ap.task.Version) != nil {
				ap.expire(name)
			}
		}
	}
}

// checkStillCovers refuses to show a field, a section, or with "" the whole task, to a role whose hop is under way,
// once that is no longer what a person approved. A nil role is the operator.
func (ap *approvals) checkStillCovers(role *project.Role, shown string) error {
	if role == nil || role.Approval == "" {
		return nil
	}
	st, approval := ap.queue.running(role), latestApproval(ap.task.Approvals, role.Approval)
	if st == nil {
		return nil
	}
	isShown := func(field string) bool { return shown == "" || strings.HasPrefix(field+".", shown+".") }
	// An approval that has expired is bound to no step, but still tells which values the person saw.
	if approval != nil && approval.Granted &&
		!slices.ContainsFunc(ap.fields.changedInputs(role, cmp.Or(st.ApprovedAt, approval.Version)), isShown) {
		return nil
	}
	const format = "%w: the task has changed since %s was approved, so %s needs that approval again"
	return fmt.Errorf(format, task.ErrConflict, role.Approval, role.Name)
}

// covers reports whether a granted approval, which these roles have used so far, lets a step run.
func (ap *approvals) covers(usedBy []string, st *step) bool {
	if st.ApprovedAt > 0 {
		return ap.fields.changedInputs(ap.workflow.Roles[st.Role], st.ApprovedAt) == nil
	}
	isUnapproved := func(sender string) bool { return !slices.Contains(usedBy, sender) }
	followsApproved := len(st.From) > 0 && !slices.ContainsFunc(st.From, isUnapproved)
	return usedBy == nil || followsApproved && !slices.Contains(usedBy, st.Role)
}

// entersWorkflowNeeding reports whether a step is about to pass an approval to an inner task, which would take it
// for a new one.
func (ap *approvals) entersWorkflowNeeding(name string) bool {
	return slices.ContainsFunc(ap.queue.Steps, func(st *step) bool {
		role := ap.workflow.Roles[st.Role]
		return role.Inner != nil && st.Deliveries == 0 && role.Approval != name &&
			slices.Contains(role.Inner.Approvals(), name)
	})
}

// upgrade gives a history to the approvals of a task that was stored without one. An approval counts
// as used by every role that needs it and has run, and it still covers a hop that was under way.
// stages lists the roles that have run.
func (ap *approvals) upgrade(stages []string) {
	for _, field := range project.Names(ap.fields.Values) {
		name, isApproval := strings.CutPrefix(field, approvalPrefix)
		if !isApproval || latestApproval(ap.task.Approvals, name) != nil {
			continue
		}
		ap.task.Approvals = append(ap.task.Approvals, task.Approval{
			Name: name, Granted: ap.isGranted(name), By: project.Operator, Version: ap.fields.LastWrites[field].Version,
		})
		if !ap.isGranted(name) {
			continue
		}
		for _, stage := range stages {
			if role := ap.workflow.Roles[stage]; role != nil && role.Approval == name {
				ap.markUsed(name, stage)
			}
		}
		for _, st := range ap.stepsNeeding(name) {
			if st.Deliveries > 0 {
				st.ApprovedAt = ap.task.Version
				ap.markUsed(name, st.Role)
			}
		}
	}
}

// inheritApprovers gives the approvals that an inner task has just been passed the person and the time of their origin.
func (ap *approvals) inheritApprovers(outer []task.Approval) {
	for i, approval := range ap.task.Approvals {
		if origin := latestApproval(outer, approval.Name); origin != nil && approval.Version > ap.task.Version {
			ap.task.Approvals[i].By = origin.By
			ap.task.Approvals[i].At = origin.At
		}
	}
}

// followInner makes an approval expire here if it has expired in a role's inner task. If that task is
// done, it also marks those that it has used.
func (ap *approvals) followInner(role *project.Role, inner *approvals, isDone bool) {
	for _, name := range role.Inner.Approvals() {
		if !ap.isGranted(name) || !isSameApproval(ap.task.Approvals, inner.task.Approvals, name) {
			continue
		}
		switch {
		case !inner.isGranted(name):
			ap.expire(name)
		case isDone && latestApproval(inner.task.Approvals, name).Roles != nil:
			ap.markUsed(name, role.Name)
		}
	}
}

// isSameApproval reports whether two histories end with the same decision about an approval.
func isSameApproval(a, b []task.Approval, name string) bool {
	first, second := latestApproval(a, name), latestApproval(b, name)
	return first != nil && second != nil && first.At.Equal(second.At)
}
