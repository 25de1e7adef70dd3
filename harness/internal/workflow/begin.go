package workflow

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/relay/task"
)

// A Round is the hops of one task that may be made side by side. They are finished in this order, so that
// the history does not depend on which agent was quicker.
type Round struct {
	// Attempts is empty once the task has nothing more to do for now.
	Attempts []*Attempt
	// Task is the task as the round begins.
	Task task.Task
}

// Begin marks the hops that are ready as under way, and returns them. If there are none, it gives the task the
// status in which it stops. A hop that an earlier round left unfinished counts as interrupted by a crash.
func (t *Tasks) Begin(ctx context.Context, id string) (Round, error) {
	var attempts []*Attempt
	s, err := t.update(ctx, id, func(s *state) (err error) {
		attempts, err = s.begin()
		return err
	})
	if err != nil {
		return Round{}, err
	}
	for _, a := range attempts {
		a.record.Findings = t.judge(a.Handoff, a.Contracts)
	}
	return Round{Attempts: attempts, Task: s.view(nil)}, nil
}

func (s *state) begin() ([]*Attempt, error) {
	if s.Task.Status != task.Running {
		return nil, nil
	}
	if err := s.recoverInterrupted(); err != nil {
		return nil, err
	}
	if failed := s.findStep(func(st *step) bool { return st.Failure != "" }); failed != nil {
		s.setStatus(task.Failed, failed.Failure)
		return nil, nil
	}
	s.replan()

	ready, waitsFor := s.readySteps()
	var attempts []*Attempt
	for i, st := range ready {
		st.Running = true
		st.Refused = nil
		st.Deliveries++
		attempts = append(attempts, s.newAttempt(st, s.UnattendedHops+i+1))
	}
	switch {
	case len(s.Queue) == 0:
		s.end(task.Done)
		s.addEpisode()
	case attempts == nil:
		s.setStatus(task.Waiting, strings.Join(waitsFor, "; "))
	}
	return attempts, nil
}

// recoverInterrupted makes the steps that were left under way ready again. That of a once role fails instead.
func (s *state) recoverInterrupted() error {
	for _, st := range s.Queue {
		role := s.workflow.Roles[st.Role]
		if role == nil {
			const format = "task %s needs the role %q, which the workflow %q no longer has"
			return fmt.Errorf(format, s.Task.ID, st.Role, s.Task.Workflow)
		}
		if st.Running && role.Once {
			const format = "%s was interrupted and may have acted; resume the task to deliver %s again"
			st.Failure = fmt.Sprintf(format, st.Role, st.ID)
		}
		st.Running = false
	}
	return nil
}

// readySteps returns the steps that can run now, at most one for each role, and what the others need from a person.
func (s *state) readySteps() (ready []*step, waitsFor []string) {
	for _, st := range s.Queue {
		role := s.workflow.Roles[st.Role]
		switch {
		case st.Asked != "":
			waitsFor = append(waitsFor, st.Role+" asks: "+st.Asked)
		case s.awaitsBranch(st):
		case role.Approval != "" && s.Values["approvals."+role.Approval] != true:
			waitsFor = append(waitsFor, fmt.Sprintf("%s needs approvals.%s to be true", st.Role, role.Approval))
		case !slices.ContainsFunc(ready, func(other *step) bool { return other.Role == st.Role }):
			ready = append(ready, st)
		}
	}
	return ready, waitsFor
}

// awaitsBranch reports whether a step is a join at which another step may yet arrive. Of two joins that
// lead to each other, the older goes first.
func (s *state) awaitsBranch(join *step) bool {
	if !s.workflow.Roles[join.Role].Join {
		return false
	}
	return slices.ContainsFunc(s.Queue, func(other *step) bool {
		if other == join || !s.workflow.Leads(other.Role, join.Role) {
			return false
		}
		isMutual := s.workflow.Roles[other.Role].Join && s.workflow.Leads(join.Role, other.Role)
		return !isMutual || slices.Index(s.Queue, other) < slices.Index(s.Queue, join)
	})
}
