package workflow

import (
	"fmt"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/value"
)

// schemaVersion is the version of a stored task, and of a packet.
const schemaVersion = 1

// newState returns a state that holds nothing yet.
func newState() *state {
	return &state{
		Fields:  fieldTable{Values: fieldMap{}, LastWrites: map[string]lastWrite{}},
		Stages:  stages{Checkpoints: map[string]*checkpoint{}},
		Reports: reports{ByRole: map[string][]string{}},
		Limits:  hopLimits{ByDigest: map[string]int{}},
	}
}

// connect gives each part of a state what it reads besides its own data.
func (s *state) connect(w *project.Workflow) {
	s.workflow = w
	s.Fields.task, s.Fields.workflow = &s.Task, w
	s.Queue.task, s.Queue.workflow = &s.Task, w
	s.Stages.fields, s.Stages.workflow = &s.Fields, w
	s.Reports.stages, s.Reports.workflow = &s.Stages, w
	s.approvals = approvals{task: &s.Task, workflow: w, fields: &s.Fields, queue: &s.Queue}
}

// decodeState reads a task from its record.
func decodeState(record Record, workflows map[string]*project.Workflow) (*state, error) {
	s := newState()
	err := value.Unmarshal(record.Body, s)
	// A newer version is the likely cause of an error in decoding, so it is reported first.
	if s.Task.Schema > schemaVersion {
		return nil, fmt.Errorf("task %s has schema version %d, and this Baton knows up to %d; upgrade Baton",
			record.Key, s.Task.Schema, schemaVersion)
	}
	if err != nil {
		return nil, fmt.Errorf("task %s: %w", record.Key, err)
	}
	w := workflows[s.Task.Workflow]
	if w == nil {
		// A task whose workflow is gone can still be read and cancelled.
		w = &project.Workflow{Name: s.Task.Workflow}
	}
	s.connect(w)
	s.stored = record
	s.approvals.upgrade(project.Names(s.Stages.Checkpoints))
	return s, nil
}
