package relay

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/relay/internal/store"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// The spaces of the store. A task's id, or for episodes its workflow, follows a final slash.
const (
	taskSpace     = "tasks"
	memorySpace   = "memory"
	hopSpace      = "hops/"
	artifactSpace = "artifacts/"
	episodeSpace  = "episodes/"
)

// state is a task as it is stored: its fields, and all that the loop needs to carry on.
type state struct {
	Task   Task             `json:"task"`            // less its Fields, which [state.view] fills in
	Inner  bool             `json:"inner,omitzero"`  // it is one hop of another task, which runs it
	Values flat             `json:"values"`          // the fields
	Stamps map[string]stamp `json:"stamps"`          // each field's last write
	Queue  []*step          `json:"queue,omitempty"` // the hops to come
	Issued int              `json:"issued"`          // handoff ids so far

	Checkpoints map[string]*checkpoint `json:"checkpoints"`       // by role
	Changed     []string               `json:"changed,omitempty"` // constraints that the plan does not reflect yet
	Plan        int                    `json:"plan"`              // how often it was replanned
	Endings     int                    `json:"endings"`           // how often it was done
	Owed        map[string][]string    `json:"owed"`              // by role, the values that the final reply must hold
	Spent       int                    `json:"spent"`             // hops since a person last stepped in
	Visited     map[string]int         `json:"visited"`           // the hop among those that had each digest

	workflow *project.Workflow
	with     []store.Record // stored together with the task
}

func newState() *state {
	return &state{
		Values: flat{}, Stamps: map[string]stamp{}, Checkpoints: map[string]*checkpoint{},
		Owed: map[string][]string{}, Visited: map[string]int{},
	}
}

// afresh starts the count of hops, and the watch for circles, again.
func (s *state) afresh() { s.Spent, s.Visited = 0, map[string]int{} }

// step is a hop that has not been recorded yet.
type step struct {
	ID       string          `json:"id"`
	Role     string          `json:"role"`
	From     []string        `json:"from,omitempty"`     // several, at a join
	Message  map[string]any  `json:"message"`            // what the packet holds besides the task's fields
	Upstream []string        `json:"upstream,omitempty"` // the roles whose work led here
	Callers  []string        `json:"callers,omitempty"`  // who awaits a result, innermost last
	Question *trace.Question `json:"question,omitzero"`  // what a role that was called still waits to hear

	Deliveries int             `json:"deliveries,omitzero"`
	Running    bool            `json:"running,omitzero"`
	Asked      string          `json:"asked,omitzero"`    // it waits for an answer to this
	Failure    string          `json:"failure,omitzero"`  // it waits to be resumed
	Refused    []trace.Refusal `json:"refused,omitempty"` // what the task API refused its agent
}

// view returns the task as a role sees it. A nil role is the operator, who sees all.
func (s *state) view(role *project.Role) Task {
	t := s.Task
	t.Fields = s.Values.readBy(role).nest()
	if role != nil {
		t.Reason, t.Result = "", nil
	}
	return t
}

func (s *state) role(name string) (*project.Role, error) {
	if role := s.workflow.Roles[name]; role != nil {
		return role, nil
	}
	return nil, fmt.Errorf("task %s needs the role %q, which the workflow %q no longer has", s.Task.ID, name, s.Task.Workflow)
}

// enqueue adds a step under a new handoff id.
func (s *state) enqueue(st *step) {
	s.renew(st)
	s.Queue = append(s.Queue, st)
}

func (s *state) renew(st *step) {
	s.Issued++
	st.ID, st.Deliveries = fmt.Sprintf("%s.%d", s.Task.ID, s.Issued), 0
}

func (r *Relay) load(ctx context.Context, id string) (*state, error) {
	s, _, err := r.loadWithBody(ctx, id)
	return s, err
}

func (r *Relay) loadWithBody(ctx context.Context, id string) (*state, []byte, error) {
	record, err := r.store.Get(ctx, taskSpace, id)
	if err != nil {
		return nil, nil, fmt.Errorf("task %q: %w", id, err)
	}
	s := newState()
	err = value.Unmarshal(record.Body, s)
	if s.Task.Schema > schemaVersion {
		return nil, nil, fmt.Errorf("task %s has schema version %d, and this Baton knows up to %d; upgrade Baton", id, s.Task.Schema, schemaVersion)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("task %s: %w", id, err)
	}
	if s.workflow = r.host.Project.Workflows[s.Task.Workflow]; s.workflow == nil {
		s.workflow = &project.Workflow{} // the task can still be read and cancelled
	}
	return s, record.Body, nil
}

// save stores the next version of a task, unless another writer got there first.
func (r *Relay) save(ctx context.Context, s *state) error {
	record := store.Record{Space: taskSpace, Key: s.Task.ID, Version: s.Task.Version}
	if !s.Inner {
		record.Tag = string(s.Task.Status)
	}
	s.Task.Version++
	record.Body = value.JSON(s)
	return r.store.Put(ctx, append([]store.Record{record}, s.with...)...)
}

// update applies change to the latest version of a task. It calls change again whenever another
// writer came between, so that no write is ever made on a version that is out of date.
func (r *Relay) update(ctx context.Context, id string, change func(*state) error) (*state, error) {
	for lost := -1; ; {
		s, before, err := r.loadWithBody(ctx, id)
		if err != nil {
			return nil, err
		}
		if s.Task.Version == lost {
			return nil, fmt.Errorf("task %s does not agree with its stored hops and artifacts", id)
		}
		lost = s.Task.Version
		if err := change(s); err != nil {
			return nil, err
		}
		if s.with == nil && bytes.Equal(before, value.JSON(s)) {
			return s, nil
		}
		if err := r.save(ctx, s); !errors.Is(err, store.ErrStale) {
			return s, err
		}
	}
}
