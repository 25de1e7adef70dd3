package workflow

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/relay/task"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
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
	// approvals is set to the task's own approvals once it has stopped.
	approvals *approvals
}

// BeginInner is [Tasks.Begin] for a role that a workflow plays, on a task of its own that is made from the packet.
//
// When that task stops, the round is empty and the attempt has its reply. The round is also empty while a task
// around it is paused, or while a failed hop rests. The attempt then has no reply, and a later one carries the
// inner task on.
func (t *Tasks) BeginInner(ctx context.Context, a *Attempt) (Round, error) {
	if !a.inner.started {
		err := t.startInner(ctx, a)
		if errors.Is(err, task.ErrInvalid) || errors.Is(err, task.ErrConflict) {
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

// innerID names the task of a role that a workflow plays, from the number of times that the role has finished.
// It stays the same until that task is done, so a crash or a question repeats none of its hops.
func innerID(outerID string, role *project.Role, runs int) string {
	return fmt.Sprintf("%s.%s.%d", outerID, role.Inner.Name, runs+1)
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
	inner.IsInner = true
	inner.approvals.inheritApprovers(a.inner.outerApprovals)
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
	s.resume(value.AsString(a.step.Message["answer"]))
	outer = maps.Clone(outer)
	maps.DeleteFunc(outer, func(field string, _ any) bool {
		name, isApproval := strings.CutPrefix(field, approvalPrefix)
		isKnownApproval := isApproval && isSameApproval(s.Task.Approvals, a.inner.outerApprovals, name)
		return s.Fields.writtenByAgent(field) || isKnownApproval
	})
	if err := s.writeAsOperator(write{base: s.Task.Version, fields: outer}); err != nil {
		return err
	}
	s.approvals.inheritApprovers(a.inner.outerApprovals)
	return nil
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

// replyForInner gives an attempt the reply of its inner task, which has stopped. For a task that is done, that is
// its last agent's reply together with all the fields that its agents wrote.
func (t *Tasks) replyForInner(ctx context.Context, a *Attempt) error {
	s, err := t.load(ctx, a.inner.id)
	if err != nil {
		return err
	}
	a.inner.approvals = &s.approvals
	if s.Task.Status != task.Done {
		status := "failed"
		if s.Task.Status == task.Waiting || s.Task.Status == task.Paused {
			status = "needs_input"
		}
		words := fmt.Sprintf("task %s is %s: %s", s.Task.ID, s.Task.Status, s.Task.Reason)
		a.setInnerReply(map[string]any{"status": status, "summary": words})
		return nil
	}
	written := maps.Clone(s.Fields.Values)
	maps.DeleteFunc(written, func(field string, _ any) bool { return !s.Fields.writtenByAgent(field) })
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
