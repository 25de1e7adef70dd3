package relay

import (
	"example.com/baton/harness/relay/internal/store"
	"example.com/baton/harness/relay/task"
	"example.com/baton/harness/result"
)

// The data of a task. Package [task] describes each field.
type (
	// Task is the state that a workflow's agents share, at one version.
	Task = task.Task
	// Status is where a task stands.
	Status = task.Status
	// Fields holds a task's sections, such as its goal and its entities.
	Fields = task.Fields
	// Request describes a new task.
	Request = task.Request
	// Hop is the audit record of one handoff.
	Hop = task.Hop
	// Decision is a person's answer to a task that needs an approval.
	Decision = task.Decision
	// Filter selects tasks from a list.
	Filter = task.Filter
	// Finding is one broken rule. `baton explain` describes each rule.
	Finding = result.Finding
)

// The statuses of a task.
const (
	Running   = task.Running
	Paused    = task.Paused
	Waiting   = task.Waiting
	Failed    = task.Failed
	Done      = task.Done
	Cancelled = task.Cancelled
)

// The kinds of error that a Relay's methods wrap.
var (
	ErrNotFound = task.ErrNotFound
	ErrInvalid  = task.ErrInvalid
	ErrConflict = task.ErrConflict
	ErrBusy     = store.ErrLeased
)
