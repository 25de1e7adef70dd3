package relay

import (
	"context"
	"errors"
	"fmt"

	"example.com/baton/harness/relay/internal/store"
	"example.com/baton/internal/value"
)

const maxEpisodes = 10

// versioned is a value together with the version that a write to it must name.
type versioned struct {
	Version int `json:"version"`
	Value   any `json:"value"`
}

// episode is what a finished task leaves for later ones to find.
type episode struct {
	TaskID  string `json:"task_id"`
	Goal    string `json:"goal,omitzero"`
	Summary string `json:"summary,omitzero"`
}

// remember adds a task that is done to its workflow's episodes, or brings its episode up to date.
func (s *state) remember() {
	e := episode{TaskID: s.Task.ID, Summary: summary(s.Task.Result)}
	e.Goal, _ = s.Values["goal"].(string)
	s.with = append(s.with, store.Record{
		Space: episodeSpace + s.Task.Workflow, Key: e.TaskID, Version: s.Endings, Body: value.JSON(e), Text: e.Goal + " " + e.Summary,
	})
	s.Endings++
}

func (r *Relay) searchEpisodes(ctx context.Context, c call) (any, error) {
	if c.role != nil && c.role.Memory.Episodic.Text == "" {
		return nil, outside("read", "episodic memory")
	}
	records, err := r.store.Search(ctx, episodeSpace+c.task.Task.Workflow, value.Text(c.Query["q"]), maxEpisodes)
	episodes := make([]episode, len(records))
	for i, record := range records {
		err = errors.Join(err, value.Unmarshal(record.Body, &episodes[i]))
	}
	return episodes, err
}

func (r *Relay) recall(ctx context.Context, c call) (any, error) {
	if c.role != nil && c.role.Memory.LongTerm.Text == "" {
		return nil, outside("read", "long-term memory")
	}
	record, err := r.store.Get(ctx, memorySpace, c.param("key"))
	if err != nil {
		return nil, fmt.Errorf("memory %q: %w", c.param("key"), err)
	}
	v, err := value.ParseJSON(record.Body)
	return versioned{record.Version, v}, err
}

func (r *Relay) memorize(ctx context.Context, c call) (any, error) {
	if c.role != nil && c.role.Memory.LongTerm.Text != "write" {
		return nil, outside("write", "long-term memory")
	}
	var v versioned
	if err := c.decode(&v); err != nil {
		return nil, err
	}
	v.Value = r.redact(v.Value, c.task.Values)
	err := r.store.Put(ctx, store.Record{Space: memorySpace, Key: c.param("key"), Version: v.Version, Body: value.JSON(v.Value)})
	if errors.Is(err, store.ErrStale) {
		err = fmt.Errorf("%w: memory %q is not at version %d; read it again", ErrConflict, c.param("key"), v.Version)
	}
	return versioned{v.Version + 1, v.Value}, err
}
