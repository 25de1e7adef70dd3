package workflow

import (
	"maps"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/relay/task"
)

// A checkpoint is what a stage last made, and from what. A stage is a role that has finished a hop.
type checkpoint struct {
	// Entry is the stage's first step in the latest plan that reached it, and Plan is that plan.
	Entry step `json:"entry"`
	Plan  int  `json:"plan"`
	// Replanned says that more than one plan has reached the stage.
	Replanned bool `json:"replanned,omitzero"`
	// Runs counts the stage's finished hops in all plans, and RunsInPlan those in Plan.
	Runs       int `json:"runs"`
	RunsInPlan int `json:"runs_in_plan,omitzero"`
	// Version is that of the task which the stage's last packet showed. ReplannedAt is the version at which
	// Plan was given up, or 0.
	Version     int `json:"version,omitzero"`
	ReplannedAt int `json:"replanned_at,omitzero"`

	// Given holds the fields that the stage read, as it left them. Wrote lists those that it set.
	Given  fieldMap `json:"given"`
	Wrote  []string `json:"wrote,omitempty"`
	Output any      `json:"output"`
	// Actions has an entry for each hop in which the stage acted.
	Actions []any `json:"actions,omitempty"`
}

// saveCheckpoint notes a hop whose reply has just been merged.
func (s *state) saveCheckpoint(st *step, a *Attempt, hop task.Hop) {
	s.Reported[st.Role] = s.reportedAfter(st, hop.Reply)
	c := s.Checkpoints[st.Role]
	if c == nil {
		c = &checkpoint{Plan: -1}
		s.Checkpoints[st.Role] = c
	}
	if c.Plan != s.Plan {
		c.enter(st, s.Plan)
	}
	c.Runs++
	c.RunsInPlan++
	c.Version = a.base
	c.Output = hop.Reply

	object, _ := hop.Reply.(map[string]any)
	replied, _ := flatten(object)
	c.Wrote = project.Names(replied)
	c.Given = maps.Clone(a.given)
	for field, v := range s.Values {
		if last := s.LastWrites[field]; last.By != st.Role || last.Version <= a.base {
			continue
		}
		c.Wrote = union(c.Wrote, []string{field})
		if a.Role.MayRead(field) {
			c.Given[field] = v
		}
	}
	maps.DeleteFunc(c.Given, func(field string, _ any) bool { return !isCompared(field) })

	actions := newItems(a.given["actions_taken"], replied["actions_taken"])
	if actions != nil || a.Role.ActsOnce() {
		c.Actions = append(c.Actions, map[string]any{
			"handoff_id": hop.HandoffID, "summary": summary(hop.Reply), "actions_taken": append([]any{}, actions...),
		})
	}
}

// enter notes the step at which a plan first reaches the stage.
func (c *checkpoint) enter(st *step, plan int) {
	c.Entry = step{Role: st.Role, From: st.From, Message: st.Message, Upstream: st.Upstream, Callers: st.Callers}
	c.Plan = plan
	c.Replanned = c.Runs > 0
	c.RunsInPlan = 0
	c.ReplannedAt = 0
}

// isCompared reports whether a checkpoint keeps a field, so that a rerun can be told how it has changed.
func isCompared(field string) bool {
	return project.ShapeOf(field) != project.Growing && project.SectionOf(field) != "working"
}
