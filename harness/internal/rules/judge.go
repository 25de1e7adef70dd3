package rules

import (
	"cmp"
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
)

// Outcome is the judgement of one case.
type Outcome struct {
	Findings []result.Finding
	Verdict  string // only for a removal case
	Sources  []result.Source
}

// Judge applies every rule to a case.
func Judge(c *Case) Outcome {
	s := tell(c)
	s.trace()
	if c.Removed != nil {
		s.decide()
	}
	return Outcome{Findings: s.apply(all), Verdict: s.verdict, Sources: s.sources()}
}

// JudgeLog applies invented-id to what one agent was given and did.
func JudgeLog(c *Case) Outcome {
	s := tell(c)
	s.trace()
	return Outcome{Findings: s.apply([]Rule{inventedID})}
}

// JudgeDelivery applies the rules on what an agent does in one hop of a workflow. Earlier hops are staged.
func JudgeDelivery(c *Case) Outcome {
	s := tell(c)
	s.trace()
	return Outcome{Sources: s.sources(), Findings: s.apply(slices.DeleteFunc(All(), func(r Rule) bool {
		return r.blind && r.Name != overBudget.Name || r.Name == repeatedAction.Name || r.Name == expectation.Name
	}))}
}

// JudgeTask applies the rules that need all the hops of a workflow.
func JudgeTask(c *Case) []result.Finding { return tell(c).apply([]Rule{repeatedAction, expectation}) }

// JudgeHandoff applies the rules that can be decided from a handoff alone.
func JudgeHandoff(p *project.Project, c *project.Contract, handoff any, secrets ...string) []result.Finding {
	return judgeBlind(&Case{Kind: Sender, Contract: c, World: World{Project: p, Secrets: redact.Secrets{Project: p, Tokens: secrets}}, Events: []trace.Event{
		{Kind: trace.Replied, Agent: c.From.Text, Value: handoff},
	}})
}

// JudgeReply applies the rules that can be decided from a handoff and its reply alone.
func JudgeReply(p *project.Project, c *project.Contract, handoff, reply any) []result.Finding {
	return judgeBlind(&Case{Kind: Receiver, Contract: c, World: World{Project: p}, Events: []trace.Event{
		{Kind: trace.Given, Agent: c.To.Text, Value: handoff},
		{Kind: trace.Replied, Agent: c.To.Text, Value: reply},
	}})
}

func judgeBlind(c *Case) []result.Finding {
	c.Pos = c.Contract.Pos
	found := tell(c).apply(slices.DeleteFunc(All(), func(r Rule) bool { return !r.blind }))
	for i := range found {
		found[i].Events = nil // The caller has none.
	}
	return found
}

func (s *story) apply(rules []Rule) []result.Finding {
	var f findings
	for _, rule := range rules {
		if f.rule = rule.Name; rule.run != nil {
			rule.run(s, &f)
		}
	}
	for i := range f.list {
		f.list[i].Pos = cmp.Or(f.list[i].Pos, s.Pos)
	}
	Waive(f.list, slices.Concat(s.Contract.Waive, s.Waive))
	return f.list
}

// Finished reports whether the receiver's last reply neither asks nor gives up.
func Finished(c *Case) bool {
	s := tell(c)
	last := s.last()
	return last != nil && !s.asks(last) && !gaveUp(last.reply)
}
