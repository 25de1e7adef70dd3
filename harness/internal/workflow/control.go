package workflow

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/relay/task"
	"example.com/baton/internal/value"
)

// Start stores a new task. If the id is taken by a task of the same workflow, it returns that one.
func (t *Tasks) Start(ctx context.Context, req task.Request) (task.Task, error) {
	req.ID = cmp.Or(req.ID, "task_"+strings.ToLower(rand.Text()))
	if err := checkKey("task id", req.ID); err != nil {
		return task.Task{}, err
	}
	s, err := t.newTask(req)
	if err != nil {
		return task.Task{}, err
	}
	return t.create(ctx, s)
}

func (t *Tasks) newTask(req task.Request) (*state, error) {
	w, err := t.Project.Workflow(value.Name{Text: req.Workflow})
	if err != nil {
		return nil, fmt.Errorf("%w request: %w", task.ErrInvalid, err)
	}
	input, err := value.From(req.Input)
	if err != nil {
		return nil, fmt.Errorf("%w input: %w", task.ErrInvalid, err)
	}
	fields, err := t.parseFields(req.Fields, nil)
	if err != nil {
		return nil, err
	}
	s := newState()
	s.workflow = w
	s.Task = task.Task{Schema: schemaVersion, ID: req.ID, Workflow: w.Name, Status: task.Running}
	if _, err := s.write(write{fields: fields}); err != nil {
		return nil, err
	}
	message, isObject := t.redact(input, fields).(map[string]any)
	if !isObject {
		message = map[string]any{}
	}
	s.enqueue(&step{Role: w.Start.Text, Message: message})
	return s, nil
}

// create stores the first version of a task, or returns the task that has its id already.
func (t *Tasks) create(ctx context.Context, s *state) (task.Task, error) {
	err := t.save(ctx, s)
	if !errors.Is(err, ErrStale) {
		return s.view(nil), err
	}
	existing, err := t.Task(ctx, s.Task.ID)
	if err == nil && existing.Workflow != s.Task.Workflow {
		const format = "%w: task %s belongs to the workflow %q"
		return task.Task{}, fmt.Errorf(format, task.ErrConflict, existing.ID, existing.Workflow)
	}
	return existing, err
}

// Update changes a task's fields as its operator. version is that of the task which the caller read.
func (t *Tasks) Update(ctx context.Context, id string, version int, fields task.Fields) (task.Task, error) {
	return t.updateAsOperator(ctx, id, func(s *state) error {
		parsed, err := t.parseFields(fields, s.Values)
		if err != nil {
			return err
		}
		return s.writeAsOperator(write{base: version, fields: parsed})
	})
}

// writeAsOperator makes a write, and lets the task carry on if the write may have given it something to do.
func (s *state) writeAsOperator(w write) error {
	changed, err := s.write(w)
	if err != nil {
		return err
	}
	for _, field := range changed {
		if project.SectionOf(field) == "constraints" {
			s.ChangedConstraints = append(s.ChangedConstraints, field)
		}
	}
	if changed != nil && s.Task.Status == task.Waiting {
		s.stopWaiting("")
	}
	if s.ChangedConstraints != nil && s.Task.Status == task.Done {
		s.setStatus(task.Running, "")
	}
	return nil
}

// Pause keeps a task from starting another hop until it is resumed.
func (t *Tasks) Pause(ctx context.Context, id string) (task.Task, error) {
	return t.updateAsOperator(ctx, id, func(s *state) error {
		if s.Task.Status == task.Done {
			return s.endedError()
		}
		s.Task.Status = task.Paused
		return nil
	})
}

// Resume lets a paused, waiting or failed task run again. A role that asked a question is given answer.
// Without an answer, a once role for which the task waits runs again.
func (t *Tasks) Resume(ctx context.Context, id, answer string) (task.Task, error) {
	return t.updateAsOperator(ctx, id, func(s *state) error {
		if s.Task.Status == task.Done {
			return s.endedError()
		}
		hasQuestion := slices.ContainsFunc(s.Queue, func(st *step) bool { return st.Asked != "" })
		if answer != "" && !hasQuestion {
			return fmt.Errorf("%w: task %s has no question to answer", task.ErrConflict, s.Task.ID)
		}
		if answer == "" && s.Task.Status == task.Waiting {
			s.decide(runAgain)
		}
		s.resume(t.redactor(s.Values.nest()).Text(answer))
		return nil
	})
}

func (s *state) resume(answer string) {
	if s.Task.Status == task.Failed {
		s.resetHopLimits()
		for _, st := range s.Queue {
			if st.Failure != "" {
				st.Failure = ""
				st.Failures = 0
				st.InnerChoice = runAgain
			}
		}
	}
	if s.Task.Status == task.Waiting || answer != "" {
		s.stopWaiting(answer)
	}
	s.setStatus(task.Running, "")
}

// stopWaiting lets the roles that asked a question run again.
func (s *state) stopWaiting(answer string) {
	for _, st := range s.Queue {
		if st.Asked != "" {
			s.reopen(st, answer)
		}
	}
	s.setStatus(task.Running, "")
	s.resetHopLimits()
}

// reopen makes a step that asked a question ready again, under a new handoff id.
func (s *state) reopen(st *step, answer string) {
	st.Asked = ""
	st.Question = nil
	if answer != "" {
		st.Message["answer"] = answer
	}
	s.assignID(st)
	s.resetHopLimits()
}

// Cancel ends a task for good. A hop that is under way is still recorded, but its reply is not merged.
func (t *Tasks) Cancel(ctx context.Context, id string) (task.Task, error) {
	return t.updateAsOperator(ctx, id, func(s *state) error {
		s.cancel()
		return nil
	})
}

// cancel names the agents at work in the task's reason, since a process that dies now would leave no record of them.
func (s *state) cancel() {
	s.end(task.Cancelled)
	var atWork []string
	for _, st := range s.Queue {
		if st.Running || st.Interrupted {
			atWork = append(atWork, fmt.Sprintf("%s was at work on %s and may have acted", st.Role, st.ID))
		}
	}
	s.Task.Reason = strings.Join(atWork, "; ")
}

// updateAsOperator changes a task that has not been cancelled, and returns it as the operator sees it.
func (t *Tasks) updateAsOperator(ctx context.Context, id string, change func(*state) error) (task.Task, error) {
	s, err := t.update(ctx, id, func(s *state) error {
		if s.Task.Status == task.Cancelled {
			return s.endedError()
		}
		return change(s)
	})
	if err != nil {
		return task.Task{}, err
	}
	return s.view(nil), nil
}

func (s *state) endedError() error {
	return fmt.Errorf("%w: task %s is %s", task.ErrConflict, s.Task.ID, s.Task.Status)
}
