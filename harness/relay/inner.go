package relay

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/trace"
)

// heldError calls off an inner task's next round, because the task around it is not running.
type heldError struct{ id string }

func (e heldError) Error() string { return "task " + e.id + " is not running" }

// innerID names the task of a role that a workflow plays. It stays the same until that task is
// done, so a crash or a question repeats none of its hops.
func (s *state) innerID(role *project.Role) string {
	runs := 0
	if c := s.Checkpoints[role.Name]; c != nil {
		runs = c.Runs
	}
	return fmt.Sprintf("%s.%s.%d", s.Task.ID, role.Inner.Name, runs+1)
}

// delegate runs a workflow as an agent: on a task of its own, made from the packet.
func (r *Relay) delegate(ctx context.Context, l *leg, proceed func() error) (trace.Event, error) {
	outer := l.record.TaskID
	fields, err := r.withContent(ctx, outer, l.given)
	if err != nil {
		return trace.Event{}, err
	}
	_, err = r.start(ctx, Request{Workflow: l.Role.Inner.Name, ID: l.inner, Input: l.visit.Message, Fields: fields.nest()}, true)
	if err != nil {
		return answered(map[string]any{"status": "failed", "summary": err.Error()}), onlyFaults(err)
	}
	if _, err := r.update(ctx, l.inner, func(s *state) error { return s.catchUp(fields, l.visit.Message) }); err != nil {
		return answered(map[string]any{"status": "failed", "summary": err.Error()}), onlyFaults(err)
	}
	t, err := r.run(ctx, l.inner, func() error {
		if t, err := r.Task(ctx, outer); err != nil {
			return err
		} else if t.Status != Running {
			return heldError{outer}
		}
		return proceed()
	})
	if err != nil {
		return trace.Event{}, err
	}
	reply, err := r.outcome(ctx, t)
	return answered(reply), err
}

// catchUp passes on to an inner task that had stopped what has since reached the task around it.
func (s *state) catchUp(outer flat, message map[string]any) error {
	if s.Task.Status != Waiting && s.Task.Status != Failed {
		return nil
	}
	answer, _ := message["answer"].(string)
	s.resume(answer)
	outer = maps.Clone(outer)
	maps.DeleteFunc(outer, func(field string, _ any) bool {
		last, written := s.Stamps[field]
		return written && last.By != project.Operator
	})
	return s.amend(write{base: s.Task.Version, fields: outer})
}

// outcome is an inner task's reply: its last agent's, with all the fields that its agents wrote.
func (r *Relay) outcome(ctx context.Context, t Task) (map[string]any, error) {
	switch t.Status {
	case Done:
	case Waiting, Paused:
		return map[string]any{"status": "needs_input", "summary": fmt.Sprintf("task %s is %s: %s", t.ID, t.Status, t.Reason)}, nil
	default:
		return map[string]any{"status": "failed", "summary": fmt.Sprintf("task %s is %s: %s", t.ID, t.Status, t.Reason)}, nil
	}
	s, err := r.load(ctx, t.ID)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(s.Values, func(field string, _ any) bool { return s.Stamps[field].By == project.Operator })
	fields, err := r.withContent(ctx, t.ID, s.Values)
	reply := besidesFields(t.Result)
	maps.Copy(reply, fields.nest())
	reply["status"], reply["summary"] = "ok", summary(t.Result)
	return reply, err
}

// withContent returns fields with each artifact's content in place of its reference.
func (r *Relay) withContent(ctx context.Context, id string, fields flat) (_ flat, err error) {
	fields = maps.Clone(fields)
	for field, ref := range fields {
		if strings.HasPrefix(field, "artifacts.") {
			if fields[field], err = r.Artifact(ctx, id, ref.(string)); err != nil {
				return nil, err
			}
		}
	}
	return fields, nil
}

func answered(reply map[string]any) trace.Event {
	return trace.Event{Kind: trace.Replied, Value: reply, Reply: &trace.Reply{}}
}

// onlyFaults drops an error that is about the request, and keeps one that is about the store.
func onlyFaults(err error) error {
	if statusOf(err) < 500 {
		return nil
	}
	return err
}
