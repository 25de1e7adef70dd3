package workflow

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/relay/task"
	"example.com/baton/harness/trace"
)

// A write is one writer's change to a task.
type write struct {
	// role is nil for the operator.
	role *project.Role
	// base is the version of the task that the writer saw.
	base   int
	fields fieldMap
	// person is the name in which the operator writes, if it gave one.
	person string
	// isReply is set for a hop's reply, which cannot conflict with what its own agent wrote during the hop.
	isReply bool
}

func (w write) writer() string {
	if w.role == nil {
		return project.Operator
	}
	return w.role.Name
}

// refusedError is the error of a read or write that was outside the role, or that came too late.
type refusedError []trace.Refusal

func (e refusedError) Error() string {
	var reasons []string
	for _, refusal := range e {
		reasons = append(reasons, refusal.String())
	}
	return strings.Join(reasons, "; ")
}

func (e refusedError) Unwrap() error {
	if slices.ContainsFunc(e, func(refusal trace.Refusal) bool { return refusal.After == "" }) {
		return errForbidden
	}
	return task.ErrConflict
}
