// Package task holds the data of a workflow's task: its fields, its status and the record of each hop.
//
// Package relay runs tasks, and offers each of these names under its own.
package task

import (
	"errors"
	"time"

	"example.com/baton/harness/result"
)

// The kinds of error that an operation on a task wraps.
var (
	ErrNotFound = errors.New("not found")
	ErrInvalid  = errors.New("invalid")
	ErrConflict = errors.New("conflict")
)

// Status is where a task stands.
type Status string

// The statuses of a task.
const (
	Running   Status = "running"   // It has a hop to make, whether or not a process is making it.
	Paused    Status = "paused"    // It starts no hop until it is resumed.
	Waiting   Status = "waiting"   // It needs something from a person, which its reason names.
	Failed    Status = "failed"    // A hop failed. Resuming the task tries that hop again.
	Done      Status = "done"      // It has ended, and runs again only if one of its constraints changes.
	Cancelled Status = "cancelled" // It has ended for good.
)

// Task is the state that a workflow's agents share, at one version.
type Task struct {
	Schema   int    `json:"schema_version"`
	ID       string `json:"task_id"`
	Workflow string `json:"workflow"`
	// Version rises with every change. A write names the version that it is based on.
	Version int    `json:"version"`
	Status  Status `json:"status"`
	// Reason says why the task waits or has failed, or which agents were at work when it was cancelled.
	Reason string `json:"reason,omitzero"`
	Fields Fields `json:"fields"`
	// Result is the last reply of a task that is done.
	Result any `json:"result,omitzero"`
	// Hops counts the records in the task's history.
	Hops int `json:"hops"`
	// Next lists the hops that are under way or still to be made.
	Next []NextHop `json:"next,omitempty"`
	// Approvals lists every approval that was granted or denied, oldest first.
	Approvals []Approval `json:"approval_history,omitempty"`
}

// NextHop is a hop that has not been recorded yet. Its summary and the task's fields are what an approval is for.
type NextHop struct {
	HandoffID string `json:"handoff_id"`
	To        string `json:"to"`
	// Summary is what the sender said.
	Summary string `json:"summary,omitzero"`
	// Running says that the packet has been delivered, and no reply has been recorded.
	Running bool `json:"running,omitzero"`
}

// Approval records that a person granted or denied an approval.
type Approval struct {
	Name    string `json:"name"`
	Granted bool   `json:"granted"`
	// By is the name that came with the operator's request, or else "operator".
	By string `json:"by"`
	// At is zero if the store did not keep the time.
	At time.Time `json:"at,omitzero"`
	// Version is the version of the task that this made.
	Version int `json:"version"`
	// Roles lists the roles whose hops the approval is bound to.
	Roles []string `json:"roles,omitempty"`
}

// Decision is a person's answer to a task that needs an approval.
type Decision struct {
	// Approval is the name that a role has under its key approval.
	Approval string `json:"approval"`
	Deny     bool   `json:"deny"`
	// By names the person, for the task's history.
	By string `json:"by"`
	// Version is that of the task which the person looked at. If the task has moved on since, an approval
	// is refused with [ErrConflict]. With 0, the task is approved as it stands.
	Version int `json:"version"`
}

// Filter selects tasks from a list that is ordered by id.
type Filter struct {
	// Status is the one that the tasks must have. The default is any.
	Status Status
	// After is the last id of the page before.
	After string
	// Limit is the most tasks to return. The default is 100.
	Limit int
}

// Fields holds a task's sections: goal, entities, decisions, constraints, approvals, open_questions,
// actions_taken, artifacts and working.
//
// A write leaves alone what it does not name, and nil removes a field. decisions and actions_taken only
// grow. An artifact is written as its content, and read as a reference such as "draft@2". Numbers
// are read as json.Number.
type Fields = map[string]any

// Request describes a new task.
type Request struct {
	Workflow string `json:"workflow"`
	// ID names the task. The default is a random one.
	ID string `json:"task_id"`
	// Input is added to the first role's packet, and to no other.
	Input  map[string]any `json:"input"`
	Fields Fields         `json:"fields"`
}

// Hop is the audit record of one handoff: what crossed, when, and between whom.
type Hop struct {
	Number    int    `json:"number"`
	TaskID    string `json:"task_id"`
	HandoffID string `json:"handoff_id"`
	// From is empty for a task's first hop.
	From string `json:"from,omitzero"`
	To   string `json:"to"`
	// Status is [HopOK], [HopAsked], [HopFailed] or [HopCancelled].
	Status  string    `json:"status"`
	Started time.Time `json:"started"`
	Seconds float64   `json:"seconds"`
	// Deliveries is more than 1 after a crash or a retry.
	Deliveries int `json:"deliveries"`
	// Bytes is the size of the packet.
	Bytes  int            `json:"bytes"`
	Packet map[string]any `json:"packet"`
	Reply  any            `json:"reply,omitzero"`
	// Approval is the one that let the hop run, if its role needs one.
	Approval *Approval `json:"approval,omitzero"`
	// Stopped says that a cancel stopped the agent before it replied, so what it had done is not known.
	Stopped bool `json:"stopped,omitzero"`
	// Wrote lists the fields of the task that the reply changed.
	Wrote    []string         `json:"wrote,omitempty"`
	Findings []result.Finding `json:"findings,omitempty"`
}

// The statuses of a hop. Only the reply of a hop that is ok is merged into the task.
const (
	HopOK        = "ok"
	HopAsked     = "asked"
	HopFailed    = "failed"
	HopCancelled = "cancelled"
)
