package workflow

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// reports keeps track of the values that a task's final reply must hold.
type reports struct {
	ByRole map[string][]string `json:"owed"`

	workflow *project.Workflow
	stages   *stages
}

// record brings the values of a step's role up to date with its reply. It compares the reply with the role's
// checkpoint, so it must be called before that is replaced.
func (r *reports) record(st *step, reply any) {
	values := r.earlier(st, reply)
	for _, path := range r.workflow.Roles[st.Role].Reports {
		values = union(values, reportedAt(path, reply))
	}
	r.ByRole[st.Role] = values
}

// earlier returns what a step's role reported before this reply, and what still counts. A reply that
// reports nothing takes nothing back. Nor does a new id replace an old one, or one result of a called role
// another. Any other new value is a revision, and replaces the one before it.
func (r *reports) earlier(st *step, reply any) []string {
	role := r.workflow.Roles[st.Role]
	values := slices.Clone(r.ByRole[st.Role])
	c := r.stages.Checkpoints[st.Role]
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

// areAllIn reports whether a reply holds every value that a final reply must.
func (r *reports) areAllIn(reply any) bool {
	for _, values := range r.ByRole {
		if slices.ContainsFunc(values, func(v string) bool { return !value.Contains(reply, v) }) {
			return false
		}
	}
	return true
}
