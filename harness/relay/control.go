package relay

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/relay/internal/store"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// Request describes a new task.
type Request struct {
	Workflow string         `json:"workflow"`
	ID       string         `json:"task_id"` // default: a random one
	Input    map[string]any `json:"input"`   // added to the first role's packet, and to no other
	Fields   Fields         `json:"fields"`
}

// Start stores a new task, for [Relay.Run] or [Relay.Work] to run. If the id is taken by a task of
// the same workflow, it returns that one, so a request may be repeated.
func (r *Relay) Start(ctx context.Context, req Request) (Task, error) {
	req.ID = cmp.Or(req.ID, "task_"+strings.ToLower(rand.Text()))
	if !keyPattern().MatchString(req.ID) {
		return Task{}, fmt.Errorf("%w task id %q: use up to 200 letters, digits, _, . and -", ErrInvalid, req.ID)
	}
	defer r.stir()
	return r.start(ctx, req, false)
}

func (r *Relay) start(ctx context.Context, req Request, inner bool) (Task, error) {
	w, err := r.host.Project.Workflow(value.Name{Text: req.Workflow})
	if err != nil {
		return Task{}, fmt.Errorf("%w request: %w", ErrInvalid, err)
	}
	input, err := value.From(req.Input)
	if err != nil {
		return Task{}, fmt.Errorf("%w input: %w", ErrInvalid, err)
	}
	fields, err := r.admit(req.Fields, nil)
	if err != nil {
		return Task{}, err
	}
	s := newState()
	s.Task, s.Inner, s.workflow = Task{Schema: schemaVersion, ID: req.ID, Workflow: w.Name, Status: Running}, inner, w
	if _, err := s.write(write{fields: fields}); err != nil {
		return Task{}, err
	}
	message := map[string]any{}
	if object, ok := r.redact(input, fields).(map[string]any); ok {
		message = object
	}
	s.enqueue(&step{Role: w.Start.Text, Message: message})
	if err := r.save(ctx, s); !errors.Is(err, store.ErrStale) {
		return s.view(nil), err
	}
	t, err := r.Task(ctx, req.ID)
	if err == nil && t.Workflow != w.Name {
		return Task{}, fmt.Errorf("%w: task %s belongs to the workflow %q", ErrConflict, t.ID, t.Workflow)
	}
	return t, err
}

// admit turns a caller's fields into checked and redacted values.
func (r *Relay) admit(given Fields, held flat) (flat, error) {
	v, err := value.From(given)
	if err != nil {
		return nil, fmt.Errorf("%w fields: %w", ErrInvalid, err)
	}
	object, _ := r.redact(v, held).(map[string]any)
	fields, problems := flatten(object)
	for _, section := range project.Names(object) {
		if project.ShapeOf(section) == 0 {
			problems = append(problems, value.Name{Text: section}.Unknown("task field", project.Sections).Error())
		}
	}
	if problems != nil {
		return nil, fmt.Errorf("%w fields: %s", ErrInvalid, strings.Join(problems, "; "))
	}
	return fields, nil
}

// refusal is the error of a read or write that was outside the role, or came too late.
type refusal []trace.Refusal

func (r refusal) Error() string {
	var reasons []string
	for _, refused := range r {
		reasons = append(reasons, refused.String())
	}
	return strings.Join(reasons, "; ")
}

func (r refusal) Unwrap() error {
	if slices.ContainsFunc(r, func(refused trace.Refusal) bool { return refused.After == "" }) {
		return errForbidden
	}
	return ErrConflict
}

// write makes all of a write or none of it.
func (s *state) write(w write) (changed []string, err error) {
	if w.base > s.Task.Version {
		return nil, fmt.Errorf("%w version %d: the task is at %d", ErrInvalid, w.base, s.Task.Version)
	}
	if refused := s.refusals(w); refused != nil {
		return nil, refusal(refused)
	}
	if problems := s.misfits(w); problems != nil {
		return nil, fmt.Errorf("%w fields: %s", ErrInvalid, strings.Join(problems, "; "))
	}
	return s.apply(w), nil
}

// Update changes a task's fields as its operator. version is that of the task which the caller
// read; if one of these fields has changed since, nothing is written and the error is [ErrConflict].
//
// A waiting task carries on. A changed constraint reruns the stages that were given it and those
// after them, even in a task that is done.
func (r *Relay) Update(ctx context.Context, id string, version int, fields Fields) (Task, error) {
	return r.steer(ctx, id, func(s *state) error {
		admitted, err := r.admit(fields, s.Values)
		if err != nil {
			return err
		}
		return s.amend(write{base: version, fields: admitted})
	})
}

func (s *state) amend(w write) error {
	changed, err := s.write(w)
	for _, field := range changed {
		if project.SectionOf(field) == "constraints" {
			s.Changed = append(s.Changed, field)
		}
	}
	if changed != nil && s.Task.Status == Waiting {
		s.wake("")
	}
	if s.Changed != nil && s.Task.Status == Done {
		s.Task.Status = Running
	}
	return err
}

// Pause lets the hops that are under way finish, and starts no more until [Relay.Resume].
func (r *Relay) Pause(ctx context.Context, id string) (Task, error) {
	return r.steer(ctx, id, func(s *state) error {
		if s.Task.Status == Done {
			return s.over()
		}
		s.Task.Status = Paused
		return nil
	})
}

// Resume lets a paused, waiting or failed task run again. A role that asked a question is given
// answer. A hop that failed is tried again under the same handoff_id. Resuming grants no approval.
func (r *Relay) Resume(ctx context.Context, id, answer string) (Task, error) {
	return r.steer(ctx, id, func(s *state) error {
		if s.Task.Status == Done {
			return s.over()
		}
		s.resume(r.hider(s.Values.nest()).Text(answer))
		return nil
	})
}

func (s *state) resume(answer string) {
	switch {
	case s.Task.Status == Failed:
		s.afresh()
		for _, st := range s.Queue {
			st.Failure = ""
		}
	case s.Task.Status == Waiting || answer != "":
		s.wake(answer)
	}
	s.Task.Status, s.Task.Reason = Running, ""
}

// wake lets the roles that asked a question run again.
func (s *state) wake(answer string) {
	for _, st := range s.Queue {
		if st.Asked == "" {
			continue
		}
		st.Asked, st.Question = "", nil
		if answer != "" {
			st.Message["answer"] = answer
		}
		s.renew(st)
	}
	s.Task.Status, s.Task.Reason = Running, ""
	s.afresh()
}

// Cancel ends a task for good. A hop that is under way finishes and is recorded, but not merged.
func (r *Relay) Cancel(ctx context.Context, id string) (Task, error) {
	return r.steer(ctx, id, func(s *state) error {
		s.end(Cancelled)
		return nil
	})
}

// steer changes a task for its operator.
func (r *Relay) steer(ctx context.Context, id string, change func(*state) error) (Task, error) {
	defer r.stir()
	s, err := r.update(ctx, id, func(s *state) error {
		if s.Task.Status == Cancelled {
			return s.over()
		}
		return change(s)
	})
	if err != nil {
		return Task{}, err
	}
	return s.view(nil), nil
}

func (s *state) over() error {
	return fmt.Errorf("%w: task %s is %s", ErrConflict, s.Task.ID, s.Task.Status)
}
