package workflow

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"time"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/relay/task"
	"example.com/baton/harness/trace"
)

// innerTask is what an attempt knows of the task that plays its role.
type innerTask struct {
	id string
	// started is set once the task exists.
	started bool
	// retryAt is when a failed hop of the task is due again, if it waits for that.
	retryAt time.Time
	// outerApprovals is the history of approvals of the task around it, as the attempt began.
	outerApprovals []task.Approval
	// stopped is the task's state once it has stopped.
	stopped *state
}

// BeginInner is [Tasks.Begin] for a role that a workflow plays, on a task of its own that is made from the packet.
//
// When that task stops, the round is empty and the attempt has its reply. The round is also empty while a task
// around it is paused, or while a failed hop rests. The attempt then has no reply, and a later one carries the
// inner task on.
func (t *Tasks) BeginInner(ctx context.Context, a *Attempt) (Round, error) {
	if !a.inner.started {
		err := t.startInner(ctx, a)
		if isAboutRequest(err) {
			a.setInnerReply(map[string]any{"status": "failed", "summary": err.Error()})
			return Round{}, nil
		}
		if err != nil {
			return Round{}, err
		}
		a.inner.started = true
	}
	for outer := a; outer != nil; outer = outer.parent {
		around, err := t.Task(ctx, outer.TaskID)
		if err == nil && around.Status == task.Cancelled {
			return Round{}, t.cancelInner(ctx, a)
		}
		if err != nil || around.Status != task.Running {
			return Round{}, err
		}
	}
	round, err := t.begin(ctx, a.inner.id, a)
	if err != nil {
		return Round{}, err
	}
	if round.Task.Status == task.Running {
		a.inner.retryAt = round.RetryAt
		return round, nil
	}
	return round, t.replyForInner(ctx, a)
}

// innerID names the task of a role that a workflow plays. It stays the same until that task is
// done, so a crash or a question repeats none of its hops.
func (s *state) innerID(role *project.Role) string {
	runs := 0
	if c := s.Checkpoints[role.Name]; c != nil {
		runs = c.Runs
	}
	return fmt.Sprintf("%s.%s.%d", s.Task.ID, role.Inner.Name, runs+1)
}

// startInner makes an attempt's inner task, or lets it carry on if an earlier attempt made it.
func (t *Tasks) startInner(ctx context.Context, a *Attempt) error {
	fields, err := t.withArtifactContent(ctx, a.TaskID, a.given)
	if err != nil {
		return err
	}
	request := task.Request{Workflow: a.Role.Inner.Name, ID: a.inner.id, Input: a.step.Message, Fields: fields.nest()}
	inner, err := t.newTask(request)
	if err != nil {
		return err
	}
	inner.Inner = true
	inner.inheritApprovers(a.inner.outerApprovals)
	if _, err := t.create(ctx, inner); err != nil {
		return err
	}
	_, err = t.update(ctx, a.inner.id, func(s *state) error { return s.resumeInner(a, fields) })
	return err
}

// resumeInner passes on to an inner task that had stopped what has since reached the task around it. It carries
// on after a failure only if a person or a retry policy has asked for that.
func (s *state) resumeInner(a *Attempt, outer fieldMap) error {
	isRetried := a.step.InnerChoice == runAgain || a.step.Failures > 0
	if s.Task.Status != task.Waiting && (s.Task.Status != task.Failed || !isRetried) {
		return nil
	}
	if s.Task.Status == task.Waiting && a.step.InnerChoice != undecided {
		s.decide(a.step.InnerChoice)
	}
	answer, _ := a.step.Message["answer"].(string)
	s.resume(answer)
	outer = maps.Clone(outer)
	maps.DeleteFunc(outer, func(field string, _ any) bool {
		name, isApproval := strings.CutPrefix(field, approvalPrefix)
		return s.writtenByAgent(field) || isApproval && isSameApproval(s.Task.Approvals, a.inner.outerApprovals, name)
	})
	if err := s.writeAsOperator(write{base: s.Task.Version, fields: outer}); err != nil {
		return err
	}
	s.inheritApprovers(a.inner.outerApprovals)
	return nil
}

