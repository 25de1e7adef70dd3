package workflow

import (
	"context"
	"errors"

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
