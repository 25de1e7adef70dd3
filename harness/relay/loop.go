package relay

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/relay/internal/store"
)

// Run makes a task's hops until it is done, waits, fails, or is paused or cancelled, and returns it
// as it then stands. A failed task is no error. While another goroutine or process runs the task,
// the error is [ErrBusy].
func (r *Relay) Run(ctx context.Context, id string) (Task, error) {
	return r.run(ctx, id, func() error { return nil })
}

// run is the one loop. Each round makes the hops that are ready; proceed may call a round off.
func (r *Relay) run(ctx context.Context, id string, proceed func() error) (t Task, err error) {
	err = r.store.Lock(ctx, "task/"+id, func(ctx context.Context) error {
		for {
			if err := proceed(); err != nil {
				return err
			}
			var round []*leg
			s, err := r.update(ctx, id, func(s *state) (err error) {
				round, err = s.begin()
				return err
			})
			if err == nil && round == nil {
				t = s.view(nil)
				return nil
			}
			if err == nil {
				err = r.play(ctx, round, proceed)
			}
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if err != nil && !errors.Is(err, heldError{id}) {
				return err
			}
		}
	})
	if errors.Is(err, store.ErrLocked) {
		err = fmt.Errorf("%s: %w", id, ErrBusy)
	}
	return t, err
}

// begin marks the steps that are ready as under way. If there are none, it settles the task's status.
func (s *state) begin() ([]*leg, error) {
	if s.Task.Status != Running {
		return nil, nil
	}
	for _, st := range s.Queue {
		role, err := s.role(st.Role)
		if err != nil {
			return nil, err
		}
		if st.Running && role.Once {
			st.Failure = fmt.Sprintf("%s was interrupted and may have acted; resume the task to deliver %s again", st.Role, st.ID)
		}
		st.Running = false
	}
	if i := slices.IndexFunc(s.Queue, func(st *step) bool { return st.Failure != "" }); i >= 0 {
		s.Task.Status, s.Task.Reason = Failed, s.Queue[i].Failure
		return nil, nil
	}
	s.replan()

	ready, waits := s.ready()
	var round []*leg
	for i, st := range ready {
		st.Running, st.Refused = true, nil
		st.Deliveries++
		round = append(round, s.prepare(st, s.Spent+i+1))
	}
	switch {
	case len(s.Queue) == 0:
		s.end(Done)
		s.remember()
	case round == nil:
		s.Task.Status, s.Task.Reason = Waiting, strings.Join(waits, "; ")
	}
	return round, nil
}

// ready returns the steps that can run now, at most one for each role, and what the others wait for.
func (s *state) ready() (ready []*step, waits []string) {
	for _, st := range s.Queue {
		role := s.workflow.Roles[st.Role]
		switch {
		case st.Asked != "":
			waits = append(waits, st.Role+" asks: "+st.Asked)
		case role.Join && slices.ContainsFunc(s.Queue, func(other *step) bool { return s.before(other, st) }):
		case role.Approval != "" && s.Values["approvals."+role.Approval] != true:
			waits = append(waits, fmt.Sprintf("%s needs approvals.%s to be true", st.Role, role.Approval))
		case !slices.ContainsFunc(ready, func(other *step) bool { return other.Role == st.Role }):
			ready = append(ready, st)
		}
	}
	return ready, waits
}

// before reports whether a join must wait for another step, which may yet arrive at it. Of two
// joins that lead to each other, the older goes first.
func (s *state) before(other, join *step) bool {
	if other == join || !s.workflow.Leads(other.Role, join.Role) {
		return false
	}
	mutual := s.workflow.Roles[other.Role].Join && s.workflow.Leads(join.Role, other.Role)
	return !mutual || slices.Index(s.Queue, other) < slices.Index(s.Queue, join)
}

// play delivers a round's packets side by side, and records the replies in order, so that the
// history does not depend on which agent was quicker.
func (r *Relay) play(ctx context.Context, round []*leg, proceed func() error) error {
	var group sync.WaitGroup
	defer group.Wait()
	var errs []error
	results := make([]func() error, len(round))
	for i, l := range round {
		results[i] = sync.OnceValue(func() error { return r.deliver(ctx, l, proceed) })
		if i > 0 && !r.host.InTurn {
			group.Go(func() { _ = results[i]() }) // its error is collected below
		}
	}
	for i, l := range round {
		err := results[i]()
		if err == nil {
			err = r.record(ctx, l)
		}
		if errs = append(errs, err); err != nil && r.host.InTurn {
			break
		}
	}
	return errors.Join(errs...)
}

// end finishes a task, and its working memory with it.
func (s *state) end(status Status) {
	s.Task.Status, s.Task.Reason = status, ""
	maps.DeleteFunc(s.Values, func(field string, _ any) bool { return project.SectionOf(field) == "working" })
}