// isSameApproval reports whether two histories end with the same decision about an approval.
func isSameApproval(a, b []task.Approval, name string) bool {
	first, second := latestApproval(a, name), latestApproval(b, name)
	return first != nil && second != nil && first.At.Equal(second.At)
}

// inheritApprovers gives the approvals that an inner task has just been passed the person and the time of their origin.
func (s *state) inheritApprovers(outer []task.Approval) {
	for i, approval := range s.Task.Approvals {
		if origin := latestApproval(outer, approval.Name); origin != nil && approval.Version > s.Task.Version {
			s.Task.Approvals[i].By = origin.By
			s.Task.Approvals[i].At = origin.At
		}
	}
}

// followInnerApprovals makes an approval expire here if it has expired in an attempt's inner task. If that task is
// done, it also marks those that it has used.
func (s *state) followInnerApprovals(a *Attempt, isDone bool) {
	inner := a.inner.stopped
	for _, name := range a.Role.Inner.Approvals() {
		if !s.isGranted(name) || !isSameApproval(s.Task.Approvals, inner.Task.Approvals, name) {
			continue
		}
		switch {
		case !inner.isGranted(name):
			s.expire(name)
		case isDone && latestApproval(inner.Task.Approvals, name).Roles != nil:
			s.markUsed(name, a.Role.Name)
		}
	}
}

// cancelInner cancels an attempt's inner task. The attempt's reply tells what each agent of that task did.
func (t *Tasks) cancelInner(ctx context.Context, a *Attempt) error {
	_, err := t.update(ctx, a.inner.id, func(s *state) error {
		s.cancel()
		return nil
	})
	if err != nil {
		return err
	}
	history, err := t.History(ctx, a.inner.id)
	if err != nil {
		return err
	}
	hops := []any{}
	for _, hop := range history {
		hops = append(hops, map[string]any{"to": hop.To, "reply": hop.Reply, "stopped": hop.Stopped})
	}
	a.setInnerReply(map[string]any{"task_id": a.inner.id, "hops": hops})
	a.cancelled = true
	return nil
}

func (s *state) writtenByAgent(field string) bool {
	last, isWritten := s.LastWrites[field]
	return isWritten && last.By != project.Operator
}

// replyForInner gives an attempt the reply of its inner task, which has stopped. For a task that is done, that is
// its last agent's reply together with all the fields that its agents wrote.
func (t *Tasks) replyForInner(ctx context.Context, a *Attempt) error {
	s, err := t.load(ctx, a.inner.id)
	if err != nil {
		return err
	}
	a.inner.stopped = s
	if s.Task.Status != task.Done {
		status := "failed"
		if s.Task.Status == task.Waiting || s.Task.Status == task.Paused {
			status = "needs_input"
		}
		words := fmt.Sprintf("task %s is %s: %s", s.Task.ID, s.Task.Status, s.Task.Reason)
		a.setInnerReply(map[string]any{"status": status, "summary": words})
		return nil
	}
	written := maps.Clone(s.Values)
	maps.DeleteFunc(written, func(field string, _ any) bool { return !s.writtenByAgent(field) })
	fields, err := t.withArtifactContent(ctx, s.Task.ID, written)
	if err != nil {
		return err
	}
	reply := returnedValues(s.Task.Result)
	maps.Copy(reply, fields.nest())
	reply["status"] = "ok"
	reply["summary"] = summary(s.Task.Result)
	a.setInnerReply(reply)
	return nil
}

func (a *Attempt) setInnerReply(reply map[string]any) {
	a.SetReply(trace.Event{Kind: trace.Replied, Value: reply, Reply: &trace.Reply{}})
}

// withArtifactContent returns fields with each artifact's content in place of its reference.
func (t *Tasks) withArtifactContent(ctx context.Context, id string, fields fieldMap) (fieldMap, error) {
	resolved := maps.Clone(fields)
	for field, ref := range fields {
		if project.SectionOf(field) != "artifacts" {
			continue
		}
		content, err := t.Artifact(ctx, id, ref.(string))
		if err != nil {
			return nil, err
		}
		resolved[field] = content
	}
	return resolved, nil
}
