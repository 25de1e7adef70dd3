package workflow

import (
	"cmp"
	"maps"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/relay/task"
	"example.com/baton/internal/value"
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

// stages remembers what each stage of a task last made and under which plan, so that a new plan repeats only the
// work that it must.
type stages struct {
	Checkpoints map[string]*checkpoint `json:"checkpoints"`
	// ChangedConstraints lists the constraints that have changed since the last round began.
	ChangedConstraints []string `json:"changed,omitempty"`
	// Plan counts how often changed constraints have sent the task back to an earlier stage.
	Plan int `json:"plan"`

	workflow *project.Workflow
	fields   *fieldTable
}

// saveCheckpoint notes a hop whose reply has just been merged.
func (sg *stages) saveCheckpoint(st *step, a *Attempt, hop task.Hop) {
	c := sg.Checkpoints[st.Role]
	if c == nil {
		c = &checkpoint{Plan: -1}
		sg.Checkpoints[st.Role] = c
	}
	if c.Plan != sg.Plan {
		c.enter(st, sg.Plan)
	}
	c.Runs++
	c.RunsInPlan++
	c.Version = a.base
	c.Output = hop.Reply

	replied, _ := flatten(value.AsObject(hop.Reply))
	c.Wrote = project.Names(replied)
	c.Given = maps.Clone(a.given)
	for field, v := range sg.fields.Values {
		if last := sg.fields.LastWrites[field]; last.By != st.Role || last.Version <= a.base {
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

// runs counts the hops that a role has finished in all plans.
func (sg *stages) runs(role string) int {
	if c := sg.Checkpoints[role]; c != nil {
		return c.Runs
	}
	return 0
}

// startPlan gives up the current plan at a version of the task.
func (sg *stages) startPlan(version int) {
	for _, c := range sg.Checkpoints {
		c.ReplannedAt = cmp.Or(c.ReplannedAt, version)
	}
	sg.Plan++
}

// keepCheckpoint carries the checkpoint of a step's role over into the current plan, and returns the reply in it.
func (sg *stages) keepCheckpoint(st *step) (reply any) {
	c := sg.Checkpoints[st.Role]
	if c.Plan != sg.Plan {
		c.enter(st, sg.Plan)
		c.RunsInPlan = 1
	}
	return c.Output
}

// wouldRepeatAction reports whether a step would run a once role that acted under an earlier plan, and no person
// has asked for that.
func (sg *stages) wouldRepeatAction(st *step) bool {
	c := sg.Checkpoints[st.Role]
	return c != nil && (c.Replanned || c.Plan != sg.Plan) && sg.workflow.Roles[st.Role].ActsOnce() &&
		st.Choice != runAgain && st.Deliveries == 0
}

// isOutdated reports whether the operator or a newer plan has changed a field that a stage read or wrote.
// What later stages of the same plan wrote does not count, since it followed from the stage's own work.
func (sg *stages) isOutdated(c *checkpoint, role *project.Role) bool {
	for field, last := range sg.fields.LastWrites {
		isNews := last.Version > c.Version && (last.By == project.Operator || last.Version > c.ReplannedAt)
		if !isNews || project.SectionOf(field) == "approvals" {
			continue
		}
		isAsGiven := isCompared(field) && value.Equal(c.Given[field], sg.fields.Values[field])
		if role.MayRead(field) && !isAsGiven || isCompared(field) && slices.Contains(c.Wrote, field) {
			return true
		}
	}
	return false
}

// rerunNotice returns what a stage is told under a new plan: what it has already done and, in its first packet,
// its earlier reply and the fields that have changed since.
func (sg *stages) rerunNotice(role *project.Role, given fieldMap) map[string]any {
	c := sg.Checkpoints[role.Name]
	if c == nil || c.Plan == sg.Plan && !c.Replanned {
		return nil
	}
	notice := map[string]any{}
	if c.Actions != nil {
		notice["already_done"] = c.Actions
	}
	if c.Plan == sg.Plan {
		return notice
	}
	changed := map[string]any{}
	for _, field := range union(project.Names(c.Given), project.Names(given)) {
		if isCompared(field) && !value.Equal(c.Given[field], given[field]) {
			changed[field] = map[string]any{"from": c.Given[field], "to": given[field]}
		}
	}
	notice["previous"] = c.Output
	notice["changed"] = changed
	return notice
}

// keptBranches returns the branches into a join that an earlier plan finished, and that this one has not run.
func (sg *stages) keptBranches(join *project.Role) map[string]any {
	branches := map[string]any{}
	for name, c := range sg.Checkpoints {
		role := sg.workflow.Roles[name]
		if c.Plan != sg.Plan && role != nil && slices.Contains(route(role, &c.Entry, namedRoles(c.Output)), join.Name) {
			branches[name] = map[string]any{"summary": summary(c.Output)}
		}
	}
	return branches
}
