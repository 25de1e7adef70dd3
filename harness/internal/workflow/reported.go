package workflow

import (
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// reportedAfter returns the values of a step's role that the task's final reply must hold, once it has given a reply.
func (s *state) reportedAfter(st *step, reply any) []string {
	values := s.reportedEarlier(st, reply)
	for _, path := range s.workflow.Roles[st.Role].Reports {
		values = union(values, reportedAt(path, reply))
	}
	return values
}

// reportedEarlier returns what a step's role reported before this reply, and what still counts. A reply that
// reports nothing takes nothing back. Nor does a new id replace an old one, or one result of a called role
// another. Any other new value is a revision, and replaces the one before it.
func (s *state) reportedEarlier(st *step, reply any) []string {
	role := s.workflow.Roles[st.Role]
	values := slices.Clone(s.Reported[st.Role])
	c := s.Checkpoints[st.Role]
	if c == nil {
		return values
	}
	isCalled := st.caller() != "" && role.Transition(project.Caller) != nil
	for _, path := range role.Reports {
		before := reportedAt(path, c.Output)
		switch {
		case len(reportedAt(path, reply)) == 0:
			values = union(values, before)
		case !isCalled && !naming.IsIDField(path.Last()):
			values = slices.DeleteFunc(values, func(v string) bool { return slices.Contains(before, v) })
		}
	}
	return values
}

func reportedAt(path value.Path, reply any) []string {
	return slices.DeleteFunc(value.Literals(path.Items(reply)), func(v string) bool { return v == "" })
}

// holdsReported reports whether a reply holds every value that a final reply must.
func (s *state) holdsReported(reply any) bool {
	for _, values := range s.Reported {
		if slices.ContainsFunc(values, func(v string) bool { return !value.Contains(reply, v) }) {
			return false
		}
	}
	return true
}
