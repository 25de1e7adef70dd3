package workflow

import (
	"fmt"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/relay/task"
)

// A queue holds the hops of a task that have not been recorded yet, and gives out their handoff ids.
type queue struct {
	Steps []*step `json:"queue,omitempty"`
	// HandoffIDs counts the handoff ids that have been given out.
	HandoffIDs int `json:"issued"`

	task     *task.Task
	workflow *project.Workflow
}

// add queues a step under a new handoff id.
func (q *queue) add(st *step) {
	q.assignID(st)
	st.QueuedAt = q.task.Version + 1
	q.Steps = append(q.Steps, st)
}

func (q *queue) remove(st *step) {
	q.Steps = slices.DeleteFunc(q.Steps, func(other *step) bool { return other == st })
}

func (q *queue) assignID(st *step) {
	q.HandoffIDs++
	st.ID = fmt.Sprintf("%s.%d", q.task.ID, q.HandoffIDs)
	st.Deliveries = 0
}

// find returns the first step in the queue that matches, or nil.
func (q *queue) find(matches func(*step) bool) *step {
	if i := slices.IndexFunc(q.Steps, matches); i >= 0 {
		return q.Steps[i]
	}
	return nil
}

// running returns the step that a role is at work on, or nil.
func (q *queue) running(role *project.Role) *step {
	return q.find(func(st *step) bool { return st.Running && st.Role == role.Name })
}

// checkRolesExist returns an error if the workflow has lost a role that the task still needs.
func (q *queue) checkRolesExist() error {
	if st := q.find(func(st *step) bool { return q.workflow.Roles[st.Role] == nil }); st != nil {
		const format = "task %s needs the role %q, which the workflow %q no longer has"
		return fmt.Errorf(format, q.task.ID, st.Role, q.workflow.Name)
	}
	return nil
}

// awaitsBranch reports whether a step is a join at which another step may yet arrive. Of two joins that
// lead to each other, the older goes first.
func (q *queue) awaitsBranch(join *step) bool {
	if !q.workflow.Roles[join.Role].Join || join.Interrupted {
		return false
	}
	return slices.ContainsFunc(q.Steps, func(other *step) bool {
		if other == join || q.workflow.Roles[other.Role] == nil || !q.workflow.Leads(other.Role, join.Role) {
			return false
		}
		isMutual := q.workflow.Roles[other.Role].Join && q.workflow.Leads(join.Role, other.Role)
		return !isMutual || slices.Index(q.Steps, other) < slices.Index(q.Steps, join)
	})
}

// recoverInterrupted makes the steps that were left under way ready again. That of a once role fails instead.
func (q *queue) recoverInterrupted() {
	for _, st := range q.Steps {
		if !st.Running {
			continue
		}
		st.Running = false
		st.Interrupted = true
		st.InnerChoice = undecided
		if q.workflow.Roles[st.Role].Once {
			const format = "%s was interrupted and may have acted; resume the task to deliver %s again"
			st.Failure = fmt.Sprintf(format, st.Role, st.ID)
		}
	}
}
