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
	goal, _ := s.Values["goal"].(string)
	e := episode{TaskID: s.Task.ID, Goal: goal, Summary: summary(s.Task.Result)}
	s.attached = append(s.attached, Record{
		Space: episodeSpace + s.Task.Workflow, Key: e.TaskID, Version: s.TimesDone,
		Body: value.JSON(e), Text: e.Goal + " " + e.Summary,
	})
	s.TimesDone++
}

func (c call) searchEpisodes() (any, error) {
	if c.role != nil && c.role.Memory.Episodic.Text == "" {
		return nil, outsideRole("read", "episodic memory")
	}
	space := episodeSpace + c.state.Task.Workflow
	records, err := c.tasks.Store.Search(c.ctx, space, value.Text(c.Query["q"]), maxEpisodes)
	if err != nil {
		return nil, err
	}
	return decodeAll[episode](records)
}

func (c call) recall() (any, error) {
	if c.role != nil && c.role.Memory.LongTerm.Text == "" {
		return nil, outsideRole("read", "long-term memory")
	}
	record, err := c.tasks.Store.Get(c.ctx, memorySpace, c.param("key"))
	if err != nil {
		return nil, fmt.Errorf("memory %q: %w", c.param("key"), err)
	}
	v, err := value.ParseJSON(record.Body)
	return versioned{record.Version, v}, err
}

func (c call) remember() (any, error) {
	if c.role != nil && c.role.Memory.LongTerm.Text != "write" {
		return nil, outsideRole("write", "long-term memory")
	}
	var v versioned
	if err := c.decode(&v); err != nil {
		return nil, err
	}
	return c.tasks.remember(c.ctx, c.state, c.param("key"), v)
}

// Remember puts a new key into long-term memory, as the operator of a task.
func (t *Tasks) Remember(ctx context.Context, id, key string, v any) error {
	s, err := t.load(ctx, id)
	if err != nil {
		return err
	}
	_, err = t.remember(ctx, s, key, versioned{Value: v})
	return err
}

func (t *Tasks) remember(ctx context.Context, s *state, key string, v versioned) (versioned, error) {
	if err := checkKey("memory key", key); err != nil {
		return versioned{}, err
	}
	redacted := t.redact(v.Value, s.Values)
	err := t.Store.Put(ctx, Record{Space: memorySpace, Key: key, Version: v.Version, Body: value.JSON(redacted)})
	if errors.Is(err, ErrStale) {
		err = fmt.Errorf("%w: memory %q is not at version %d; read it again", task.ErrConflict, key, v.Version)
	}
	return versioned{v.Version + 1, redacted}, err
}
