package workflow

import (
	"fmt"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/relay/task"
)

// state is one task, from when it is read until it is saved. It owns the task's status, and makes the changes that
// span several of its parts. No part refers back to it.
//
// Its JSON is the stored format of a task. The JSON names and their order do not follow a change of the Go names.
type state struct {
	// Task lacks its Fields and Next, which [state.view] fills in from the parts. Its Version is the one that was
	// read, and any change belongs to the one after it.
	Task task.Task `json:"task"`
	// IsInner says that the task is one hop of another task, which runs it.
	IsInner bool `json:"inner,omitzero"`

	Fields fieldTable `json:",embed"`
	Queue  queue      `json:",embed"`
	Stages stages     `json:",embed"`
	// TimesDone counts how often the task was done. It is the version of the task's episode.
	TimesDone int       `json:"endings"`
	Reports   reports   `json:",embed"`
	Limits    hopLimits `json:",embed"`

	workflow  *project.Workflow
	approvals approvals
	stored    Record   // This is the record that the state was read from.
	attached  []Record // These hops and episodes are stored in one transaction with the task.
}

// hopLimits watches the hops since a person last stepped in, for a task that runs too long or in a circle.
type hopLimits struct {
	// Unattended counts the hops.
	Unattended int `json:"spent"`
	// ByDigest finds the hop among those that had the same packet on the same task, which shows a circle.
	ByDigest map[string]int `json:"visited"`
}

// reset starts the count of hops, and the watch for circles, again.
func (l *hopLimits) reset() {
	*l = hopLimits{ByDigest: map[string]int{}}
}

// view returns the task as a role sees it. A nil role is the operator, who sees all.
func (s *state) view(role *project.Role) task.Task {
	t := s.Task
	t.Fields = s.Fields.Values.readBy(role).nest()
	if role != nil {
		t.Reason = ""
		t.Result = nil
		t.Approvals = nil
		if s.approvals.checkStillCovers(role, "") != nil {
			t.Fields = task.Fields{}
		}
		return t
	}
	for _, st := range s.Queue.Steps {
		if st.Running || t.Status != task.Cancelled {
			next := task.NextHop{HandoffID: st.ID, To: st.Role, Summary: summary(st.Message), Running: st.Running}
			t.Next = append(t.Next, next)
		}
	}
	return t
}

func (s *state) setStatus(status task.Status, reason string) {
	s.Task.Status = status
	s.Task.Reason = reason
}

// end finishes a task, and its working memory with it.
func (s *state) end(status task.Status) {
	s.setStatus(status, "")
	s.Fields.dropWorkingMemory()
}

// write makes all of a write or none of it, and returns the fields that it changed.
func (s *state) write(w write) (changed []string, err error) {
	if w.base > s.Task.Version {
		return nil, fmt.Errorf("%w version %d: the task is at %d", task.ErrInvalid, w.base, s.Task.Version)
	}
	if refused := s.Fields.refusals(w); refused != nil {
		return nil, refusedError(refused)
	}
	if problems := s.Fields.schemaProblems(w); problems != nil {
		return nil, invalidFields(problems)
	}
	if err := s.approvals.checkCurrent(w); err != nil {
		return nil, err
	}
	changed = s.Fields.apply(w)
	s.approvals.record(changed, w.person)
	s.approvals.expireOnChange(w.writer())
	return changed, nil
}

func (s *state) endedError() error {
	return fmt.Errorf("%w: task %s is %s", task.ErrConflict, s.Task.ID, s.Task.Status)
}

// newRecords returns the records that must be stored in one transaction with the task.
func (s *state) newRecords() []Record {
	return slices.Concat(s.Fields.newArtifacts, s.attached)
}
