package workflow

import (
	"maps"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// namedRoles returns the roles in a reply's to_agent, which holds one name or a list.
func namedRoles(reply any) (names []string) {
	toAgent := value.Loc{"to_agent"}.In(reply)
	items, isList := toAgent.([]any)
	if !isList {
		items = []any{toAgent}
	}
	for _, item := range items {
		if !value.Blank(item) && !slices.Contains(names, value.Text(item)) {
			names = append(names, value.Text(item))
		}
	}
	return names
}

// route returns the transitions that a reply takes, or nil if the workflow allows no such choice.
// With nobody to go back to, [project.Caller] is the end.
func route(role *project.Role, st *step, named []string) (next []string) {
	// An agent that edits its packet and sends it back leaves its own name in to_agent.
	isEcho := slices.Equal(named, []string{role.Name}) && role.Transition(role.Name) == nil
	if named == nil || isEcho {
		named = defaultRoute(role, st)
	}
	for _, to := range named {
		if to == st.caller() && role.Transition(project.Caller) != nil {
			to = project.Caller
		}
		if role.Transition(to) == nil || len(named) > 1 && !role.FanOut {
			return nil
		}
		if to == project.Caller && st.caller() == "" {
			to = project.End
		}
		next = append(next, to)
	}
	return next
}

// defaultRoute is the choice of a reply that names nobody: the caller, or else the end, or else every next role.
func defaultRoute(role *project.Role, st *step) (all []string) {
	switch {
	case role.Transition(project.Caller) != nil && st.caller() != "":
		return []string{project.Caller}
	case role.Transition(project.End) != nil:
		return []string{project.End}
	}
	for _, transition := range role.Next {
		if transition.To.Text != project.Caller || len(role.Next) == 1 {
			all = append(all, transition.To.Text)
		}
	}
	return all
}

// advance replaces a finished step with those that follow it. A reply that reaches the end is the task's result.
func (s *state) advance(st *step, next []string, reply any) {
	s.Queue.remove(st)
	for _, to := range next {
		if to == project.End {
			s.Task.Result = reply
			continue
		}
		message := map[string]any{"summary": summary(reply)}
		if to == project.Caller {
			message["returned"] = returnedValues(reply)
		}
		s.handOver(st, to, message, st.Question)
	}
}

// ask sends a role's question to its caller, or else makes the step wait for a person.
func (s *state) ask(st *step, role *project.Role, question string) {
	if st.caller() == "" || role.Transition(project.Caller) == nil {
		st.Asked = question
		return
	}
	s.Queue.remove(st)
	message := map[string]any{"summary": question, "question": question}
	s.handOver(st, project.Caller, message, &trace.Question{By: st.Role, Text: question})
}

// handOver queues the step that comes after st, or adds st's branch to the join that awaits it.
func (s *state) handOver(st *step, to string, message map[string]any, question *trace.Question) {
	next := &step{
		Role: to, From: []string{st.Role}, Message: message,
		Upstream: union(st.Upstream, []string{st.Role}), Callers: st.Callers, Question: question,
	}
	switch {
	case to == project.Caller:
		next.Role = st.caller()
		next.Callers = st.Callers[:len(st.Callers)-1]
	case s.workflow.Roles[to].Transition(project.Caller) != nil:
		next.Callers = append(slices.Clone(st.Callers), st.Role)
	}
	if question != nil && question.By == next.Role {
		// The role that asked gets the task back, so its question counts as answered.
		next.Question = nil
	}
	role := s.workflow.Roles[next.Role]
	if role == nil || !role.Join {
		s.Queue.add(next)
		return
	}
	join := s.Queue.find(func(other *step) bool { return other.Role == next.Role && other.Deliveries == 0 })
	if join != nil {
		join.addBranch(next)
		join.QueuedAt = s.Task.Version + 1
		join.ApprovedAt = 0
		return
	}
	branches := s.Stages.keptBranches(role)
	branches[st.Role] = maps.Clone(message)
	next.Message["branches"] = branches
	s.Queue.add(next)
}

// union returns the names of both lists, sorted and without repeats.
func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// summary returns what a reply says in words. A reply in plain text is all summary.
func summary(reply any) string {
	if object, isObject := reply.(map[string]any); isObject {
		reply = object["summary"]
	}
	return value.AsString(reply)
}

// returnedValues returns the part of a reply that goes straight to its caller. The task's fields are left out,
// because the caller may see only those that it reads.
func returnedValues(reply any) map[string]any {
	returned := withoutSections(value.AsObject(reply))
	for _, key := range []string{"summary", "to_agent", "from_agent", "task_id"} {
		delete(returned, key)
	}
	return returned
}
