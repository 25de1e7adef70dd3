package workflow

import (
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/rules"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
)

// judge applies the rules that need no sight of the agents' calls to one hop.
func (t *Tasks) judge(h trace.Handoff, contracts []*project.Contract) []result.Finding {
	evidence := &trace.Trace{Handoffs: []*trace.Handoff{&h}, Deliveries: h.Receiver, CallsUnseen: true}
	return rules.Judge(evidence, rules.Contracts{
		Project: t.Project, Pos: t.Project.Workflows[h.Step.Workflow].Roles[h.To].Pos,
		Handoffs: map[*trace.Handoff]rules.Terms{&h: {Contracts: contracts}},
		Secrets:  t.Secrets,
	}).Findings
}

// judgeReply judges what an agent made of an attempt's packet. The packet itself was judged before it was delivered.
func (t *Tasks) judgeReply(a *Attempt, delivery *trace.Delivery) []result.Finding {
	h := a.Handoff
	h.Supplied = true
	h.Receiver = []*trace.Delivery{delivery}
	return t.judge(h, a.Contracts)
}

// outcomeOf says how a reply leaves the work, and gives its words if it asks or fails.
func outcomeOf(d *trace.Delivery, contracts []*project.Contract) (outcome naming.Outcome, words string) {
	declared := reply.OutcomeOf(d.Reply)
	switch {
	case d.End.Crash != "":
		return naming.Failed, d.End.Crash
	case declared == naming.Failed:
		return naming.Failed, reply.Summary(d.Reply)
	case declared == naming.Asked || rules.Asks(d, contracts...):
		return naming.Asked, reply.Summary(d.Reply)
	}
	return naming.Done, ""
}
