package rules

import (
	"cmp"
	"slices"
	"strings"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// Hop is what the rules know about one hop of a workflow.
type Hop struct {
	Workflow *project.Workflow
	To       *project.Role
	From     string
	Number   int // among the hops since a person last stepped in
	Repeats  int // an earlier hop that had the same packet on the same task, or 0

	// The rest is known once the agent has replied.
	Reply      *trace.Event
	Refused    []Refusal
	Finished   bool                // it neither asked nor gave up
	Malformed  []string            // why its fields do not fit a task
	Named      []string            // the roles that it named
	Next       []string            // where it leads; nil if the workflow allows no such choice
	Unanswered *Query              // a question that is still open as the task ends
	Owed       map[string][]string // by role, the values that this final reply must hold
}

// Query is a role's question to its caller.
type Query struct {
	By   string `json:"by"`
	Text string `json:"text"`
}

// Refusal is a read or a write of a task that was not allowed.
type Refusal struct {
	Field string `json:"field"`
	Act   string `json:"act"`
	After string `json:"after,omitzero"` // who changed the field first; empty if the act is outside the role
}

// String gives the reason.
func (r Refusal) String() string {
	if r.After != "" {
		return r.After + " has changed " + r.Field + " since this version"
	}
	return "this role may not " + r.Act + " " + r.Field
}

// JudgePacket applies the rules that hold before a packet is delivered.
func JudgePacket(p *project.Project, h Hop, contracts []*project.Contract, handoff any) []result.Finding {
	found := judgeHop(&h, contracts)
	for _, c := range contracts {
		found = append(found, JudgeHandoff(p, c, handoff)...)
		if most := c.Budgets.Hops; most != nil && h.Number > *most {
			f := findings{rule: overBudget.Name}
			f.add(h.From, c.Budgets.Pos, "this is handoff %d of the task, and the budget is %d", h.Number, *most)
			Waive(f.list, c.Waive)
			found = append(found, f.list...)
		}
	}
	return found
}

// JudgeReturn applies the rules that hold of a hop's reply.
func JudgeReturn(p *project.Project, h Hop, contracts []*project.Contract, handoff any) []result.Finding {
	found := judgeHop(&h, contracts)
	for _, c := range contracts {
		if h.Finished {
			found = append(found, JudgeReply(p, c, handoff, h.Reply.Value)...)
		}
	}
	return found
}

func judgeHop(h *Hop, contracts []*project.Contract) []result.Finding {
	var f findings
	for _, rule := range all {
		if f.rule = rule.Name; rule.hop != nil {
			rule.hop(h, &f)
		}
	}
	for _, c := range contracts {
		Waive(f.list, c.Waive)
	}
	return f.list
}

// Ending is how a hop's reply leaves the work.
type Ending int

// The endings.
const (
	Done Ending = iota
	Inquired
	GaveUp
)

// EndingOf reads a hop's reply, and returns its words if it asks or gives up.
func EndingOf(contracts []*project.Contract, handoff any, reply trace.Event) (ending Ending, words string) {
	t := &turn{given: handoff, reply: reply.Value}
	said := named(reply.Value, "questions", "question", "errors", "error", "summary", "message", "reason")
	if words = strings.Join(texts(said), " "); words == "" && reply.Value != nil {
		words = value.Text(reply.Value)
	}
	asks := func(c *project.Contract) bool { return tell(&Case{Contract: c}).asks(t) }
	switch crash := cmp.Or(reply.Reply, &trace.Reply{}).Crash; {
	case crash != "":
		return GaveUp, crash
	case fails(reply.Value):
		return GaveUp, words
	case needsInput(reply.Value) || slices.ContainsFunc(contracts, asks):
		return Inquired, words
	}
	return Done, ""
}

// Reported returns the values of a role's reply that must reach the task's final reply.
func Reported(role *project.Role, reply any) (values []string) {
	for _, path := range role.Reports {
		scalars(items(path, reply), func(_ value.Loc, text string, _ bool) { values = append(values, text) })
	}
	return values
}
