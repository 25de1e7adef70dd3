package diff

import (
	"strings"

	"example.com/baton/harness/internal/author"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// checkGoldensAreCurrent runs what makes each of today's goldens. A comparison of goldens says nothing
// about a sender that has changed since its golden was recorded.
func (c *comparison) checkGoldensAreCurrent() error {
	var cases []*scenario.Case
	for _, sc := range c.suite.Scenarios {
		if maker := makerOfHandoff(sc); maker != nil {
			cases = append(cases, maker)
		}
	}
	for _, outcome := range c.suite.Run(c.base.ctx, cases, nil).Cases {
		switch outcome.Status {
		case result.Errored:
			return author.Trial{Result: outcome}.CheckRan()
		case result.Stale:
			c.stale = append(c.stale, outcome)
		case result.Failed:
			c.incompatible = true
			c.notes.Add("STALE", "%s fails, so its golden is not what is handed over today\n  %s",
				outcome.ID, whyFailed(outcome))
		}
	}
	return c.base.ctx.Err()
}

// makerOfHandoff returns the smallest case that makes a scenario's handoff, or nil if the scenario gives it.
func makerOfHandoff(sc *scenario.Scenario) *scenario.Case {
	for _, c := range sc.Cases {
		if c.Kind == scenario.Sender || c.Records {
			return c
		}
	}
	return nil
}

func whyFailed(outcome *result.Result) string {
	broken := result.FirstBroken(outcome.Findings)
	if broken == nil {
		return string(outcome.Status)
	}
	lines := []string{author.FindingText(*broken)}
	for _, d := range broken.Diff {
		lines = append(lines, value.Describe(d))
	}
	return strings.Join(lines, "\n  ")
}
