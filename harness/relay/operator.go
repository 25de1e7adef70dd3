package relay

import (
	"context"
	"net/http"
)

// Start stores a new task, for [Relay.Run] or [Relay.Work] to run. If the id is taken by a task of
// the same workflow, it returns that one, so a request may be repeated.
func (r *Relay) Start(ctx context.Context, req Request) (Task, error) {
	defer r.notifyWorkers()
	return r.tasks.Start(ctx, req)
}

// Task returns a task as it stands.
func (r *Relay) Task(ctx context.Context, id string) (Task, error) {
	return r.tasks.Task(ctx, id)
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
// A waiting task carries on. A changed constraint reruns the stages that were given it and those
// after them, even in a task that is done.
func (r *Relay) Update(ctx context.Context, id string, version int, fields Fields) (Task, error) {
	defer r.notifyWorkers()
	return r.tasks.Update(ctx, id, version, fields)
}

// Pause lets the hops that are under way finish, and starts no more until [Relay.Resume].
func (r *Relay) Pause(ctx context.Context, id string) (Task, error) {
	return r.tasks.Pause(ctx, id)
}

// Resume lets a paused, waiting or failed task run again. A role that asked a question is given
// answer. A hop that failed is tried again under the same handoff_id. Resuming grants no approval.
func (r *Relay) Resume(ctx context.Context, id, answer string) (Task, error) {
	defer r.notifyWorkers()
	return r.tasks.Resume(ctx, id, answer)
}

// Cancel ends a task for good. A hop that is under way finishes and is recorded, but not merged.
func (r *Relay) Cancel(ctx context.Context, id string) (Task, error) {
	return r.tasks.Cancel(ctx, id)
}

// ServeHTTP serves the task API that openapi/tasks.yaml describes. It runs no task; [Relay.Work] does.
func (r *Relay) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	defer r.notifyWorkers()
	r.tasks.Serve(w, req, r.tokens.holder(req.Header.Get("Authorization")))
}
