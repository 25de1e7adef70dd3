package relay

import (
	"context"
	"fmt"
	"time"

	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// schemaVersion is the version of a stored task, and of a packet.
const schemaVersion = 1

// Status is where a task stands.
type Status string

// The statuses.
const (
	Running   Status = "running"   // it has a hop to make, whether or not a process is at it
	Paused    Status = "paused"    // until it is resumed
	Waiting   Status = "waiting"   // for an approval or an answer
	Failed    Status = "failed"    // a hop failed; resuming tries that hop again
	Done      Status = "done"      // until one of its constraints changes
	Cancelled Status = "cancelled" // for good
)

// Task is the state that a workflow's agents share, at one version.
type Task struct {
	Schema   int    `json:"schema_version"`
	ID       string `json:"task_id"`
	Workflow string `json:"workflow"`
	Version  int    `json:"version"`
	Status   Status `json:"status"`
	Reason   string `json:"reason,omitzero"` // why it waits or has failed
	Fields   Fields `json:"fields"`
	Result   any    `json:"result,omitzero"` // the last reply, once it is done
	Hops     int    `json:"hops"`
}

// Fields holds a task's sections: goal, entities, decisions, constraints, approvals, open_questions,
// actions_taken, artifacts and working.
//
// A write leaves alone what it does not name, and nil removes a field. decisions and actions_taken only
// grow. An artifact is written as its content, and read as a reference such as "draft@2". Numbers
// are read as json.Number.
type Fields = map[string]any

// Hop is the audit record of one handoff: what crossed, when, and between whom.
type Hop struct {
	Number     int            `json:"number"`
	TaskID     string         `json:"task_id"`
	HandoffID  string         `json:"handoff_id"`
	From       string         `json:"from,omitzero"` // empty for a task's first hop
	To         string         `json:"to"`
	Status     string         `json:"status"` // ok, asked, failed or cancelled; only an ok reply is merged
	Started    time.Time      `json:"started"`
	Seconds    float64        `json:"seconds"`
	Deliveries int            `json:"deliveries"` // more than 1 after a crash or a retry
	Bytes      int            `json:"bytes"`      // of the packet
	Packet     map[string]any `json:"packet"`
	Reply      any            `json:"reply,omitzero"`
	Wrote      []string       `json:"wrote,omitempty"` // the fields that the reply changed
	Findings   []Finding      `json:"findings,omitempty"`
}

// Finding is one broken rule. `baton explain` describes each rule.
type Finding = result.Finding

// The statuses of a hop.
const (
	hopOK        = "ok"
	hopAsked     = "asked"
	hopFailed    = "failed"
	hopCancelled = "cancelled"
)

// Task returns a task as it stands.
func (r *Relay) Task(ctx context.Context, id string) (Task, error) {
	s, err := r.load(ctx, id)
	if err != nil {
		return Task{}, err
	}
	return s.view(nil), nil
}

// History returns a task's hops, oldest first.
func (r *Relay) History(ctx context.Context, id string) ([]Hop, error) {
	if _, err := r.load(ctx, id); err != nil {
		return nil, err
	}
	records, err := r.store.List(ctx, hopSpace+id)
	if err != nil {
		return nil, err
	}
	hops := make([]Hop, len(records))
	for i, record := range records {
		if err := value.Unmarshal(record.Body, &hops[i]); err != nil {
			return nil, err
		}
	}
	return hops, nil
}

// Artifact returns the content behind a reference, such as "draft@2".
func (r *Relay) Artifact(ctx context.Context, id, ref string) (any, error) {
	record, err := r.store.Get(ctx, artifactSpace+id, ref)
	if err != nil {
		return nil, fmt.Errorf("artifact %q: %w", ref, err)
	}
	return value.ParseJSON(record.Body)
}
