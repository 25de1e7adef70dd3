package relay

import (
	"maps"
	"slices"
	"strings"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// named returns the roles in a reply's to_agent, which holds one name or a list.
func named(toAgent any) (names []string) {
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
	if named == nil || slices.Equal(named, []string{role.Name}) && role.Transition(role.Name) == nil {
		named = byDefault(role, st)
	}
	for _, to := range named {
		if to == caller(st) && role.Transition(project.Caller) != nil {
			to = project.Caller
		}
		if role.Transition(to) == nil || len(named) > 1 && !role.FanOut {
			return nil
		}
		if to == project.Caller && caller(st) == "" {
			to = project.End
		}
		next = append(next, to)
	}
	return next
}

// byDefault is the choice of a reply that names nobody.
func byDefault(role *project.Role, st *step) (all []string) {
	switch returns := role.Transition(project.Caller) != nil; {
	case returns && caller(st) != "":
		return []string{project.Caller}
	case role.Transition(project.End) != nil:
		return []string{project.End}
	}
	for _, t := range role.Next {
		if t.To.Text != project.Caller || len(role.Next) == 1 {
			all = append(all, t.To.Text)
		}
	}
	return all
}

func caller(st *step) string {
	if len(st.Callers) == 0 {
		return ""
	}
	return st.Callers[len(st.Callers)-1]
}

// advance replaces a finished step with those that follow it.
func (s *state) advance(st *step, next []string, reply any) {
	s.Queue = slices.DeleteFunc(s.Queue, func(other *step) bool { return other == st })
	for _, to := range next {
		message := map[string]any{"summary": summary(reply)}
		switch to {
		case project.End:
			s.Task.Result = reply
		case project.Caller:
			message["returned"] = besidesFields(reply)
			s.follow(st, to, message, st.Question)
		default:
			s.follow(st, to, message, st.Question)
		}
	}
}

// ask sends a role's question to its caller, or else makes the task wait for a person.
func (s *state) ask(st *step, role *project.Role, question string) {
	if caller(st) == "" || role.Transition(project.Caller) == nil {
		st.Asked = question
		return
	}
	s.Queue = slices.DeleteFunc(s.Queue, func(other *step) bool { return other == st })
	s.follow(st, project.Caller, map[string]any{"summary": question, "question": question}, &trace.Question{By: st.Role, Text: question})
}

// follow queues the step that comes after st, or adds st's branch to the join that awaits it.
func (s *state) follow(st *step, to string, message map[string]any, question *trace.Question) {
	next := &step{
		Role: to, From: []string{st.Role}, Message: message,
		Upstream: union(st.Upstream, []string{st.Role}), Callers: st.Callers, Question: question,
	}
	switch {
	case to == project.Caller:
		next.Role, next.Callers = caller(st), st.Callers[:len(st.Callers)-1]
	case s.workflow.Roles[to].Transition(project.Caller) != nil:
		next.Callers = append(slices.Clone(st.Callers), st.Role)
	}
	if question != nil && question.By == next.Role {
		next.Question = nil // the role that asked has the floor again
	}
	if role := s.workflow.Roles[next.Role]; role != nil && role.Join {
		if i := slices.IndexFunc(s.Queue, func(other *step) bool { return other.Role == next.Role && other.Deliveries == 0 }); i >= 0 {
			s.Queue[i].absorb(next)
			return
		}
		branches := s.standing(role)
		branches[st.Role] = maps.Clone(message)
		next.Message["branches"] = branches
	}
	s.enqueue(next)
}

// absorb adds another branch to a join.
func (st *step) absorb(branch *step) {
	st.From, st.Upstream = union(st.From, branch.From), union(st.Upstream, branch.Upstream)
	both := strings.TrimSpace(summary(st.Message) + " " + summary(branch.Message))
	st.Message = value.Set(st.Message, value.Loc{"branches", branch.From[0]}, branch.Message).(map[string]any)
	st.Message["summary"] = both
	if branch.Question != nil {
		st.Question, st.Message["question"] = branch.Question, branch.Question.Text
	}
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// summary returns what a reply says in words. A reply in plain text is all summary.
func summary(reply any) string {
	if object, ok := reply.(map[string]any); ok {
		reply = object["summary"]
	}
	text, _ := reply.(string)
	return text
}

// besidesFields returns the part of a reply that the task does not hold. The rest reaches a caller
// only through its own input filter.
func besidesFields(reply any) map[string]any {
	rest := map[string]any{}
	object, _ := reply.(map[string]any)
	for key, v := range object {
		if project.ShapeOf(key) == 0 && !slices.Contains([]string{"summary", "to_agent", "from_agent", "task_id"}, key) {
			rest[key] = v
		}
	}
	return rest
}
