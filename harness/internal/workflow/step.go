package workflow

import (
	"strings"
	"time"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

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

// addBranch merges another branch into the step of a join.
func (st *step) addBranch(branch *step) {
	st.From = union(st.From, branch.From)
	st.Upstream = union(st.Upstream, branch.Upstream)
	both := strings.TrimSpace(summary(st.Message) + " " + summary(branch.Message))
	st.Message = value.Set(st.Message, value.Loc{"branches", branch.From[0]}, branch.Message).(map[string]any)
	st.Message["summary"] = both
	if branch.Question != nil {
		st.Question = branch.Question
		st.Message["question"] = branch.Question.Text
	}
}
