package workflow

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/relay/task"
	"example.com/baton/internal/value"
)

func (t *Tasks) load(ctx context.Context, id string) (*state, error) {
	record, err := t.Store.Get(ctx, TaskSpace, id)
	if err != nil {
		return nil, fmt.Errorf("task %q: %w", id, err)
	}
	return decodeState(record, t.Project.Workflows)
}

// save stores the next version of a task, unless another writer got there first.
func (t *Tasks) save(ctx context.Context, s *state) error {
	record := Record{Space: TaskSpace, Key: s.Task.ID, Version: s.Task.Version}
	if !s.IsInner {
		record.Tag = string(s.Task.Status)
		record.NeedsRun = s.Task.Status == task.Running && s.stored.Tag != record.Tag
	}
	s.Task.Version++
	record.Body = value.JSON(s)
	return t.Store.Put(ctx, append([]Record{record}, s.newRecords()...)...)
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

// update applies change to the latest version of a task. It calls change again whenever another
// writer came between, so that no write is ever made on a version that is out of date.
func (t *Tasks) update(ctx context.Context, id string, change func(*state) error) (*state, error) {
	refusedVersion := -1
	for {
		s, err := t.load(ctx, id)
		if err != nil {
			return nil, err
		}
		if s.Task.Version == refusedVersion {
			return nil, fmt.Errorf("task %s does not agree with its stored hops and artifacts", id)
		}
		refusedVersion = s.Task.Version
		if err := change(s); err != nil {
			return nil, err
		}
		if len(s.newRecords()) == 0 && bytes.Equal(s.stored.Body, value.JSON(s)) {
			return s, nil
		}
		err = t.save(ctx, s)
		if !errors.Is(err, ErrStale) {
			return s, err
		}
	}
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

// withArtifactContent returns fields with each artifact's content in place of its reference.
func (t *Tasks) withArtifactContent(ctx context.Context, id string, fields fieldMap) (fieldMap, error) {
	resolved := maps.Clone(fields)
	for field, ref := range fields {
		if project.SectionOf(field) != "artifacts" {
			continue
		}
		content, err := t.Artifact(ctx, id, ref.(string))
		if err != nil {
			return nil, err
		}
		resolved[field] = content
	}
	return resolved, nil
}
