package author

import (
	"context"
	"errors"
	"slices"

	"example.com/baton/harness/internal/engine"
	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/scenario"
	"example.com/baton/harness/internal/snapshot"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// A bench runs one scenario's agents on handoffs that are not its own.
type bench struct {
	ctx      context.Context
	suite    *engine.Suite
	scenario *scenario.Scenario
	contract *project.Contract
}

// run plays cases side by side. One that could not run, or whose model did not answer, shows nothing.
func (b bench) run(cases ...*scenario.Case) ([]*result.Result, error) {
	results := b.suite.Run(b.ctx, cases, nil).Cases
	for _, r := range results {
		if r.Error != "" {
			return nil, errors.New(r.Error)
		}
		if breaks(r, "model-miss") {
			return nil, usage("%s calls a model, and no recording answers this handoff", r.ID).WithFix("add --live")
		}
	}
	return results, b.ctx.Err()
}

// receive gives the receiver each handoff, after g's sender's writes, and compares its writes with g's.
func (b bench) receive(g *snapshot.Snapshot, handoffs ...any) ([]*result.Result, error) {
	cases := make([]*scenario.Case, len(handoffs))
	for i, handoff := range handoffs {
		own := *g
		own.Handoff = handoff
		// What counts here is what the receiver does, and not how it answers.
		own.Reply, own.ReplyPos = nil, value.Pos{}
		cases[i] = b.suite.ReceiverTrial(b.scenario, &own)
	}
	return b.run(cases...)
}

// writes returns the writes of a run as a golden holds them.
func (b bench) writes(r *result.Result) []snapshot.Write {
	return snapshot.WritesOf(trace.New(r.Events).Calls, b.contract, nil)
}

func breaks(r *result.Result, rule string) bool {
	return slices.ContainsFunc(r.Findings, func(f result.Finding) bool { return f.Rule == rule && f.Waived == "" })
}

// faults returns the findings that fail a run, but for those of some rules.
func faults(r *result.Result, except ...string) []result.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f result.Finding) bool { return f.Waived != "" || slices.Contains(except, f.Rule) })
}

// replyOf returns the event with which a run ended.
func replyOf(r *result.Result) trace.Event {
	for _, e := range slices.Backward(r.Events) {
		if e.Kind == trace.Replied {
			return e
		}
	}
	return trace.Event{Reply: &trace.Reply{}}
}
