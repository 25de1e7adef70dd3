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

// A repository reads and writes the tasks of a store, with their hops and artifacts.
type repository struct {
	store     Store
	workflows map[string]*project.Workflow
}

func (r repository) load(ctx context.Context, id string) (*state, error) {
	record, err := r.store.Get(ctx, TaskSpace, id)
	if err != nil {
		return nil, fmt.Errorf("task %q: %w", id, err)
	}
	return decodeState(record, r.workflows)
}

// save stores the next version of a task, unless another writer got there first.
func (r repository) save(ctx context.Context, s *state) error {
	record := Record{Space: TaskSpace, Key: s.task.ID, Version: s.task.Version}
	if !s.isInner {
		record.Tag = string(s.task.Status)
		record.NeedsRun = s.task.Status == task.Running && s.stored.Tag != record.Tag
	}
	s.task.Version++
	record.Body = s.encode()
	return r.store.Put(ctx, append([]Record{record}, s.newRecords()...)...)
}

// create stores the first version of a task, or returns the task that has its id already.
func (r repository) create(ctx context.Context, s *state) (task.Task, error) {
	err := r.save(ctx, s)
	if !errors.Is(err, ErrStale) {
		return s.view(nil), err
	}
	existing, err := r.task(ctx, s.task.ID)
	if err == nil && existing.Workflow != s.task.Workflow {
		const format = "%w: task %s belongs to the workflow %q"
		return task.Task{}, fmt.Errorf(format, task.ErrConflict, existing.ID, existing.Workflow)
	}
	return existing, err
}

// update applies change to the latest version of a task. It calls change again whenever another
// writer came between, so that no write is ever made on a version that is out of date.
func (r repository) update(ctx context.Context, id string, change func(*state) error) (*state, error) {
	refusedVersion := -1
	for {
		s, err := r.load(ctx, id)
		if err != nil {
			return nil, err
		}
		if s.task.Version == refusedVersion {
			return nil, fmt.Errorf("task %s does not agree with its stored hops and artifacts", id)
		}
		refusedVersion = s.task.Version
		if err := change(s); err != nil {
			return nil, err
		}
		if len(s.newRecords()) == 0 && bytes.Equal(s.stored.Body, s.encode()) {
			return s, nil
		}
		err = r.save(ctx, s)
		if !errors.Is(err, ErrStale) {
			return s, err
		}
	}
}

// updateAsOperator changes a task that has not been cancelled, and returns it as the operator sees it.
func (r repository) updateAsOperator(ctx context.Context, id string, change func(*state) error) (task.Task, error) {
	s, err := r.update(ctx, id, func(s *state) error {
		if s.task.Status == task.Cancelled {
			return s.endedError()
		}
		return change(s)
	})
	if err != nil {
		return task.Task{}, err
	}
	return s.view(nil), nil
}

// task returns a task as it stands.
func (r repository) task(ctx context.Context, id string) (task.Task, error) {
	s, err := r.load(ctx, id)
	if err != nil {
		return task.Task{}, err
	}
	return s.view(nil), nil
}

// history returns a task's hops, oldest first.
func (r repository) history(ctx context.Context, id string) ([]task.Hop, error) {
	if _, err := r.load(ctx, id); err != nil {
		return nil, err
	}
	records, err := r.store.List(ctx, hopSpace+id)
	if err != nil {
		return nil, err
	}
	return decodeAll[task.Hop](records)
}

// artifact returns the content behind a reference, such as "draft@2".
func (r repository) artifact(ctx context.Context, id, ref string) (any, error) {
	record, err := r.store.Get(ctx, artifactSpace+id, ref)
	if err != nil {
		return nil, fmt.Errorf("artifact %q: %w", ref, err)
	}
	return value.ParseJSON(record.Body)
}

// withArtifactContent returns fields with each artifact's content in place of its reference.
func (r repository) withArtifactContent(ctx context.Context, id string, fields fieldMap) (fieldMap, error) {
	resolved := maps.Clone(fields)
	for field, ref := range fields {
		if project.SectionOf(field) != "artifacts" {
			continue
		}
		content, err := r.artifact(ctx, id, ref.(string))
		if err != nil {
			return nil, err
		}
		resolved[field] = content
	}
	return resolved, nil
}
