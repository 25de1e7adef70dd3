package workflow

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/relay/task"
	"example.com/baton/harness/trace"
)

// schemaVersion is the version of a stored task, and of a packet.
const schemaVersion = 1

// state is a task as it is stored: its fields, and all that is needed to carry it on.
// The JSON names are the stored format, so they do not follow a change of the Go names.
type state struct {
	// Task lacks its Fields and its Next, which [state.view] fills in.
	Task task.Task `json:"task"`
	// Inner says that the task is one hop of another task, which runs it.
	Inner      bool                 `json:"inner,omitzero"`
	Values     fieldMap             `json:"values"`
	LastWrites map[string]lastWrite `json:"stamps"`
	// Queue holds the hops that have not been recorded yet.
	Queue []*step `json:"queue,omitempty"`
	// HandoffIDs counts the handoff ids that have been given out.
	HandoffIDs int `json:"issued"`

	// Checkpoints holds what each role last made.
	Checkpoints map[string]*checkpoint `json:"checkpoints"`
	// ChangedConstraints lists the constraints that have changed since the last round began.
	ChangedConstraints []string `json:"changed,omitempty"`
	// Plan counts how often changed constraints have sent the task back to an earlier stage.
	Plan int `json:"plan"`
	// TimesDone counts how often the task was done. It is the version of the task's episode.
	TimesDone int `json:"endings"`
	// Reported holds, by role, the values that the final reply must hold.
	Reported map[string][]string `json:"owed"`
	// UnattendedHops counts the hops since a person last stepped in.
	UnattendedHops int `json:"spent"`
	// HopsByDigest finds the hop among those that had the same packet on the same task, which shows a circle.
	HopsByDigest map[string]int `json:"visited"`

	workflow *project.Workflow
	stored   Record   // This is the record that the state was read from.
	attached []Record // These are stored in one transaction with the task.
}

func newState() *state {
	return &state{
		Values:       fieldMap{},
		LastWrites:   map[string]lastWrite{},
		Checkpoints:  map[string]*checkpoint{},
		Reported:     map[string][]string{},
		HopsByDigest: map[string]int{},
	}
}

// A step is a hop in a task's queue.
type step struct {
	// ID is the handoff id.
	ID   string `json:"id"`
	Role string `json:"role"`
	// From lists the senders, of which a join has several.
	From []string `json:"from,omitempty"`
	// Message is what the packet holds besides the task's fields.
	Message map[string]any `json:"message"`
	// Upstream lists every role whose work led here.
	Upstream []string `json:"upstream,omitempty"`
	// Callers lists the roles that await a result, innermost last.
	Callers []string `json:"callers,omitempty"`
	// Question is one that a called role has asked, and that nobody has answered yet.
	Question *trace.Question `json:"question,omitzero"`

	Deliveries int  `json:"deliveries,omitzero"`
	Running    bool `json:"running,omitzero"`
	// Interrupted says that the last delivery was cut short by a crash, so the agent may have acted.
	Interrupted bool `json:"interrupted,omitzero"`
	// Failures counts the deliveries that have failed since a person last stepped in. RetryAt is when the next is due.
	Failures int       `json:"failures,omitzero"`
	RetryAt  time.Time `json:"retry_at,omitzero"`
	// QueuedAt is the version of the task at which the step got its message. ApprovedAt is the version that an
	// approval covers, or 0.
	QueuedAt   int `json:"queued_at,omitzero"`
	ApprovedAt int `json:"approved_at,omitzero"`
	// Choice is a person's decision about repeating this role's action. InnerChoice is one for its inner task.
	Choice      choice `json:"choice,omitzero"`
	InnerChoice choice `json:"inner_choice,omitzero"`
	// Asked is the question to which the step awaits a person's answer.
	Asked string `json:"asked,omitzero"`
	// Failure says why the step cannot go on until the task is resumed.
	Failure string `json:"failure,omitzero"`
	// Refused lists what the task API refused the agent during the hop.
	Refused []trace.Refusal `json:"refused,omitempty"`
}

// caller returns the role that awaits this step's result, or "".
func (st *step) caller() string {
	if len(st.Callers) == 0 {
		return ""
	}
	return st.Callers[len(st.Callers)-1]
}

// view returns the task as a role sees it. A nil role is the operator, who sees all.
func (s *state) view(role *project.Role) task.Task {
	t := s.Task
	t.Fields = s.Values.readBy(role).nest()
	if role != nil {
		t.Reason = ""
		t.Result = nil
		t.Approvals = nil
		return t
	}
	for _, st := range s.Queue {
		if st.Running || t.Status != task.Cancelled {
			next := task.NextHop{HandoffID: st.ID, To: st.Role, Summary: summary(st.Message), Running: st.Running}
			t.Next = append(t.Next, next)
		}
	}
	return t
}

func (s *state) setStatus(status task.Status, reason string) {
	s.Task.Status = status
	s.Task.Reason = reason
}

// end finishes a task, and its working memory with it.
func (s *state) end(status task.Status) {
	s.setStatus(status, "")
	maps.DeleteFunc(s.Values, func(field string, _ any) bool { return project.SectionOf(field) == "working" })
}

// resetHopLimits starts the count of hops, and the watch for circles, again.
func (s *state) resetHopLimits() {
	s.UnattendedHops = 0
	s.HopsByDigest = map[string]int{}
}

// enqueue adds a step under a new handoff id.
func (s *state) enqueue(st *step) {
	s.assignID(st)
	st.QueuedAt = s.Task.Version + 1
	s.Queue = append(s.Queue, st)
}

func (s *state) dequeue(st *step) {
	s.Queue = slices.DeleteFunc(s.Queue, func(other *step) bool { return other == st })
}

func (s *state) assignID(st *step) {
	s.HandoffIDs++
	st.ID = fmt.Sprintf("%s.%d", s.Task.ID, s.HandoffIDs)
	st.Deliveries = 0
}

// checkRolesExist returns an error if the workflow has lost a role that the task still needs.
func (s *state) checkRolesExist() error {
	if st := s.findStep(func(st *step) bool { return s.workflow.Roles[st.Role] == nil }); st != nil {
		const format = "task %s needs the role %q, which the workflow %q no longer has"
		return fmt.Errorf(format, s.Task.ID, st.Role, s.Task.Workflow)
	}
	return nil
}

// findStep returns the first step in the queue that matches, or nil.
func (s *state) findStep(matches func(*step) bool) *step {
	if i := slices.IndexFunc(s.Queue, matches); i >= 0 {
		return s.Queue[i]
	}
	return nil
}

// runningStep returns the step that a role is at work on, or nil.
func (s *state) runningStep(role *project.Role) *step {
	return s.findStep(func(st *step) bool { return st.Running && st.Role == role.Name })
}
