// Package workflow decides what each hop of a workflow does to its task. Test cases and production share it.
//
// It runs no agent, starts no goroutine and opens no database. Whoever runs a task repeats three steps:
// [Tasks.Begin] returns the hops that are ready, the caller delivers each one's packet, and [Tasks.Finish]
// judges the reply and stores its effects. Only one caller at a time may run a task. Every other method
// is safe at any time, because each write names the version of the task that it is based on.
package workflow

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/harness/relay/task"
	"example.com/baton/internal/value"
)

// Tasks is the tasks of one project in one store.
type Tasks struct {
	Project *project.Project
	Store   Store
	// Secrets lists values that are kept out of every task and packet, besides those that look like secrets.
	Secrets []string
	// NoBackoff makes a failed hop ready for its next attempt at once, as a test case wants.
	NoBackoff bool
}

const defaultPageSize = 100

// List returns a page of tasks, ordered by id. It leaves out the tasks inside other tasks.
func (t *Tasks) List(ctx context.Context, f task.Filter) ([]task.Task, error) {
	statuses := []string{"running", "waiting", "paused", "failed", "done", "cancelled"}
	if f.Status != "" && !slices.Contains(statuses, string(f.Status)) {
		unknown := value.Name{Text: string(f.Status)}.Unknown("status", statuses)
		return nil, fmt.Errorf("%w request: %w", task.ErrInvalid, unknown)
	}
	records, err := t.Store.Tagged(ctx, TaskSpace, string(f.Status), f.After, cmp.Or(max(f.Limit, 0), defaultPageSize))
	if err != nil {
		return nil, err
	}
	tasks := make([]task.Task, len(records))
	for i, record := range records {
		s, err := t.decode(record)
		if err != nil {
			return nil, err
		}
		tasks[i] = s.view(nil)
	}
	return tasks, nil
}

// Task returns a task as it stands.
func (t *Tasks) Task(ctx context.Context, id string) (task.Task, error) {
	s, err := t.load(ctx, id)
	if err != nil {
		return task.Task{}, err
	}
	return s.view(nil), nil
}

// History returns a task's hops, oldest first.
func (t *Tasks) History(ctx context.Context, id string) ([]task.Hop, error) {
	if _, err := t.load(ctx, id); err != nil {
		return nil, err
	}
	records, err := t.Store.List(ctx, hopSpace+id)
	if err != nil {
		return nil, err
	}
	return decodeAll[task.Hop](records)
}

// Artifact returns the content behind a reference, such as "draft@2".
func (t *Tasks) Artifact(ctx context.Context, id, ref string) (any, error) {
	record, err := t.Store.Get(ctx, artifactSpace+id, ref)
	if err != nil {
		return nil, fmt.Errorf("artifact %q: %w", ref, err)
	}
	return value.ParseJSON(record.Body)
}

// redactor returns what keeps credentials, card numbers and the APIs' private fields out of these values.
func (t *Tasks) redactor(values ...any) *value.Redactor {
	return redact.Secrets{Project: t.Project, Tokens: t.Secrets}.Redactor(values...)
}

// redact hides the secrets in v. The task's fields tell which long numbers are ids, and so no card numbers.
func (t *Tasks) redact(v any, fields fieldMap) any {
	return t.redactor(v, fields.nest()).Value(v)
}
