// Package workflow decides what each hop of a workflow does to its task. Test cases and production share it.
//
// It runs no agent, starts no goroutine and opens no database. Whoever runs a task repeats three steps:
// [Tasks.Begin] returns the hops that are ready, the caller delivers each one's packet, and [Tasks.Finish]
// judges the reply and stores its effects. Only one caller at a time may run a task. Every other method
// is safe at any time, because each write names the version of the task that it is based on.
//
// Every change takes one path: [Tasks.update] reads the task into a [state], the change is made in memory, and the
// next version is stored, or all starts again if another writer came first. The state owns the task's status, its
// route and its plan, and leaves the rest to its parts:
//
//   - [fieldTable] holds the fields, and finds the conflicts between their writers.
//   - [queue] holds the hops that are still to be made, each as a [step].
//   - [approvals] decides which steps a person has allowed.
//   - [stages] holds a checkpoint of what each role last made.
//   - [reports] holds the values that the final reply must repeat.
//   - [hopLimits] counts the hops since a person last stepped in.
//
// To follow one hop, read begin.go and then finish.go. What an operator can do is in control.go, the HTTP API in
// api.go, and a workflow that plays a role of another in inner.go.
package workflow

import (
	"cmp"
	"context"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/harness/relay/task"
	"example.com/baton/internal/value"
)

// Tasks is the tasks of one project in one store.
type Tasks struct {
	Project *project.Project
	Store   Store
	// Secrets knows what is kept out of every task and packet.
	Secrets redact.Secrets
	// NoBackoff makes a failed hop ready for its next attempt at once, as a test case wants.
	NoBackoff bool
}

const defaultPageSize = 100

// List returns a page of tasks, ordered by id. It leaves out the tasks inside other tasks.
func (t *Tasks) List(ctx context.Context, f task.Filter) ([]task.Task, error) {
	statuses := []string{"running", "waiting", "paused", "failed", "done", "cancelled"}
	if f.Status != "" && !slices.Contains(statuses, string(f.Status)) {
		return nil, invalidRequest(value.Name{Text: string(f.Status)}.Unknown("status", statuses))
	}
	records, err := t.Store.Tagged(ctx, TaskSpace, string(f.Status), f.After, cmp.Or(max(f.Limit, 0), defaultPageSize))
	if err != nil {
		return nil, err
	}
	tasks := make([]task.Task, len(records))
	for i, record := range records {
		s, err := decodeState(record, t.Project.Workflows)
		if err != nil {
			return nil, err
		}
		tasks[i] = s.view(nil)
	}
	return tasks, nil
}
