package audit

import (
	"errors"
	"slices"
	"strings"

	"example.com/baton/harness/internal/judge/rules"
	"example.com/baton/harness/internal/observe/logs"
	"example.com/baton/harness/internal/observe/spans"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// judge applies the rules to one subject.
func (o Options) judge(s logs.Subject) Case {
	secrets := redact.Secrets{Project: o.Project, Environment: o.Environment}
	out := Case{Result: &result.Result{ID: withoutCredentials(s.ID, secrets), Kind: s.Kind, Pos: s.Pos}}
	e, problem := o.collect(s)
	var judgement *rules.Judgement
	if problem == nil {
		e.Contracts.Pos, e.Contracts.Secrets = s.Pos, secrets
		judgement = rules.Judge(e.Trace, e.Contracts)
		if cause := judgement.Unproven(); cause != "" && !judgement.Broken() {
			problem = &spans.Problem{Cause: cause, Fix: "record the results of tools too"}
		}
	}
	if problem != nil {
		out.Problem = spans.Problem{Cause: o.Environment.Redactor().Text(problem.Cause), Fix: problem.Fix}
		out.Status, out.BadInput, out.Error = result.Errored, true, logs.NotJudged(s.Pos, &out.Problem).Error()
		return out
	}
	out.Status, out.Calls = result.Passed, len(e.Trace.Calls)
	if judgement.Broken() {
		out.Status, out.Learn = result.Failed, learnCommand(s.Files, out.ID)
	}
	for _, f := range judgement.Findings {
		pass := e.PassOf(judgement.HandoffOf(f))
		f.Boundary = result.Boundary(pass.From, pass.To)
		out.Findings = append(out.Findings, f)
	}
	withEvents := s.Number < o.ShownPasses || out.Findings != nil
	for _, pass := range e.Passes {
		out.addPass(pass, withEvents)
	}
	if withEvents {
		out.Events, out.Sources = e.Trace.Events, judgement.Sources()
		redact.Result(out.Result, secrets.ForEvents(out.Events))
	}
	return out
}

// learnCommand returns the command that turns a case into a scenario.
func learnCommand(files []string, id string) string {
	words := []string{"baton", "learn"}
	for _, file := range files {
		words = append(words, "--trace", value.ShellWord(file))
	}
	return strings.Join(append(words, "--case", value.ShellWord(id)), " ")
}

func (o Options) collect(s logs.Subject) (*Evidence, *spans.Problem) {
	if s.Problem != nil {
		return nil, s.Problem
	}
	e, err := Collect(s.Session, o.Project, o.Tools)
	if errors.Is(err, transcript.ErrCode) {
		return nil, &spans.Problem{Cause: err.Error(), Fix: "give spans that record each run of a tool"}
	}
	if err != nil {
		return nil, &spans.Problem{Cause: err.Error(), Fix: spans.WholeExport}
	}
	return e, nil
}

func (c *Case) addPass(pass *Pass, withEvents bool) {
	if boundary := result.Boundary(pass.From, pass.To); !slices.Contains(c.Boundaries, boundary) {
		c.Boundaries = append(c.Boundaries, boundary)
	}
	c.Contracts = append(c.Contracts, pass.Contracts...)
	if pass.Sent < 0 {
		return // The user is no agent.
	}
	handoff := result.Handoff{From: pass.From, To: pass.To, Sent: -1}
	if withEvents {
		handoff.Sent = pass.Sent
	}
	if withEvents && pass.Given >= 0 {
		handoff.Received = []int{pass.Given}
	}
	c.Handoffs = append(c.Handoffs, handoff)
}

// withoutCredentials hides the credentials in a case's id. It spares digits that pass for a card number.
func withoutCredentials(id string, secrets redact.Secrets) string {
	if value.AllDigits(id) {
		return id
	}
	return secrets.Environment.Redactor().Text(id)
}
