package workflow

import (
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/relay/task"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// patch is the body of updateTask.
type patch struct {
	Version int         `json:"version"`
	Fields  task.Fields `json:"fields"`
}

// answerOperator answers the operator, who may also do all that any role may.
func (c call) answerOperator() (any, error) {
	id := c.param("task_id")
	switch c.op {
	case "startTask":
		var req task.Request
		if err := c.decode(&req); err != nil {
			return nil, err
		}
		return c.tasks.Start(c.ctx, req)
	case "updateTask":
		var p patch
		if err := c.decode(&p); err != nil {
			return nil, err
		}
		return c.tasks.Update(c.ctx, id, p.Version, p.Fields)
	case "listTasks":
		return c.listTasks()
	case "approveTask":
		var d task.Decision
		if err := c.decode(&d); err != nil {
			return nil, err
		}
		return c.tasks.Approve(c.ctx, id, d)
	case "skipRerun":
		return c.tasks.Skip(c.ctx, id)
	case "getHistory":
		return c.tasks.History(c.ctx, id)
	case "pauseTask":
		return c.tasks.Pause(c.ctx, id)
	case "resumeTask":
		answer, _ := value.Loc{"answer"}.In(c.Body).(string)
		return c.tasks.Resume(c.ctx, id, answer)
	case "cancelTask":
		return c.tasks.Cancel(c.ctx, id)
	}
	return c.answerRole()
}

func (c call) listTasks() (any, error) {
	var query struct {
		Status task.Status `json:"status"`
		After  string      `json:"after"`
		Limit  int         `json:"limit"`
	}
	if err := value.Unmarshal(value.JSON(c.Query), &query); err != nil {
		return nil, fmt.Errorf("%w request: %w", task.ErrInvalid, err)
	}
	return c.tasks.List(c.ctx, task.Filter(query))
}

func (c call) answerRole() (any, error) {
	switch c.op {
	case "getTask":
		return c.state.view(c.role), c.state.approvals.checkStillCovers(c.role, "")
	case "updateTask":
		return c.updateAsRole()
	case "getField":
		return c.getField()
	case "getArtifact":
		return c.getArtifact()
	case "recall":
		return c.recall()
	case "remember":
		return c.remember()
	case "searchEpisodes":
		return c.searchEpisodes()
	}
	return nil, outsideRole("call", c.op)
}

func outsideRole(act, what string) error { return refusedError{{Act: act, Field: what}} }

func (c call) updateAsRole() (any, error) {
	var p patch
	if err := c.decode(&p); err != nil {
		return nil, err
	}
	fields, err := c.tasks.redaction().parseFields(p.Fields, c.state.fields.values)
	if err != nil {
		return nil, err
	}
	s, err := c.tasks.repository().update(c.ctx, c.state.task.ID, func(s *state) error {
		if s.task.Status == task.Done || s.task.Status == task.Cancelled {
			return s.endedError()
		}
		if st := s.queue.running(c.role); st != nil {
			// A write that succeeds makes up for an earlier conflict over the same field.
			st.Refused = slices.DeleteFunc(st.Refused, func(earlier trace.Refusal) bool {
				_, isWrittenAgain := fields[earlier.Field]
				return isWrittenAgain && earlier.After != ""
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

func (c call) getField() (any, error) {
	field := c.param("field")
	if err := project.CheckField(value.Name{Text: field}); err != nil {
		return nil, fmt.Errorf("%w request: %w", task.ErrInvalid, err)
	}
	if !c.role.MayRead(field) {
		return nil, outsideRole("read", field)
	}
	if err := c.state.approvals.checkStillCovers(c.role, field); err != nil {
		return nil, err
	}
	v, found := c.state.fields.values[field]
	if !found {
		v, found = c.state.fields.values.nest()[field]
	}
	if !found {
		return nil, fmt.Errorf("%s: %w", field, task.ErrNotFound)
	}
	return versioned{c.state.task.Version, v}, nil
}

func (c call) getArtifact() (any, error) {
	ref := c.param("ref")
	key, _, hasRevision := strings.Cut(ref, "@")
	field := "artifacts." + key
	if !c.role.MayRead(field) {
		return nil, outsideRole("read", field)
	}
	if err := c.state.approvals.checkStillCovers(c.role, field); err != nil {
		return nil, err
	}
	version := c.state.task.Version
	latest, _ := c.state.fields.values[field].(string)
	switch {
	case !hasRevision && latest != "":
		ref = latest
	case ref != latest:
		// A write that is based on an older revision must conflict, so the answer names a version before the latest.
		version = max(c.state.fields.lastWrites[field].Version-1, 1)
	}
	content, err := c.tasks.Artifact(c.ctx, c.state.task.ID, ref)
	return versioned{version, content}, err
}

func (c call) searchEpisodes() (any, error) {
	if c.role != nil && c.role.Memory.Episodic.Text == "" {
		return nil, outsideRole("read", "episodic memory")
	}
	return c.tasks.memory().searchEpisodes(c.ctx, c.state.task.Workflow, value.Text(c.Query["q"]))
}

func (c call) recall() (any, error) {
	if c.role != nil && c.role.Memory.LongTerm.Text == "" {
		return nil, outsideRole("read", "long-term memory")
	}
	return c.tasks.memory().recall(c.ctx, c.param("key"))
}

func (c call) remember() (any, error) {
	if c.role != nil && c.role.Memory.LongTerm.Text != "write" {
		return nil, outsideRole("write", "long-term memory")
	}
	var v versioned
	if err := c.decode(&v); err != nil {
		return nil, err
	}
	return c.tasks.memory().remember(c.ctx, c.param("key"), v, c.state.fields.values)
}
