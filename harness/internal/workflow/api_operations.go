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

// listQuery is the query of listTasks.
type listQuery struct {
	Status task.Status `json:"status"`
	After  string      `json:"after"`
	Limit  int         `json:"limit"`
}

// answerOperator answers the operator, who may also do all that any role may.
func (c call) answerOperator() (any, error) {
	id := c.param("task_id")
	switch c.op {
	case "startTask":
		return decode(c.Body, func(req task.Request) (task.Task, error) { return c.tasks.Start(c.ctx, req) })
	case "updateTask":
		return decode(c.Body, func(p patch) (task.Task, error) {
			return c.tasks.Update(c.ctx, id, p.Version, p.Fields)
		})
	case "listTasks":
		return decode(c.Query, func(q listQuery) ([]task.Task, error) { return c.tasks.List(c.ctx, task.Filter(q)) })
	case "approveTask":
		return decode(c.Body, func(d task.Decision) (task.Task, error) { return c.tasks.Approve(c.ctx, id, d) })
	case "skipRerun":
		return c.tasks.Skip(c.ctx, id)
	case "getHistory":
		return c.tasks.History(c.ctx, id)
	case "pauseTask":
		return c.tasks.Pause(c.ctx, id)
	case "resumeTask":
		return c.tasks.Resume(c.ctx, id, value.AsString(value.Loc{"answer"}.In(c.Body)))
	case "cancelTask":
		return c.tasks.Cancel(c.ctx, id)
	}
	return c.answerRole()
}

func (c call) answerRole() (any, error) {
	switch c.op {
	case "getTask":
		return c.state.view(c.role), c.state.approvals.checkStillCovers(c.role, "")
	case "updateTask":
		return decode(c.Body, c.updateAsRole)
	case "getField":
		return c.getField()
	case "getArtifact":
		return c.getArtifact()
	case "recall":
		return c.recall()
	case "remember":
		return decode(c.Body, c.remember)
	case "searchEpisodes":
		return c.searchEpisodes()
	}
	return nil, outsideRole("call", c.op)
}

func outsideRole(act, what string) error { return refusedError{{Act: act, Field: what}} }

func (c call) updateAsRole(p patch) (any, error) {
	fields, err := c.tasks.parseFields(p.Fields, c.state.Fields.Values)
	if err != nil {
		return nil, err
	}
	s, err := c.tasks.update(c.ctx, c.state.Task.ID, func(s *state) error {
		if s.Task.Status == task.Done || s.Task.Status == task.Cancelled {
			return s.endedError()
		}
		if st := s.Queue.running(c.role); st != nil {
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

// checkRead refuses a field that is outside the role, or that is no longer what a person approved.
func (c call) checkRead(field string) error {
	if !c.role.MayRead(field) {
		return outsideRole("read", field)
	}
	return c.state.approvals.checkStillCovers(c.role, field)
}

func (c call) getField() (any, error) {
	field := c.param("field")
	if err := project.CheckField(value.Name{Text: field}); err != nil {
		return nil, invalidRequest(err)
	}
	if err := c.checkRead(field); err != nil {
		return nil, err
	}
	v, found := c.state.Fields.Values[field]
	if !found {
		v, found = c.state.Fields.Values.nest()[field]
	}
	if !found {
		return nil, fmt.Errorf("%s: %w", field, task.ErrNotFound)
	}
	return versioned{c.state.Task.Version, v}, nil
}

func (c call) getArtifact() (any, error) {
	ref := c.param("ref")
	key, _, hasRevision := strings.Cut(ref, "@")
	field := "artifacts." + key
	if err := c.checkRead(field); err != nil {
		return nil, err
	}
	version := c.state.Task.Version
	latest := value.AsString(c.state.Fields.Values[field])
	switch {
	case !hasRevision && latest != "":
		ref = latest
	case ref != latest:
		// A write that is based on an older revision must conflict, so the answer names a version before the latest.
		version = max(c.state.Fields.LastWrites[field].Version-1, 1)
	}
	content, err := c.tasks.Artifact(c.ctx, c.state.Task.ID, ref)
	return versioned{version, content}, err
}

func (c call) searchEpisodes() (any, error) {
	if c.role != nil && c.role.Memory.Episodic.Text == "" {
		return nil, outsideRole("read", "episodic memory")
	}
	return c.tasks.searchEpisodes(c.ctx, c.state.Task.Workflow, value.Text(c.Query["q"]))
}

func (c call) recall() (any, error) {
	if c.role != nil && c.role.Memory.LongTerm.Text == "" {
		return nil, outsideRole("read", "long-term memory")
	}
	return c.tasks.recall(c.ctx, c.param("key"))
}

func (c call) remember(v versioned) (any, error) {
	if c.role != nil && c.role.Memory.LongTerm.Text != "write" {
		return nil, outsideRole("write", "long-term memory")
	}
	return c.tasks.remember(c.ctx, c.param("key"), v, c.state.Fields.Values)
}
