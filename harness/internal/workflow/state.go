package workflow

import (
	"fmt"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/relay/task"
)

// state is one task, from when it is read until it is saved. It owns the task's status, and makes the changes that
// span several of its parts. No part refers back to it.
type state struct {
	// task lacks its Fields, Next and Approvals, which [state.view] fills in from the parts.
	task     task.Task
	workflow *project.Workflow
	// isInner says that the task is one hop of another task, which runs it.
	isInner bool
	// timesDone counts how often the task was done. It is the version of the task's episode.
	timesDone int
	// changedConstraints lists the constraints that have changed since the last round began.
	changedConstraints []string

	fields    *fieldTable
	queue     *queue
	approvals *approvals
	stages    *stages
	reports   *reports
	limits    hopLimits

	stored   Record   // This is the record that the state was read from.
	attached []Record // These hops and episodes are stored in one transaction with the task.
}

// origin tells a part of a [state] which task it belongs to.
type origin struct {
	taskID string
	// version is the version of the task that was read. Any change belongs to the one after it.
	version int
}

// hopLimits watches the hops since a person last stepped in, for a task that runs too long or in a circle.
type hopLimits struct {
	// unattended counts the hops.
	unattended int
	// byDigest finds the hop among those that had the same packet on the same task, which shows a circle.
	byDigest map[string]int
}

// reset starts the count of hops, and the watch for circles, again.
func (l *hopLimits) reset() {
	*l = hopLimits{byDigest: map[string]int{}}
}

// view returns the task as a role sees it. A nil role is the operator, who sees all.
func (s *state) view(role *project.Role) task.Task {
	t := s.task
	t.Fields = s.fields.values.readBy(role).nest()
	if role != nil {
		t.Reason = ""
		t.Result = nil
		if s.approvals.checkStillCovers(role, "") != nil {
			t.Fields = task.Fields{}
		}
		return t
	}
	t.Approvals = s.approvals.history
	for _, st := range s.queue.steps {
		if st.Running || t.Status != task.Cancelled {
			next := task.NextHop{HandoffID: st.ID, To: st.Role, Summary: summary(st.Message), Running: st.Running}
			t.Next = append(t.Next, next)
		}
	}
	return t
}

func (s *state) setStatus(status task.Status, reason string) {
	s.task.Status = status
	s.task.Reason = reason
}

// end finishes a task, and its working memory with it.
func (s *state) end(status task.Status) {
	s.setStatus(status, "")
	s.fields.dropWorkingMemory()
}

// write makes all of a write or none of it, and returns the fields that it changed.
func (s *state) write(w write) (changed []string, err error) {
	if w.base > s.task.Version {
		return nil, fmt.Errorf("%w version %d: the task is at %d", task.ErrInvalid, w.base, s.task.Version)
	}
	if refused := s.fields.refusals(w); refused != nil {
		return nil, refusedError(refused)
	}
	if problems := s.fields.schemaProblems(w); problems != nil {
		return nil, invalidFields(problems)
	}
	if err := s.approvals.checkCurrent(w); err != nil {
		return nil, err
	}
	changed = s.fields.apply(w)
	s.approvals.record(changed, w.person)
	s.approvals.expireOnChange(w.writer())
	return changed, nil
}

func (s *state) endedError() error {
	return fmt.Errorf("%w: task %s is %s", task.ErrConflict, s.task.ID, s.task.Status)
}

// newRecords returns the records that must be stored in one transaction with the task.
func (s *state) newRecords() []Record {
	return slices.Concat(s.fields.newArtifacts, s.attached)
}
