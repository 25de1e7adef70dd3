package workflow

import (
	"fmt"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/relay/task"
	"example.com/baton/internal/value"
)

// schemaVersion is the version of a stored task, and of a packet.
const schemaVersion = 1

// storedTask is the stored format of a [state], whose parts describe the fields.
// The JSON names and their order do not follow a change of the Go names.
type storedTask struct {
	Task               task.Task              `json:"task"`
	Inner              bool                   `json:"inner,omitzero"`
	Values             fieldMap               `json:"values"`
	LastWrites         map[string]lastWrite   `json:"stamps"`
	Queue              []*step                `json:"queue,omitempty"`
	HandoffIDs         int                    `json:"issued"`
	Checkpoints        map[string]*checkpoint `json:"checkpoints"`
	ChangedConstraints []string               `json:"changed,omitempty"`
	Plan               int                    `json:"plan"`
	TimesDone          int                    `json:"endings"`
	Reported           map[string][]string    `json:"owed"`
	UnattendedHops     int                    `json:"spent"`
	HopsByDigest       map[string]int         `json:"visited"`
}

func newStoredTask() *storedTask {
	return &storedTask{
		Values:       fieldMap{},
		LastWrites:   map[string]lastWrite{},
		Checkpoints:  map[string]*checkpoint{},
		Reported:     map[string][]string{},
		HopsByDigest: map[string]int{},
	}
}

// decodeState reads a task from its record.
func decodeState(record Record, workflows map[string]*project.Workflow) (*state, error) {
	stored := newStoredTask()
	err := value.Unmarshal(record.Body, stored)
	// A newer version is the likely cause of an error in decoding, so it is reported first.
	if stored.Task.Schema > schemaVersion {
		return nil, fmt.Errorf("task %s has schema version %d, and this Baton knows up to %d; upgrade Baton",
			record.Key, stored.Task.Schema, schemaVersion)
	}
	if err != nil {
		return nil, fmt.Errorf("task %s: %w", record.Key, err)
	}
	w := workflows[stored.Task.Workflow]
	if w == nil {
		// A task whose workflow is gone can still be read and cancelled.
		w = &project.Workflow{Name: stored.Task.Workflow}
	}
	s := newState(stored, w)
	s.stored = record
	s.approvals.upgrade(project.Names(stored.Checkpoints))
	return s, nil
}

// newState divides a stored task among the parts of a state. Each part uses only parts that are made before it.
func newState(stored *storedTask, w *project.Workflow) *state {
	from := origin{taskID: stored.Task.ID, version: stored.Task.Version}
	s := &state{task: stored.Task, workflow: w, isInner: stored.Inner, timesDone: stored.TimesDone}
	s.task.Approvals = nil
	s.limits = hopLimits{unattended: stored.UnattendedHops, byDigest: stored.HopsByDigest}
	s.fields = &fieldTable{values: stored.Values, lastWrites: stored.LastWrites, origin: from, workflow: w}
	s.queue = &queue{steps: stored.Queue, handoffIDs: stored.HandoffIDs, origin: from, workflow: w}
	s.approvals = &approvals{
		history: stored.Task.Approvals, origin: from, workflow: w, fields: s.fields, queue: s.queue,
	}
	s.stages = &stages{checkpoints: stored.Checkpoints, plan: stored.Plan, workflow: w, fields: s.fields}
	s.reports = &reports{byRole: stored.Reported, workflow: w, stages: s.stages}
	s.changedConstraints = stored.ChangedConstraints
	return s
}

// encode returns the body of the task's record. It is the reverse of [newState].
func (s *state) encode() []byte {
	stored := &storedTask{
		Task:               s.task,
		Inner:              s.isInner,
		Values:             s.fields.values,
		LastWrites:         s.fields.lastWrites,
		Queue:              s.queue.steps,
		HandoffIDs:         s.queue.handoffIDs,
		Checkpoints:        s.stages.checkpoints,
		ChangedConstraints: s.changedConstraints,
		Plan:               s.stages.plan,
		TimesDone:          s.timesDone,
		Reported:           s.reports.byRole,
		UnattendedHops:     s.limits.unattended,
		HopsByDigest:       s.limits.byDigest,
	}
	stored.Task.Approvals = s.approvals.history
	return value.JSON(stored)
}
