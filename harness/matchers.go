package harness

import (
	"fmt"
	"slices"

	"github.com/onsi/gomega/types"

	"example.com/baton/harness/internal/judge/rules"
	"example.com/baton/harness/internal/report"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// Pass matches a case that passed.
func Pass() types.GomegaMatcher {
	return resultMatcher{"pass", func(r *Result) (bool, error) { return r.Status == result.Passed, nil }}
}

// HaveVerdict matches a removal case with this verdict, such as "asked" or "invented".
func HaveVerdict(verdict string) types.GomegaMatcher {
	return resultMatcher{"have the verdict " + verdict, func(r *Result) (bool, error) {
		return r.Verdict == verdict, mustBeOneOf("verdict", verdict, rules.VerdictNames())
	}}
}

// BreakRule matches a case with a finding of this rule, waived or not.
func BreakRule(rule string) types.GomegaMatcher {
	return resultMatcher{"break the rule " + rule, func(r *Result) (bool, error) {
		broken := slices.ContainsFunc(r.Findings, func(f result.Finding) bool { return f.Rule == rule })
		return broken, mustBeOneOf("rule", rule, rules.Names())
	}}
}

// HaveCalled matches a case in which an agent called op, as in "billing.createRefund". Each body
// must hold for the same call: it is a matcher, or a value that is a subset of the request's body.
func HaveCalled(op string, body ...any) types.GomegaMatcher {
	return resultMatcher{"have called " + op + describe(" with", body...), func(r *Result) (bool, error) {
		for _, e := range r.Events {
			if e.Kind == trace.Called && !e.Staged && e.Call.Op == op {
				if held, err := holds(e.Call.Body, value.Subset, body...); held || err != nil {
					return held, err
				}
			}
		}
		if r.CheckOperation == nil {
			return false, nil
		}
		return false, r.CheckOperation(op)
	}}
}

// HaveHandoff matches a case whose handoff holds want, a matcher or a value, at path. For a receiver
// that ran alone, that is the handoff as the case delivered it. A path that matches nothing is an error.
func HaveHandoff(path string, want any) types.GomegaMatcher {
	return fieldMatcher("handoff", path, want, func(r *Result, e trace.Event) bool {
		return e.Kind == trace.Replied && e.Agent == r.From || e.Kind == trace.Given && e.Agent == r.To
	})
}

// HaveReply is [HaveHandoff] for the receiver's last reply. The path "$" is the whole reply.
func HaveReply(path string, want any) types.GomegaMatcher {
	return fieldMatcher("reply", path, want, func(r *Result, e trace.Event) bool {
		return e.Kind == trace.Replied && (e.Agent == r.To || r.To == "")
	})
}

// fieldMatcher checks a path in the value of the last event that fits.
func fieldMatcher(what, pathText string, want any, fits func(*Result, trace.Event) bool) types.GomegaMatcher {
	wanted := fmt.Sprintf("have a %s whose %s%s", what, pathText, describe(" is", want))
	return resultMatcher{wanted, func(r *Result) (bool, error) {
		path, err := value.ParsePath(pathText)
		if err != nil {
			return false, err
		}
		for _, e := range slices.Backward(r.Events) {
			if !fits(r, e) {
				continue
			}
			found, ok := path.Get(e.Value)
			if !ok {
				return false, fmt.Errorf("%s: the %s has nothing at %s: %s", r.ID, what, path, value.Short(e.Value))
			}
			return holds(found, value.Equal, want)
		}
		return false, fmt.Errorf("%s has no %s", r.ID, what)
	}}
}

func mustBeOneOf(what, name string, known []string) error {
	if slices.Contains(known, name) {
		return nil
	}
	return value.Name{Text: name}.Unknown(what, known)
}

// resultMatcher is what the matchers share. Misuse is an error, so it fails under Not as well.
type resultMatcher struct {
	wanted string
	match  func(*Result) (bool, error)
}

func (m resultMatcher) Match(actual any) (bool, error) {
	res, _ := actual.(*Result)
	switch {
	case res == nil:
		return false, fmt.Errorf("wanted a *harness.Result that is not nil, got %T", actual)
	case res.Status == result.Errored, res.Status == result.Skipped:
		return false, fmt.Errorf("the case did not run:\n%s", report.Failure(res, ""))
	case res.Status == result.Stale:
		return false, fmt.Errorf("the case is stale, so it shows nothing of the model:\n%s", report.Failure(res, ""))
	}
	return m.match(res)
}

func (m resultMatcher) FailureMessage(actual any) string { return m.message(actual.(*Result), "to") }

func (m resultMatcher) NegatedFailureMessage(actual any) string {
	return m.message(actual.(*Result), "not to")
}

func (m resultMatcher) message(r *Result, to string) string {
	text := fmt.Sprintf("Expected %s %s %s\n%s", r.ID, to, m.wanted, report.Timeline(r))
	if r.Status != result.Passed {
		text += report.Failure(r, "")
	}
	return text
}
