package trace

// Step is what is known about a handoff that is one hop of a workflow's task.
type Step struct {
	Workflow string
	// Senders lists the roles that the handoff comes from: several at a join, and none for a task's first hop.
	Senders []string
	// Count is the hop's place among those since a person last stepped in.
	Count int
	// Repeats is an earlier hop that had the same packet on the same task, or 0.
	Repeats int

	// The rest is known once the agent has replied.

	// Refused lists the reads and writes of the task that were not allowed.
	Refused []Refusal
	// Finished says that the agent neither asked nor gave up.
	Finished bool
	// Malformed says why the reply's fields do not fit a task.
	Malformed []string
	// Named lists the roles that the reply named. Next is where that leads, or nil if the workflow
	// allows no such choice.
	Named, Next []string
	// Unanswered is a question that is still open as the task ends.
	Unanswered *Question
	// Reported holds, by role, the values that this reply must hold because it is the task's last.
	Reported map[string][]string
	// Before and After hold the task's entities, constraints and approvals around the hop, by field.
	Before, After map[string]any
}

// Question is a role's question to the role that called it.
type Question struct {
	By   string `json:"by"`
	Text string `json:"text"`
}

// Refusal is a read or a write of a task that was not allowed.
type Refusal struct {
	Field string `json:"field"`
	Act   string `json:"act"`
	// After is who changed the field first. It is empty if the act is outside the role.
	After string `json:"after,omitzero"`
}

// String gives the reason.
func (r Refusal) String() string {
	if r.After != "" {
		return r.After + " has changed " + r.Field + " since this version"
	}
	return "this role may not " + r.Act + " " + r.Field
}

// Task is a workflow's task at the moment when it stopped.
type Task struct {
	// Status is done, waiting, failed, paused or cancelled. Reason explains any but the first.
	Status, Reason string
	// Fields holds the task's fields and its status, with each artifact's content in place.
	Fields map[string]any
	// Route lists the agent of each hop.
	Route []string
	// Unreached names a contract under which the case was to edit a handoff, if the task never made one.
	Unreached string
}
