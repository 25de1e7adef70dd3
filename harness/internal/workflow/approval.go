package workflow

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/relay/task"
	"example.com/baton/internal/value"
)

// An approval is bound to the steps that wait for it when it is granted. One that is granted in advance is bound
// to the first steps that need it. It covers those steps for as long as nothing that they read changes, and it
// passes straight on to a following role that needs the same approval. Any other step makes it expire, which
// removes it from the task's fields, so that a person can grant it again.

const approvalPrefix = "approvals."

// Approve grants or denies an approval in a person's name.
func (t *Tasks) Approve(ctx context.Context, id string, d task.Decision) (task.Task, error) {
	return t.updateAsOperator(ctx, id, func(s *state) error {
		if known := s.workflow.Approvals(); !slices.Contains(known, d.Approval) {
			unknown := value.Name{Text: d.Approval}.Unknown("approval", known)
			return fmt.Errorf("%w request: %w", task.ErrInvalid, unknown)
		}
		if s.Task.Status == task.Done {
			return s.endedError()
		}
		fields := fieldMap{approvalPrefix + d.Approval: !d.Deny}
		return s.writeAsOperator(write{base: cmp.Or(d.Version, s.Task.Version), fields: fields, person: d.By})
	})
}

func (s *state) isGranted(name string) bool { return s.Values[approvalPrefix+name] == true }

// latestApproval returns the last entry for a name, or nil if there is none.
func latestApproval(history []task.Approval, name string) *task.Approval {
	for i := range slices.Backward(history) {
		if history[i].Name == name {
			return &history[i]
		}
	}
	return nil
}

// checkApprovalsAreCurrent refuses a write that grants an approval to a task which has moved on since the writer
// read it, because the writer has not seen what would be approved.
func (s *state) checkApprovalsAreCurrent(w write) error {
	for _, field := range project.Names(w.fields) {
		name, isApproval := strings.CutPrefix(field, approvalPrefix)
		if !isApproval || w.fields[field] != true || s.isGranted(name) {
			continue
		}
		hasNewStep := slices.ContainsFunc(s.Queue, func(st *step) bool { return st.QueuedAt > w.base })
		if hasNewStep || s.inputChangedSince(nil, w.base) {
			const format = "%w: the task has changed since version %d; read it again before you approve %s"
			return fmt.Errorf(format, task.ErrConflict, w.base, name)
		}
	}
	return nil
}

// inputChangedSince reports whether someone else has changed a field that a role reads, other than an approval.
// A nil role stands for every field and every writer.
func (s *state) inputChangedSince(role *project.Role, version int) bool {
	for field, last := range s.LastWrites {
		isOwn := role != nil && last.By == role.Name
		if last.Version > version && !isOwn && role.MayRead(field) && !strings.HasPrefix(field, approvalPrefix) {
			return true
		}
	}
	return false
}

// recordApprovals adds the approvals among some changed fields to the task's history, and binds those granted.
func (s *state) recordApprovals(changed []string, person string) {
	for _, field := range changed {
		name, isApproval := strings.CutPrefix(field, approvalPrefix)
		if !isApproval {
			continue
		}
		s.Task.Approvals = append(s.Task.Approvals, task.Approval{
			Name: name, Granted: s.isGranted(name), By: cmp.Or(person, project.Operator), At: time.Now().UTC(),
			Version: s.Task.Version + 1,
		})
		s.unbind(name)
		if s.isGranted(name) {
			for _, st := range s.stepsNeeding(name) {
				s.bind(st, name)
			}
		}
	}
}

// stepsNeeding returns the steps that need an approval and whose packets are complete.
func (s *state) stepsNeeding(name string) (steps []*step) {
	if s.checkRolesExist() != nil {
		return nil
	}
	for _, st := range s.Queue {
		if s.workflow.Roles[st.Role].Approval == name && !s.awaitsBranch(st) {
			steps = append(steps, st)
		}
	}
	return steps
}

func (s *state) bind(st *step, name string) {
	st.ApprovedAt = s.Task.Version + 1
	s.markUsed(name, st.Role)
}

func (s *state) markUsed(name, role string) {
	approval := latestApproval(s.Task.Approvals, name)
	approval.Roles = union(approval.Roles, []string{role})
}

func (s *state) unbind(name string) {
	for _, st := range s.Queue {
		if role := s.workflow.Roles[st.Role]; role != nil && role.Approval == name {
			st.ApprovedAt = 0
		}
	}
}

func (s *state) expire(name string) {
	s.apply(write{fields: fieldMap{approvalPrefix + name: nil}})
	s.unbind(name)
}

// reviewApprovals binds each granted approval to the steps that it covers, and lets it expire if it meets another.
func (s *state) reviewApprovals() {
	for _, name := range s.workflow.Approvals() {
		if !s.isGranted(name) {
			continue
		}
		usedBy := latestApproval(s.Task.Approvals, name).Roles
		steps := s.stepsNeeding(name)
		isUncovered := func(st *step) bool { return !s.covers(usedBy, st) }
		if slices.ContainsFunc(steps, isUncovered) || usedBy != nil && s.entersWorkflowNeeding(name) {
			s.expire(name)
			continue
		}
		for _, st := range steps {
			if st.ApprovedAt == 0 {
				s.bind(st, name)
			}
		}
	}
}

// covers reports whether a granted approval, which these roles have used so far, lets a step run.
func (s *state) covers(usedBy []string, st *step) bool {
	if st.ApprovedAt > 0 {
		return !s.inputChangedSince(s.workflow.Roles[st.Role], st.ApprovedAt)
	}
	isUnapproved := func(sender string) bool { return !slices.Contains(usedBy, sender) }
	followsApproved := len(st.From) > 0 && !slices.ContainsFunc(st.From, isUnapproved)
	return usedBy == nil || followsApproved && !slices.Contains(usedBy, st.Role)
}

// entersWorkflowNeeding reports whether a step is about to pass an approval to an inner task, which would take it
// for a new one.
func (s *state) entersWorkflowNeeding(name string) bool {
	return slices.ContainsFunc(s.Queue, func(st *step) bool {
		role := s.workflow.Roles[st.Role]
		return role.Inner != nil && st.Deliveries == 0 && role.Approval != name &&
			slices.Contains(role.Inner.Approvals(), name)
	})
}

// upgradeApprovals gives a history to the approvals of a task that was stored without one. An approval counts
// as used by every role that needs it and has run, and it still covers a hop that was under way.
func (s *state) upgradeApprovals() {
	for _, field := range project.Names(s.Values) {
		name, isApproval := strings.CutPrefix(field, approvalPrefix)
		if !isApproval || latestApproval(s.Task.Approvals, name) != nil {
			continue
		}
		s.Task.Approvals = append(s.Task.Approvals, task.Approval{
			Name: name, Granted: s.isGranted(name), By: project.Operator, Version: s.LastWrites[field].Version,
		})
		if !s.isGranted(name) {
			continue
		}
		for stage := range s.Checkpoints {
			if role := s.workflow.Roles[stage]; role != nil && role.Approval == name {
				s.markUsed(name, stage)
			}
		}
		for _, st := range s.stepsNeeding(name) {
			if st.Deliveries > 0 {
				st.ApprovedAt = s.Task.Version
				s.markUsed(name, st.Role)
			}
		}
	}
}
