// Package contract checks live handoffs against the contracts of a baton.yaml, with the rules that
// the tests apply.
//
// It sees a handoff and its reply, but none of the agents' calls. So it checks schemas, required ids
// and facts, the route, secrets, transcripts, size budgets and a return's terms, and cannot tell
// whether an id was invented. It links nothing that is made for tests.
package contract

import (
	"os"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/rules"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// Contract is one loaded contract. It is safe for many goroutines.
type Contract struct {
	project  *project.Project
	contract *project.Contract
	tokens   []string
}

// Load reads the named contract from a baton.yaml. With no file, it takes the nearest one in or above
// the working folder. The values that the APIs' token variables have now count as secrets.
func Load(file, name string) (*Contract, error) {
	p, err := project.Load(file)
	if err != nil {
		return nil, err
	}
	c := &Contract{project: p, contract: p.Contracts[name]}
	if c.contract == nil {
		return nil, value.Name{Text: name, Pos: p.Pos}.Unknown("contract", project.Names(p.Contracts))
	}
	for _, api := range p.APIs {
		c.tokens = append(c.tokens, os.Getenv(api.TokenEnv))
	}
	return c, nil
}

// Finding is one broken rule. `baton explain` describes each rule.
type Finding = result.Finding

// Broken is the error for a handoff or a reply that breaks its contract. It shows no secret.
type Broken []Finding

// Error gives a line for each finding.
func (b Broken) Error() string {
	lines := make([]string, len(b))
	for i, f := range b {
		lines[i] = f.String() + ": " + f.Rule + ": " + f.Message
	}
	return strings.Join(lines, "\n")
}

// CheckHandoff returns [Broken] if a handoff, as JSON or text, breaks a rule that is not waived.
func (c *Contract) CheckHandoff(handoff []byte) error {
	v := read(handoff)
	return c.check(&trace.Handoff{Content: v}, v)
}

// CheckReply is [Contract.CheckHandoff] for the receiver's reply to a handoff.
func (c *Contract) CheckReply(handoff, reply []byte) error {
	given, answer := read(handoff), read(reply)
	received := trace.Unobserved(c.contract.To.Text, given, answer)
	return c.check(&trace.Handoff{Content: given, Supplied: true, Receiver: []*trace.Delivery{received}}, given, answer)
}

func read(data []byte) any {
	if v, err := value.ParseJSON(data); err == nil {
		return v
	}
	return string(data)
}

// check judges one handoff. values are those whose private fields the findings must not show.
func (c *Contract) check(h *trace.Handoff, values ...any) error {
	h.From, h.To = c.contract.From.Text, c.contract.To.Text
	secrets := redact.Secrets{Project: c.project, Tokens: c.tokens}
	found := rules.Judge(&trace.Trace{Handoffs: []*trace.Handoff{h}, CallsUnseen: true}, rules.Contracts{
		Project: c.project, Pos: c.contract.Pos, Secrets: secrets,
		Handoffs: map[*trace.Handoff]rules.Terms{h: {Contracts: []*project.Contract{c.contract}}},
	}).Findings
	found = slices.DeleteFunc(found, func(f Finding) bool { return f.Waived != "" })
	if len(found) == 0 {
		return nil
	}
	hide := secrets.Redactor(values...)
	for i, f := range found {
		found[i].Message, found[i].Value = hide.Text(f.Message), hide.Text(f.Value)
	}
	return Broken(found)
}
