package author

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/harness/internal/run/engine"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A Runner runs the agents of one planned scenario, and writes no golden.
type Runner struct {
	Ctx      context.Context
	Suite    *engine.Suite
	Scenario *scenario.Scenario
	// Progress, if it is set, gets a line for each batch of runs, which starts with Stage.
	Progress io.Writer
	Stage    string
}

// A Trial is the outcome of a run that was made in order to learn something, and not to test.
type Trial struct {
	*result.Result
	Draw *scenario.Draw // nil if its model answers are its own
	// Snapshot is the run as a golden would hold it, and Comparer compares it with another.
	Snapshot *snapshot.Snapshot
	Comparer snapshot.Comparer
	Route    []trace.Visit
	// Exchanges holds its model calls. Unlike the rest, they may show secrets.
	Exchanges []*transcript.Exchange
}

func (r Runner) Contract() *project.Contract { return r.Scenario.Under }

// Try runs cases side by side, and returns their trials in the same order, however they ended.
func (r Runner) Try(cases ...*scenario.Case) []Trial {
	trials := make([]Trial, len(cases))
	observed := make([]*scenario.Case, len(cases))
	for i, c := range cases {
		observed[i], trials[i].Draw = new(*c), c.Draw
		observed[i].OnSnapshot = func(s *snapshot.Snapshot, comparer snapshot.Comparer) {
			trials[i].Snapshot = s
			trials[i].Comparer = comparer
		}
		observed[i].OnRoute = func(route []trace.Visit) { trials[i].Route = route }
		observed[i].OnModelCall = func(request *chat.Request, response *chat.Response, began time.Time) {
			x := &transcript.Exchange{Request: request, Response: response, Began: began, Ended: time.Now()}
			trials[i].Exchanges = append(trials[i].Exchanges, x)
		}
	}
	progress := cmp.Or(r.Progress, io.Discard)
	fmt.Fprintf(progress, "%s: %s ", r.Stage, naming.Counted(len(cases), "run"))
	defer fmt.Fprintln(progress)
	for i, outcome := range r.Suite.Run(r.Ctx, observed, func(*result.Result) { fmt.Fprint(progress, ".") }).Cases {
		trials[i].Result = outcome
	}
	return trials
}

// Run is like Try, but returns an error if a case could not run or its model did not answer, since
// such a trial shows nothing about the agents.
func (r Runner) Run(cases ...*scenario.Case) ([]Trial, error) {
	trials := r.Try(cases...)
	for _, t := range trials {
		if err := t.CheckRan(); err != nil {
			return nil, err
		}
	}
	return trials, r.Ctx.Err()
}

func (t Trial) CheckRan() error {
	unanswered := value.Usage("%s calls a model, and no recording answers it", t.ID).
		WithFix("add --live, and set the model's endpoint and key")
	switch {
	case t.Error != "" && t.BadInput:
		return value.Usage("%s", t.Error)
	case t.Error != "":
		return errors.New(t.Error)
	case t.Status == result.Stale:
		return StaleTrial{unanswered, t.Result}
	case t.Breaks("model-miss"):
		return unanswered
	}
	return nil
}

// A StaleTrial is the error of a trial whose model requests differ from the recorded ones.
type StaleTrial struct {
	error
	Result *result.Result
}

func (s StaleTrial) Unwrap() error { return s.error }

// RunReceiver gives the receiver each handoff, once the sender's writes in golden have been made again.
// The receiver's writes are compared with the golden's, and its reply is not.
func (r Runner) RunReceiver(golden *snapshot.Snapshot, handoffs ...any) ([]Trial, error) {
	cases := make([]*scenario.Case, len(handoffs))
	for i, handoff := range handoffs {
		own := &snapshot.Snapshot{
			Handoff: handoff, Writes: golden.Writes, Clock: golden.Clock, WritesPos: golden.WritesPos,
		}
		cases[i] = r.Suite.ReceiverTrial(r.Scenario, own)
	}
	return r.Run(cases...)
}

// Failures returns the findings that fail the trial, apart from those of some rules.
func (t Trial) Failures(except ...string) []result.Finding {
	return slices.DeleteFunc(slices.Clone(t.Findings), func(f result.Finding) bool {
		return f.Waived != "" || slices.Contains(except, f.Rule)
	})
}

func (t Trial) Breaks(rule string) bool {
	return slices.ContainsFunc(t.Failures(), func(f result.Finding) bool { return f.Rule == rule })
}

// FindingText returns a finding as one line that names its rule.
func FindingText(f result.Finding) string { return f.Message + " (" + f.Rule + ")" }
