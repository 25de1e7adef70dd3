package author

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/harness/internal/run/engine"
	"example.com/baton/harness/internal/run/gateway"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A runner runs the agents of one planned scenario, and writes no golden.
type runner struct {
	ctx      context.Context
	suite    *engine.Suite
	scenario *scenario.Scenario
	// progress, if it is set, gets a line for each batch of runs, which starts with stage.
	progress io.Writer
	stage    string
}

// A trial is the outcome of a run that was made in order to learn something, and not to test.
type trial struct {
	*result.Result
	draw *scenario.Draw // nil if its model answers are its own
	// snapshot is the run as a golden would hold it, and comparer compares it with another.
	snapshot *snapshot.Snapshot
	comparer snapshot.Comparer
	// exchanges holds its model calls. Unlike the rest, they may show secrets.
	exchanges []*transcript.Exchange
}

func (r runner) contract() *project.Contract { return r.scenario.Under }

// try runs cases side by side, and returns their trials in the same order, however they ended.
func (r runner) try(cases ...*scenario.Case) []trial {
	trials := make([]trial, len(cases))
	observed := make([]*scenario.Case, len(cases))
	for i, c := range cases {
		observed[i], trials[i].draw = new(*c), c.Draw
		observed[i].OnSnapshot = func(s *snapshot.Snapshot, comparer snapshot.Comparer) {
			trials[i].snapshot = s
			trials[i].comparer = comparer
		}
		observed[i].OnModelCall = func(request *chat.Request, response *chat.Response) {
			x := &transcript.Exchange{Request: request, Response: response}
			trials[i].exchanges = append(trials[i].exchanges, x)
		}
	}
	progress := cmp.Or(r.progress, io.Discard)
	fmt.Fprintf(progress, "%s: %s ", r.stage, naming.Counted(len(cases), "run"))
	defer fmt.Fprintln(progress)
	for i, outcome := range r.suite.Run(r.ctx, observed, func(*result.Result) { fmt.Fprint(progress, ".") }).Cases {
		trials[i].Result = outcome
	}
	return trials
}

// An experiment is some cases, and what to conclude from their trials.
type experiment struct {
	cases    []*scenario.Case
	conclude func([]trial)
}

// conduct runs the cases of all the experiments side by side, and then has each conclude in turn.
func (r runner) conduct(experiments ...experiment) error {
	var cases []*scenario.Case
	for _, e := range experiments {
		cases = append(cases, e.cases...)
	}
	trials := r.try(cases...)
	if err := r.ctx.Err(); err != nil {
		return err
	}
	for _, e := range experiments {
		e.conclude(trials[:len(e.cases)])
		trials = trials[len(e.cases):]
	}
	return nil
}

// run is like try, but returns an error if a case could not run or its model did not answer, since
// such a trial shows nothing about the agents.
func (r runner) run(cases ...*scenario.Case) ([]trial, error) {
	trials := r.try(cases...)
	for _, t := range trials {
		if err := t.checkRan(); err != nil {
			return nil, err
		}
	}
	return trials, r.ctx.Err()
}

func (t trial) checkRan() error {
	unanswered := value.Usage("%s calls a model, and no recording answers it", t.ID).
		WithFix("add --live, and set the model's endpoint and key")
	switch {
	case t.Error != "" && t.BadInput:
		return value.Usage("%s", t.Error)
	case t.Error != "":
		return errors.New(t.Error)
	case t.Status == result.Stale:
		return staleTrial{unanswered, t.Result}
	case t.breaks("model-miss"):
		return unanswered
	}
	return nil
}

// A staleTrial is the error of a trial whose model requests differ from the recorded ones.
type staleTrial struct {
	error
	result *result.Result
}

func (s staleTrial) Unwrap() error { return s.error }

// chainOf returns the case that runs a scenario from its input to its end, compared with no golden.
func chainOf(sc *scenario.Scenario) *scenario.Case {
	chain := *sc.Cases[slices.IndexFunc(sc.Cases, func(c *scenario.Case) bool { return c.Kind == scenario.Chain })]
	chain.NoGolden = true
	return &chain
}

func (r runner) runChain(times int) ([]trial, error) {
	return r.run(slices.Repeat([]*scenario.Case{chainOf(r.scenario)}, times)...)
}

// onDraws returns a run of a case on each of some draws of the model's answers, to be recorded in that order.
func onDraws(c *scenario.Case, draws ...int) (cases []*scenario.Case) {
	for i, draw := range draws {
		cases = append(cases, new(*c))
		cases[i].Draw = &scenario.Draw{Answers: draw, Recording: i, Recordings: len(draws)}
	}
	return cases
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

// isLive reports whether a real model answered, so that another run may go otherwise.
func (t trial) isLive() bool { return t.Models == gateway.Live }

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
			return value.Usage("%s\n%s", f.Message, detail).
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
