package workflow

import (
	"slices"
	"strings"
	"time"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/relay/task"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// An Attempt is one hop while it is under way. What its caller does before [Tasks.Finish] depends on its Kind.
type Attempt struct {
	TaskID string
	Role   *project.Role
	// Contracts are those of the transitions that led here.
	Contracts []*project.Contract
	Packet    map[string]any
	// Handoff is what the rules judge. It holds the packet in full, even for a role that gets it by reference.
	Handoff trace.Handoff

	step   step         // This is a copy of the step as it began.
	base   int          // This is the version of the task that the packet shows.
	given  fieldMap     // These are the fields in the packet.
	digest string       // It is the same for two hops between which nothing has changed.
	record task.Hop     // This is as much of the audit record as is known so far.
	reply  *trace.Event // It is nil until the agent has answered.

	// cancelled says that the attempt ended because its task, or one around it, was cancelled.
	cancelled bool

	// parent is the attempt whose inner task this one belongs to, or nil.
	parent *Attempt
	// inner is set for a role that a workflow plays.
	inner *innerTask
}

// Kind says what an [Attempt] needs from its caller.
type Kind int

// The kinds of [Attempt].
const (
	// Rejected needs nothing, since its packet breaks a rule and must not be delivered.
	Rejected Kind = iota
	// ToAgent needs its packet delivered, and then a call of [Attempt.SetReply] or [Attempt.SetStopped].
	ToAgent
	// ToWorkflow needs the rounds of [Tasks.BeginInner] made, until there are no more.
	ToWorkflow
)

// Kind says what the attempt needs from its caller.
func (a *Attempt) Kind() Kind {
	switch {
	case result.FirstBroken(a.record.Findings) != nil:
		return Rejected
	case a.Role.Inner != nil:
		return ToWorkflow
	}
	return ToAgent
}

// SetReply gives the attempt its agent's reply, which may tell of a crash.
func (a *Attempt) SetReply(reply trace.Event) {
	a.reply = &reply
	a.record.Seconds = time.Since(a.record.Started).Seconds()
}

// SetStopped tells the attempt that its agent was stopped before it replied, because the task was cancelled.
func (a *Attempt) SetStopped() {
	a.SetReply(trace.Event{})
	a.cancelled = true
	a.record.Stopped = true
}

// newAttempt prepares the delivery of a step. count is its place among the hops since a person last stepped in.
func (s *state) newAttempt(st *step, count int) *Attempt {
	role := s.workflow.Roles[st.Role]
	a := &Attempt{
		TaskID:    s.Task.ID,
		Role:      role,
		Contracts: contractsInto(s.workflow, st),
		step:      *st,
		base:      s.Task.Version,
		given:     s.Fields.Values.readBy(role),
		digest:    digest([]any{st.Role, st.From, st.Message, s.Fields.Values}),
	}
	if role.Inner != nil {
		id := innerID(s.Task.ID, role, s.Stages.runs(role.Name))
		a.inner = &innerTask{id: id, outerApprovals: slices.Clone(s.Task.Approvals)}
	}
	content := handoffContent(s.Task.ID, st, role, a.given, s.Stages.rerunNotice(role, a.given))
	a.Packet = content
	if role.ByReference {
		a.Packet = withoutSections(content)
	}
	a.Handoff = trace.Handoff{
		From: sender(st), To: role.Name, Content: content, Assembled: true, SavedField: "entities",
	}
	a.Handoff.Step = &trace.Step{
		Workflow: s.workflow.Name, Senders: slices.Clone(st.From), Count: count, Repeats: s.Limits.ByDigest[a.digest],
	}
	a.record = task.Hop{
		TaskID: s.Task.ID, HandoffID: st.ID, From: strings.Join(st.From, ", "), To: role.Name,
		Started: time.Now().UTC(), Deliveries: st.Deliveries, Packet: a.Packet, Bytes: len(value.JSON(a.Packet)),
	}
	if role.Approval != "" {
		a.record.Approval = new(*latestApproval(s.Task.Approvals, role.Approval))
	}
	return a
}

// contractsInto returns the contracts of the transitions from a step's senders to its role.
func contractsInto(w *project.Workflow, st *step) (contracts []*project.Contract) {
	for _, name := range st.From {
		from := w.Roles[name]
		if from == nil {
			continue
		}
		if transition := from.Transition(st.Role); transition != nil && transition.Contract != nil {
			contracts = append(contracts, transition.Contract)
		}
	}
	return contracts
}
