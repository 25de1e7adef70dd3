package workflow

import (
	"context"
	"errors"
	"fmt"

	"example.com/baton/harness/relay/task"
	"example.com/baton/internal/value"
)

const maxEpisodes = 10

// versioned is a value together with the version that a write to it must name.
type versioned struct {
	Version int `json:"version"`
	Value   any `json:"value"`
}

// An episode is what a finished task leaves for later ones to find.
type episode struct {
	TaskID  string `json:"task_id"`
	Goal    string `json:"goal,omitzero"`
	Summary string `json:"summary,omitzero"`
}

// addEpisode adds a task that is done to its workflow's episodes, or brings its episode up to date.
func (s *state) addEpisode() {
	e := episode{TaskID: s.Task.ID, Goal: value.AsString(s.Fields.Values["goal"]), Summary: summary(s.Task.Result)}
	s.attached = append(s.attached, Record{
		Space: episodeSpace + s.Task.Workflow, Key: e.TaskID, Version: s.TimesDone,
		Body: value.JSON(e), Text: e.Goal + " " + e.Summary,
	})
	s.TimesDone++
}

// Remember puts a new key into long-term memory, as the operator of a task.
func (t *Tasks) Remember(ctx context.Context, id, key string, v any) error {
	s, err := t.load(ctx, id)
	if err != nil {
		return err
	}
	_, err = t.remember(ctx, key, versioned{Value: v}, s.Fields.Values)
	return err
}

func (t *Tasks) searchEpisodes(ctx context.Context, workflow, query string) ([]episode, error) {
	records, err := t.Store.Search(ctx, episodeSpace+workflow, query, maxEpisodes)
	if err != nil {
		return nil, err
	}
	return decodeAll[episode](records)
}

func (t *Tasks) recall(ctx context.Context, key string) (versioned, error) {
	record, err := t.Store.Get(ctx, memorySpace, key)
	if err != nil {
		return versioned{}, fmt.Errorf("memory %q: %w", key, err)
	}
	v, err := value.ParseJSON(record.Body)
	return versioned{record.Version, v}, err
}

// remember redacts a value and stores it. held is the fields of the writer's task.
func (t *Tasks) remember(ctx context.Context, key string, v versioned, held fieldMap) (versioned, error) {
	if err := checkKey("memory key", key); err != nil {
		return versioned{}, err
	}
	redacted := t.redact(v.Value, held)
	err := t.Store.Put(ctx, Record{Space: memorySpace, Key: key, Version: v.Version, Body: value.JSON(redacted)})
	if errors.Is(err, ErrStale) {
		err = fmt.Errorf("%w: memory %q is not at version %d; read it again", task.ErrConflict, key, v.Version)
	}
	return versioned{v.Version + 1, redacted}, err
}
