package author

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/baton/harness/internal/author/discover"
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/run/engine"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// A runner runs the agents of one planned scenario, and writes no golden.
type runner struct {
	ctx      context.Context
	suite    *engine.Suite
	scenario *scenario.Scenario
}

// A trial is the outcome of a run that was made in order to learn something, and not to test.
type trial struct {
	*result.Result
	// snapshot is the run as a golden would hold it, and comparer compares it with another.
	snapshot *snapshot.Snapshot
	comparer snapshot.Comparer
	// exchanges holds its model calls. Unlike the rest, they may show secrets.
	exchanges []discover.Exchange
}

func (r runner) contract() *project.Contract { return r.scenario.Under }

// try runs cases side by side, and returns their trials in the same order, however they ended.
func (r runner) try(cases ...*scenario.Case) []trial {
	trials := make([]trial, len(cases))
	observed := make([]*scenario.Case, len(cases))
	for i, c := range cases {
		observed[i] = new(*c)
		observed[i].OnSnapshot = func(s *snapshot.Snapshot, comparer snapshot.Comparer) {
			trials[i].snapshot = s
			trials[i].comparer = comparer
		}
		observed[i].OnModelCall = func(request *chat.Request, response *chat.Response) {
			trials[i].exchanges = append(trials[i].exchanges, discover.Exchange{Request: request, Response: response})
		}
	}
	for i, outcome := range r.suite.Run(r.ctx, observed, nil).Cases {
		trials[i].Result = outcome
	}
	return trials
}

// run is like try, but returns an error if a case could not run or its model did not answer, since
// such a trial shows nothing about the agents.
func (r runner) run(cases ...*scenario.Case) ([]trial, error) {
	trials := r.try(cases...)
	for _, t := range trials {
		if t.Error != "" && t.BadInput {
			return nil, usage("%s", t.Error)
		}
		if t.Error != "" {
			return nil, errors.New(t.Error)
		}
		unanswered := usage("%s calls a model, and no recording answers it", t.ID).
			WithFix("add --live, and set the model's endpoint and key")
		if t.Status == result.Stale {
			return nil, staleTrial{unanswered, t.Result}
		}
		if t.breaks("model-miss") {
			return nil, unanswered
		}
	}
	return trials, r.ctx.Err()
}

// A staleTrial is the error of a trial whose model requests differ from the recorded ones.
type staleTrial struct {
	error
	result *result.Result
}

func (s staleTrial) Unwrap() error { return s.error }

// runChain runs the scenario from its input to its end several times, and compares it with no golden.
func (r runner) runChain(times int) ([]trial, error) {
	isChain := func(c *scenario.Case) bool { return c.Kind == scenario.Chain }
	chain := *r.scenario.Cases[slices.IndexFunc(r.scenario.Cases, isChain)]
	chain.NoGolden = true
	return r.run(slices.Repeat([]*scenario.Case{&chain}, times)...)
}

// runReceiver gives the receiver each handoff, once the sender's writes in golden have been made again.
// The receiver's writes are compared with the golden's, and its reply is not.
func (r runner) runReceiver(golden *snapshot.Snapshot, handoffs ...any) ([]trial, error) {
	cases := make([]*scenario.Case, len(handoffs))
	for i, handoff := range handoffs {
		own := &snapshot.Snapshot{
			Handoff: handoff, Writes: golden.Writes, Clock: golden.Clock, WritesPos: golden.WritesPos,
		}
		cases[i] = r.suite.ReceiverTrial(r.scenario, own)
	}
	return r.run(cases...)
}

// failures returns the findings that fail the trial, apart from those of some rules.
func (t trial) failures(except ...string) []result.Finding {
	return slices.DeleteFunc(slices.Clone(t.Findings), func(f result.Finding) bool {
		return f.Waived != "" || slices.Contains(except, f.Rule)
	})
}

func (t trial) breaks(rule string) bool {
	return slices.ContainsFunc(t.failures(), func(f result.Finding) bool { return f.Rule == rule })
}

// lastReply returns the reply with which the trial ended, or nil if there is none.
func (t trial) lastReply() any {
	for _, e := range slices.Backward(t.Events) {
		if e.Kind == trace.Replied {
			return e.Value
		}
	}
	return nil
}

// writesBy returns the writes of one agent that took effect.
func (t trial) writesBy(agent string) []snapshot.Write {
	return slices.DeleteFunc(slices.Clone(t.snapshot.Writes), func(w snapshot.Write) bool { return w.Agent != agent })
}

// checkFinished returns an error if an agent crashed or handed nothing over, so that nothing can be learnt.
func (t trial) checkFinished() error {
	for _, f := range t.Findings {
		if f.Rule == "crashed" || f.Rule == "no-handoff" {
			detail := cmp.Or(t.errorOutput(), "its reply: "+value.Short(t.lastReply()))
			return usage("%s\n%s", f.Message, detail).
				WithFix("give an input, and records with --data, on which both agents do their job")
		}
	}
	return nil
}

// errorOutput returns the end of the standard error of the last program that wrote any.
func (t trial) errorOutput() string {
	for _, e := range slices.Backward(t.Events) {
		if e.Reply != nil && !value.Blank(e.Reply.Log) {
			return strings.TrimSpace(e.Reply.Log)
		}
	}
	return ""
}

// findingText returns a finding as one line that names its rule.
func findingText(f result.Finding) string { return f.Message + " (" + f.Rule + ")" }
