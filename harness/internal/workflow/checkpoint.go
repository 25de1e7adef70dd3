package workflow

import (
	"maps"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/relay/task"
	"example.com/baton/internal/value"
)

// A checkpoint is what a stage last made, and from what. A stage is a role that has finished a hop.
type checkpoint struct {
	// Entry is the stage's first step in the latest plan that reached it, and Plan is that plan.
	Entry step `json:"entry"`
	Plan  int  `json:"plan"`
	// Runs counts the stage's finished hops in all plans.
	Runs int `json:"runs"`
	// Given holds the fields that the stage read, as it left them.
	Given  fieldMap `json:"given"`
	Output any      `json:"output"`
}

// saveCheckpoint notes a hop whose reply has just been merged.
func (s *state) saveCheckpoint(st *step, a *Attempt, hop task.Hop) {
	c := s.Checkpoints[st.Role]
	if c == nil {
		c = &checkpoint{Plan: -1}
		s.Checkpoints[st.Role] = c
	}
	if c.Plan != s.Plan {
		c.enter(st, s.Plan)
	}
	c.Runs++
	c.Output = hop.Reply
	c.Given = maps.Clone(a.given)
	for field, v := range s.Values.readBy(a.Role) {
		if last := s.LastWrites[field]; last.By == st.Role && last.Version > a.base {
			c.Given[field] = v
		}
	}
	maps.DeleteFunc(c.Given, func(field string, _ any) bool { return !isCompared(field) })
	s.Reported[st.Role] = reportedValues(a.Role, hop.Reply)
}

// enter notes the step at which a plan first reaches the stage.
func (c *checkpoint) enter(st *step, plan int) {
	c.Entry = step{Role: st.Role, From: st.From, Message: st.Message, Upstream: st.Upstream, Callers: st.Callers}
	c.Plan = plan
}

// isCompared reports whether a checkpoint keeps a field, so that a rerun can be told how it has changed.
func isCompared(field string) bool {
	return project.ShapeOf(field) != project.Growing && project.SectionOf(field) != "working"
}

// rerunNotice returns what a stage is told when a new plan reaches it: its earlier reply, and what has changed.
func (s *state) rerunNotice(role *project.Role, given fieldMap) map[string]any {
	c := s.Checkpoints[role.Name]
	if c == nil || c.Plan == s.Plan {
		return nil
	}
	changed := map[string]any{}
	for _, field := range union(project.Names(c.Given), project.Names(given)) {
		if isCompared(field) && !value.Equal(c.Given[field], given[field]) {
			changed[field] = map[string]any{"from": c.Given[field], "to": given[field]}
		}
	}
	return map[string]any{"previous": c.Output, "changed": changed}
}
