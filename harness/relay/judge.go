package relay

import (
	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/harness/internal/reply"
	"example.com/baton/harness/internal/rules"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// judge applies the rules that need no sight of the agents' calls to one hop.
func (r *Relay) judge(h trace.Handoff, contracts []*project.Contract) []Finding {
	t := &trace.Trace{Handoffs: []*trace.Handoff{&h}, Deliveries: h.Receiver, CallsUnseen: true}
	return rules.Judge(t, rules.Contracts{
		Project: r.host.Project, Pos: r.host.Project.Workflows[h.Step.Workflow].Roles[h.To].Pos,
		Handoffs: map[*trace.Handoff]rules.Terms{&h: {Contracts: contracts}},
		Secrets:  redact.Secrets{Project: r.host.Project},
	}).Findings
}

// outcomeOf says how a reply leaves the work, and gives its words if it asks or fails.
func outcomeOf(d *trace.Delivery, contracts []*project.Contract) (outcome naming.Outcome, words string) {
	switch declared := reply.OutcomeOf(d.Reply); {
	case d.End.Crash != "":
		return naming.Failed, d.End.Crash
	case declared == naming.Failed:
		return naming.Failed, reply.Summary(d.Reply)
	case declared == naming.Asked || rules.Asks(d, contracts...):
		return naming.Asked, reply.Summary(d.Reply)
	}
	return naming.Done, ""
}

// reportedValues returns the values of a role's reply that must reach the task's final reply.
func reportedValues(role *project.Role, answer any) (values []string) {
	for _, path := range role.Reports {
		values = append(values, value.Literals(path.Items(answer))...)
	}
	return values
}
