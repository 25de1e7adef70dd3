package relay

import (
	"context"
)

// Start stores a new task, for [Relay.Run] or [Relay.Work] to run. If the id is taken by a task of
// the same workflow, it returns that one, so a request may be repeated.
func (r *Relay) Start(ctx context.Context, req Request) (Task, error) {
	return r.tasks.Start(ctx, req)
}

// Task returns a task as it stands.
func (r *Relay) Task(ctx context.Context, id string) (Task, error) {
	return r.tasks.Task(ctx, id)
}

// List returns a page of tasks, ordered by id. An empty page is the last.
func (r *Relay) List(ctx context.Context, f Filter) ([]Task, error) {
	return r.tasks.List(ctx, f)
}

// History returns a task's hops, oldest first.
func (r *Relay) History(ctx context.Context, id string) ([]Hop, error) {
	return r.tasks.History(ctx, id)
}

// Artifact returns the content behind a reference, such as "draft@2".
func (r *Relay) Artifact(ctx context.Context, id, ref string) (any, error) {
	return r.tasks.Artifact(ctx, id, ref)
}

// Update changes a task's fields as its operator. version is that of the task which the caller
// read; if one of these fields has changed since, nothing is written and the error is [ErrConflict].
//
// A waiting task carries on. A changed constraint reruns the stages that were given it, and then each later
// stage whose input changes, even in a task that is done. A role that is marked once waits for a person first.
func (r *Relay) Update(ctx context.Context, id string, version int, fields Fields) (Task, error) {
	return r.tasks.Update(ctx, id, version, fields)
}

// Approve grants or denies an approval, and adds who did so and when to the task's history. An approval covers
// the handoff that waits for it, or else the next one that needs it. A later handoff needs another.
func (r *Relay) Approve(ctx context.Context, id string, d Decision) (Task, error) {
	return r.tasks.Approve(ctx, id, d)
}

// Pause lets the hops that are under way finish, and starts no more until [Relay.Resume].
func (r *Relay) Pause(ctx context.Context, id string) (Task, error) {
	return r.tasks.Pause(ctx, id)
}

// Resume lets a paused, waiting or failed task run again. A role that asked a question is given
// answer. Without an answer, a once role for which the task waits runs again. A hop that failed is tried
// again under the same handoff_id. Resuming grants no approval.
func (r *Relay) Resume(ctx context.Context, id, answer string) (Task, error) {
	return r.tasks.Resume(ctx, id, answer)
}

// Skip lets a task that waits to run a once role again go on with that role's earlier reply instead.
func (r *Relay) Skip(ctx context.Context, id string) (Task, error) {
	return r.tasks.Skip(ctx, id)
}

// Cancel ends a task for good. An agent that is at work on it is stopped if a relay started its process. Any
// other is left to reply, and its reply is recorded but not merged.
func (r *Relay) Cancel(ctx context.Context, id string) (Task, error) {
	return r.tasks.Cancel(ctx, id)
}
