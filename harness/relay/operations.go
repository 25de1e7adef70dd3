package relay

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// patch is the body of updateTask.
type patch struct {
	Version int    `json:"version"`
	Fields  Fields `json:"fields"`
}

// operate answers the operator, who may do all that any role may.
func (r *Relay) operate(ctx context.Context, op string, c call) (any, error) {
	id := c.param("task_id")
	switch op {
	case "startTask":
		var req Request
		if err := c.decode(&req); err != nil {
			return nil, err
		}
		return r.Start(ctx, req)
	case "updateTask":
		var p patch
		if err := c.decode(&p); err != nil {
			return nil, err
		}
		return r.Update(ctx, id, p.Version, p.Fields)
	case "getHistory":
		return r.History(ctx, id)
	case "pauseTask":
		return r.Pause(ctx, id)
	case "resumeTask":
		answer, _ := value.Loc{"answer"}.In(c.Body).(string)
		return r.Resume(ctx, id, answer)
	case "cancelTask":
		return r.Cancel(ctx, id)
	}
	return r.serveRole(ctx, op, c)
}

func (r *Relay) serveRole(ctx context.Context, op string, c call) (any, error) {
	switch op {
	case "getTask":
		return c.task.view(c.role), nil
	case "updateTask":
		return r.patch(ctx, c)
	case "getField":
		return getField(c)
	case "getArtifact":
		return r.getArtifact(ctx, c)
	case "recall":
		return r.recall(ctx, c)
	case "remember":
		return r.memorize(ctx, c)
	case "searchEpisodes":
		return r.searchEpisodes(ctx, c)
	}
	return nil, outside("call", op)
}

func outside(act, what string) error { return refusal{{Act: act, Field: what}} }

func (r *Relay) patch(ctx context.Context, c call) (any, error) {
	var p patch
	if err := c.decode(&p); err != nil {
		return nil, err
	}
	fields, err := r.admit(p.Fields, c.task.Values)
	if err != nil {
		return nil, err
	}
	s, err := r.update(ctx, c.task.Task.ID, func(s *state) error {
		if s.Task.Status == Done || s.Task.Status == Cancelled {
			return s.over()
		}
		if st := s.underWay(c.role); st != nil { // a conflict is put right by a write that succeeds
			st.Refused = slices.DeleteFunc(st.Refused, func(earlier trace.Refusal) bool {
				_, again := fields[earlier.Field]
				return again && earlier.After != ""
			})
		}
		_, err := s.write(write{role: c.role, base: p.Version, fields: fields})
		return err
	})
	if err != nil {
		return nil, err
	}
	return s.view(c.role), nil
}

func getField(c call) (any, error) {
	field := c.param("field")
	if err := project.CheckField(value.Name{Text: field}); err != nil {
		return nil, fmt.Errorf("%w request: %w", ErrInvalid, err)
	}
	if !c.role.MayRead(field) {
		return nil, outside("read", field)
	}
	v, found := c.task.Values[field]
	if !found {
		v, found = c.task.Values.nest()[field]
	}
	if !found {
		return nil, fmt.Errorf("%s: %w", field, ErrNotFound)
	}
	return versioned{c.task.Task.Version, v}, nil
}

func (r *Relay) getArtifact(ctx context.Context, c call) (any, error) {
	ref := c.param("ref")
	key, _, pinned := strings.Cut(ref, "@")
	if !c.role.MayRead("artifacts." + key) {
		return nil, outside("read", "artifacts."+key)
	}
	version := c.task.Task.Version
	latest, _ := c.task.Values["artifacts."+key].(string)
	switch {
	case !pinned && latest != "":
		ref = latest
	case ref != latest: // a write that is based on an older version must conflict
		version = max(c.task.Stamps["artifacts."+key].Version-1, 1)
	}
	content, err := r.Artifact(ctx, c.task.Task.ID, ref)
	return versioned{version, content}, err
}
