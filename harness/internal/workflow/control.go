package workflow

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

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
		return nil, invalidRequest(err)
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
	s.Task = task.Task{Schema: schemaVersion, ID: req.ID, Workflow: w.Name, Status: task.Running}
	s.connect(w)
	if _, err := s.write(write{fields: fields}); err != nil {
		return nil, err
	}
	message, isObject := t.redact(input, fields).(map[string]any)
	if !isObject {
		message = map[string]any{}
	}
	s.Queue.add(&step{Role: w.Start.Text, Message: message})
	return s, nil
}

// Update changes a task's fields as its operator. version is that of the task which the caller read.
func (t *Tasks) Update(ctx context.Context, id string, version int, fields task.Fields) (task.Task, error) {
	return t.updateAsOperator(ctx, id, func(s *state) error {
		parsed, err := t.parseFields(fields, s.Fields.Values)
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
	s.noteChanges(changed)
	if changed != nil && s.Task.Status == task.Waiting {
		s.stopWaiting("")
	}
	if s.needsReplan() && s.Task.Status == task.Done {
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
		hasQuestion := s.Queue.find(func(st *step) bool { return st.Asked != "" }) != nil
		if answer != "" && !hasQuestion {
			return fmt.Errorf("%w: task %s has no question to answer", task.ErrConflict, s.Task.ID)
		}
		if answer == "" && s.Task.Status == task.Waiting {
			s.decide(runAgain)
		}
		s.resume(t.Secrets.Redactor(s.Fields.Values.nest()).Text(answer))
		return nil
	})
}

func (s *state) resume(answer string) {
	if s.Task.Status == task.Failed {
		s.Limits.reset()
		for _, st := range s.Queue.Steps {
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
	for _, st := range s.Queue.Steps {
		if st.Asked != "" {
			s.reopen(st, answer)
		}
	}
	s.setStatus(task.Running, "")
	s.Limits.reset()
}

// reopen makes a step that asked a question ready again, under a new handoff id.
func (s *state) reopen(st *step, answer string) {
	st.Asked = ""
	st.Question = nil
	if answer != "" {
		st.Message["answer"] = answer
	}
	s.Queue.assignID(st)
	s.Limits.reset()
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
	for _, st := range s.Queue.Steps {
		if st.Running || st.Interrupted {
			atWork = append(atWork, fmt.Sprintf("%s was at work on %s and may have acted", st.Role, st.ID))
		}
	}
	s.Task.Reason = strings.Join(atWork, "; ")
}

// Approve grants or denies an approval in a person's name.
func (t *Tasks) Approve(ctx context.Context, id string, d task.Decision) (task.Task, error) {
	return t.updateAsOperator(ctx, id, func(s *state) error {
		if known := s.workflow.Approvals(); !slices.Contains(known, d.Approval) {
			return invalidRequest(value.Name{Text: d.Approval}.Unknown("approval", known))
		}
		if s.Task.Status == task.Done {
			return s.endedError()
		}
		fields := fieldMap{approvalPrefix + d.Approval: !d.Deny}
		return s.writeAsOperator(write{base: cmp.Or(d.Version, s.Task.Version), fields: fields, person: d.By})
	})
}

// Skip lets a task that waits to run a once role again go on with that role's earlier reply instead.
func (t *Tasks) Skip(ctx context.Context, id string) (task.Task, error) {
	return t.updateAsOperator(ctx, id, func(s *state) error {
		if s.Task.Status != task.Waiting || !s.decide(skipRerun) {
			return fmt.Errorf("%w: task %s does not wait to run a role again", task.ErrConflict, s.Task.ID)
		}
		s.setStatus(task.Running, "")
		return nil
	})
}
