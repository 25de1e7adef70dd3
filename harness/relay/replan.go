package relay

import (
	"maps"
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/internal/value"
)

// checkpoint is what a stage last made, and from what.
type checkpoint struct {
	Entry  step `json:"entry"` // its first step in the latest plan that reached it
	Plan   int  `json:"plan"`
	Runs   int  `json:"runs"`
	Given  flat `json:"given"` // the fields that it read, as it left them
	Output any  `json:"output"`
}

func (s *state) checkpoint(st *step, l *leg, hop Hop) {
	c := s.Checkpoints[st.Role]
	if c == nil {
		c = &checkpoint{Plan: -1}
		s.Checkpoints[st.Role] = c
	}
	if c.Plan != s.Plan {
		c.Entry = step{Role: st.Role, From: st.From, Message: st.Message, Upstream: st.Upstream, Callers: st.Callers}
	}
	c.Plan, c.Runs, c.Output, c.Given = s.Plan, c.Runs+1, hop.Reply, maps.Clone(l.given)
	for field, v := range s.Values.readBy(l.Role) {
		if last := s.Stamps[field]; last.By == st.Role && last.Version > l.base {
			c.Given[field] = v
		}
	}
	maps.DeleteFunc(c.Given, func(field string, _ any) bool { return !compared(field) })
	s.Owed[st.Role] = reportedValues(l.Role, hop.Reply)
}

// compared reports whether a rerun is told of changes to a field.
func compared(field string) bool {
	return project.ShapeOf(field) != project.Growing && project.SectionOf(field) != "working"
}

// replan goes back to the earliest stages that were given a constraint which has since changed.
// What follows from them runs again as the task moves on; every other stage's work stands.
func (s *state) replan() {
	var stale []string
	for _, name := range project.Names(s.Checkpoints) {
		role := s.workflow.Roles[name]
		if role != nil && slices.ContainsFunc(s.Changed, func(field string) bool {
			return role.MayRead(field) && !value.Equal(s.Checkpoints[name].Given[field], s.Values[field])
		}) {
			stale = append(stale, name)
		}
	}
	if stale != nil {
		s.Plan++
		s.Task.Result = nil
		s.afresh()
		s.rewind(stale)
	}
	s.Changed = nil
}

func (s *state) rewind(stale []string) {
	follows := func(st *step) bool {
		return slices.ContainsFunc(st.Upstream, func(role string) bool { return role != st.Role && slices.Contains(stale, role) })
	}
	outdated := func(st *step) bool { return follows(st) || slices.Contains(stale, st.Role) }
	for _, st := range s.Queue {
		if outdated(st) {
			s.withdraw(st.Role)
		}
	}
	s.Queue = slices.DeleteFunc(s.Queue, outdated)
	for _, name := range project.Names(s.Checkpoints) {
		if entry := s.Checkpoints[name].Entry; outdated(&entry) {
			s.withdraw(name)
		}
	}
	first := slices.DeleteFunc(slices.Clone(stale), func(name string) bool { return follows(&s.Checkpoints[name].Entry) })
	if len(first) == 0 { // after earlier replans, stages in a loop can each follow the other
		first = stale[:1]
	}
	for _, name := range first {
		entry := s.Checkpoints[name].Entry
		s.enqueue(&entry)
	}
}

// withdraw drops what a role owes, and an approval that it was granted before the change.
func (s *state) withdraw(name string) {
	delete(s.Owed, name)
	role := s.workflow.Roles[name]
	if role == nil || role.Approval == "" {
		return
	}
	approval := "approvals." + role.Approval
	if slices.ContainsFunc(s.Changed, func(field string) bool { return s.Stamps[field].Version > s.Stamps[approval].Version }) {
		s.apply(write{fields: flat{approval: nil}})
	}
}

// rerun returns what a stage is told when a new plan reaches it: its earlier output, and what changed.
func (s *state) rerun(role *project.Role, given flat) map[string]any {
	c := s.Checkpoints[role.Name]
	if c == nil || c.Plan == s.Plan {
		return nil
	}
	changed := map[string]any{}
	for _, field := range union(project.Names(c.Given), project.Names(given)) {
		if compared(field) && !value.Equal(c.Given[field], given[field]) {
			changed[field] = map[string]any{"from": c.Given[field], "to": given[field]}
		}
	}
	return map[string]any{"previous": c.Output, "changed": changed}
}

// standing returns the branches into a join that an earlier plan finished, and that this one has not run.
func (s *state) standing(join *project.Role) map[string]any {
	branches := map[string]any{}
	for name, c := range s.Checkpoints {
		role := s.workflow.Roles[name]
		if c.Plan != s.Plan && role != nil && slices.Contains(route(role, &c.Entry, named(value.Loc{"to_agent"}.In(c.Output))), join.Name) {
			branches[name] = map[string]any{"summary": summary(c.Output)}
		}
	}
	return branches
}
