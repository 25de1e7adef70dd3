package workflow

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/baton/harness/relay/task"
)

// A Round is the hops of one task that may be made side by side. They are finished in this order, so that
// the history does not depend on which agent was quicker.
type Round struct {
	// Attempts is empty once the task has nothing more to do for now.
	Attempts []*Attempt
	// Task is the task as the round begins.
	Task task.Task
	// RetryAt is set in an empty round of a task that is still running. It is when a failed hop is due again.
	RetryAt time.Time
}

// Begin marks the hops that are ready as under way, and returns them. If there are none, it gives the task the
// status in which it stops. A hop that an earlier round left unfinished counts as interrupted by a crash.
func (t *Tasks) Begin(ctx context.Context, id string) (Round, error) {
	return t.begin(ctx, id, nil)
}

// begin starts a round of a task. parent is the attempt whose inner task it is, or nil.
func (t *Tasks) begin(ctx context.Context, id string, parent *Attempt) (Round, error) {
	var round Round
	s, err := t.update(ctx, id, func(s *state) (err error) {
		if s.IsInner && parent == nil {
			return fmt.Errorf("%w: task %s is run by the task around it", task.ErrConflict, id)
		}
		round, err = s.begin()
		return err
	})
	if err != nil {
		return Round{}, err
	}
	for _, a := range round.Attempts {
		a.parent = parent
		a.record.Findings = t.judge(a.Handoff, a.Contracts)
	}
	round.Task = s.view(nil)
	return round, nil
}

func (s *state) begin() (Round, error) {
	if s.Task.Status != task.Running {
		return Round{}, nil
	}
	if err := s.Queue.checkRolesExist(); err != nil {
		return Round{}, err
	}
	s.Queue.recoverInterrupted()
	if failed := s.Queue.find(func(st *step) bool { return st.Failure != "" }); failed != nil {
		s.setStatus(task.Failed, failed.Failure)
		return Round{}, nil
	}
	// A new plan would give an interrupted hop a new handoff id, and so hide from its agent that it is a repeat.
	if !slices.ContainsFunc(s.Queue.Steps, func(st *step) bool { return st.Interrupted }) {
		s.replan()
	}
	if !s.needsReplan() {
		s.keepEarlierReplies()
	}
	if err := s.Queue.checkRolesExist(); err != nil {
		return Round{}, err
	}
	s.approvals.review()

	round, waitsFor := s.startReadySteps()
	switch {
	case len(s.Queue.Steps) == 0:
		s.end(task.Done)
		s.addEpisode()
	case round.Attempts == nil && round.RetryAt.IsZero():
		s.setStatus(task.Waiting, strings.Join(waitsFor, "; "))
	}
	return round, nil
}

// startReadySteps starts the steps that can run now, at most one for each role. It also returns what the
// others need from a person.
func (s *state) startReadySteps() (round Round, waitsFor []string) {
	for _, st := range s.Queue.Steps {
		role := s.workflow.Roles[st.Role]
		awaitsReplan := s.needsReplan() && !st.Interrupted
		if awaitsReplan || st.Asked == "" && s.Queue.awaitsBranch(st) {
			continue
		}
		need := s.needFromPerson(st)
		switch {
		case need != "":
			waitsFor = append(waitsFor, need)
		case time.Now().Before(st.RetryAt):
			if round.RetryAt.IsZero() || st.RetryAt.Before(round.RetryAt) {
				round.RetryAt = st.RetryAt
			}
		case s.Queue.running(role) == nil:
			st.Running = true
			st.Refused = nil
			st.Deliveries++
			round.Attempts = append(round.Attempts, s.newAttempt(st, s.Limits.Unattended+len(round.Attempts)+1))
		}
	}
	return round, waitsFor
}

// needFromPerson says what a step needs from a person before it can run, or returns "".
func (s *state) needFromPerson(st *step) string {
	approval := s.workflow.Roles[st.Role].Approval
	const repeats = "%s has acted already, and what it read has changed: %s to run it again, or skip it"
	switch {
	case st.Asked != "":
		return st.Role + " asks: " + st.Asked
	case approval != "" && st.ApprovedAt > 0:
		// An approval of this very step is also a person's decision to repeat the action.
		return ""
	case approval != "" && s.Stages.wouldRepeatAction(st):
		return fmt.Sprintf(repeats, st.Role, "grant "+approvalPrefix+approval)
	case approval != "":
		return fmt.Sprintf("%s needs %s to be true", st.Role, approvalPrefix+approval)
	case s.Stages.wouldRepeatAction(st):
		return fmt.Sprintf(repeats, st.Role, "resume the task")
	}
	return ""
}
