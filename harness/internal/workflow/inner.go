package workflow

import (
	"context"
	"fmt"
	"maps"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/relay/task"
	"example.com/baton/harness/trace"
)

// BeginInner is [Tasks.Begin] for a role that a workflow plays, on a task of its own that is made from the packet.
//
// When that task stops, the round is empty and the attempt has its reply. The round is also empty while a task
// around it is paused or cancelled. The attempt then has no reply, and a later one carries the inner task on.
func (t *Tasks) BeginInner(ctx context.Context, a *Attempt) (Round, error) {
	if !a.innerStarted {
		err := t.startInner(ctx, a)
		if isAboutRequest(err) {
			a.setInnerReply(map[string]any{"status": "failed", "summary": err.Error()})
			return Round{}, nil
		}
		if err != nil {
			return Round{}, err
		}
		a.innerStarted = true
	}
	for outer := a; outer != nil; outer = outer.parent {
		around, err := t.Task(ctx, outer.TaskID)
		if err != nil || around.Status != task.Running {
			return Round{}, err
		}
	}
	round, err := t.Begin(ctx, a.innerID)
	if err != nil {
		return Round{}, err
	}
	for _, inner := range round.Attempts {
		inner.parent = a
	}
	if round.Task.Status == task.Running {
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
	request := task.Request{Workflow: a.Role.Inner.Name, ID: a.innerID, Input: a.step.Message, Fields: fields.nest()}
	inner, err := t.newTask(request)
	if err != nil {
		return err
	}
	inner.Inner = true
	if _, err := t.create(ctx, inner); err != nil {
		return err
	}
	_, err = t.update(ctx, a.innerID, func(s *state) error { return s.resumeInner(a, fields) })
	return err
}

// resumeInner passes on to an inner task that had stopped what has since reached the task around it.
func (s *state) resumeInner(a *Attempt, outer fieldMap) error {
	if s.Task.Status != task.Waiting && s.Task.Status != task.Failed {
		return nil
	}
	answer, _ := a.step.Message["answer"].(string)
	s.resume(answer)
	outer = maps.Clone(outer)
	maps.DeleteFunc(outer, func(field string, _ any) bool { return s.writtenByAgent(field) })
	return s.writeAsOperator(write{base: s.Task.Version, fields: outer})
}

func (s *state) writtenByAgent(field string) bool {
	last, isWritten := s.LastWrites[field]
	return isWritten && last.By != project.Operator
}

// replyForInner gives an attempt the reply of its inner task, which has stopped. For a task that is done, that is
// its last agent's reply together with all the fields that its agents wrote.
func (t *Tasks) replyForInner(ctx context.Context, a *Attempt) error {
	s, err := t.load(ctx, a.innerID)
	if err != nil {
		return err
	}
	if s.Task.Status != task.Done {
		status := "failed"
		if s.Task.Status == task.Waiting || s.Task.Status == task.Paused {
			status = "needs_input"
		}
		words := fmt.Sprintf("task %s is %s: %s", s.Task.ID, s.Task.Status, s.Task.Reason)
		a.setInnerReply(map[string]any{"status": status, "summary": words})
		return nil
	}
	maps.DeleteFunc(s.Values, func(field string, _ any) bool { return !s.writtenByAgent(field) })
	fields, err := t.withArtifactContent(ctx, s.Task.ID, s.Values)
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
