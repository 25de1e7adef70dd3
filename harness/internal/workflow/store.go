package workflow

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/relay/task"
	"example.com/baton/internal/value"
)

// Store keeps versioned records. It must be safe for many goroutines.
type Store interface {
	// Get returns one record, or [task.ErrNotFound].
	Get(ctx context.Context, space, key string) (Record, error)
	// List returns the records of a space, ordered by key.
	List(ctx context.Context, space string) ([]Record, error)
	// Tagged returns the first records of a space, by key, that come after a key and have a tag. The empty tag
	// stands for any.
	Tagged(ctx context.Context, space, tag, after string, limit int) ([]Record, error)
	// Put writes all the records or none. If one of them is no longer at its Version, the error is [ErrStale].
	Put(ctx context.Context, records ...Record) error
	// Search returns the records of a space whose Text holds any word of the query, best first.
	Search(ctx context.Context, space, query string, limit int) ([]Record, error)
}

// ErrStale says that another writer changed a record first.
var ErrStale = errors.New("the record changed after it was read")

// Record is one stored value.
type Record struct {
	Space, Key string
	// Version counts the writes so far. In a record to be written it is the version that the writer
	// saw, or 0 for a new record.
	Version int
	Body    []byte
	// Tag is the status of a task. It is empty for a task inside another, and for every other record.
	Tag string
	// Text, unless it is empty, replaces the words by which a search finds the record. It is not read back.
	Text string
	// NeedsRun says that this write gives a task a hop to make, so that the store must queue a run of it.
	NeedsRun bool
}

// TaskSpace is the space of the store that holds each task under its id.
const TaskSpace = "tasks"

// The other spaces. A final slash is followed by a task's id, or for episodes by a workflow's name.
const (
	memorySpace   = "memory"
	hopSpace      = "hops/"
	artifactSpace = "artifacts/"
	episodeSpace  = "episodes/"
)

func decodeAll[T any](records []Record) ([]T, error) {
	values := make([]T, len(records))
	for i, record := range records {
		if err := value.Unmarshal(record.Body, &values[i]); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (t *Tasks) load(ctx context.Context, id string) (*state, error) {
	record, err := t.Store.Get(ctx, TaskSpace, id)
	if err != nil {
		return nil, fmt.Errorf("task %q: %w", id, err)
	}
	return t.decode(record)
}

func (t *Tasks) decode(record Record) (*state, error) {
	s := newState()
	err := value.Unmarshal(record.Body, s)
	// A newer version is the likely cause of an error in decoding, so it is reported first.
	if s.Task.Schema > schemaVersion {
		return nil, fmt.Errorf("task %s has schema version %d, and this Baton knows up to %d; upgrade Baton",
			record.Key, s.Task.Schema, schemaVersion)
	}
	if err != nil {
		return nil, fmt.Errorf("task %s: %w", record.Key, err)
	}
	s.stored = record
	s.workflow = t.Project.Workflows[s.Task.Workflow]
	if s.workflow == nil {
		// A task whose workflow is gone can still be read and cancelled.
		s.workflow = &project.Workflow{}
	}
	s.upgradeApprovals()
	return s, nil
}

// save stores the next version of a task, unless another writer got there first.
func (t *Tasks) save(ctx context.Context, s *state) error {
	record := Record{Space: TaskSpace, Key: s.Task.ID, Version: s.Task.Version}
	if !s.Inner {
		record.Tag = string(s.Task.Status)
		record.NeedsRun = s.Task.Status == task.Running && s.stored.Tag != record.Tag
	}
	s.Task.Version++
	record.Body = value.JSON(s)
	return t.Store.Put(ctx, append([]Record{record}, s.attached...)...)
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
		if s.attached == nil && bytes.Equal(s.stored.Body, value.JSON(s)) {
			return s, nil
		}
		err = t.save(ctx, s)
		if !errors.Is(err, ErrStale) {
			return s, err
		}
	}
}

// isAboutRequest reports whether an error is the fault of a request, and not of the store.
func isAboutRequest(err error) bool {
	return errors.Is(err, task.ErrInvalid) || errors.Is(err, task.ErrConflict)
}
