package learn

import (
	"cmp"
	"slices"
	"strings"

	"example.com/baton/harness/internal/author"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/internal/run/gateway"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// An experiment is some cases, and what to conclude from their trials.
type experiment struct {
	cases    []*scenario.Case
	conclude func([]author.Trial)
}

// conduct runs the cases of all the experiments side by side, and then has each conclude in turn.
func conduct(r author.Runner, experiments ...experiment) error {
	var cases []*scenario.Case
	for _, e := range experiments {
		cases = append(cases, e.cases...)
	}
	trials := r.Try(cases...)
	if err := r.Ctx.Err(); err != nil {
		return err
	}
	for _, e := range experiments {
		e.conclude(trials[:len(e.cases)])
		trials = trials[len(e.cases):]
	}
	return nil
}

// chainOf returns the case that runs a scenario from its input to its end, compared with no golden.
func chainOf(sc *scenario.Scenario) *scenario.Case {
	chain := *sc.Cases[slices.IndexFunc(sc.Cases, func(c *scenario.Case) bool { return c.Kind == scenario.Chain })]
	chain.NoGolden = true
	return &chain
}

func runChain(r author.Runner, times int) ([]author.Trial, error) {
	return r.Run(slices.Repeat([]*scenario.Case{chainOf(r.Scenario)}, times)...)
}

// onDraws returns a run of a case on each of some draws of the model's answers, to be recorded in that order.
func onDraws(c *scenario.Case, draws ...int) (cases []*scenario.Case) {
	for i, draw := range draws {
		cases = append(cases, new(*c))
		cases[i].Draw = &scenario.Draw{Answers: draw, Recording: i, Recordings: len(draws)}
	}
	return cases
}

// isLive reports whether a real model answered, so that another run may go otherwise.
func isLive(t author.Trial) bool { return t.Models == gateway.Live }

// lastReply returns the reply with which the trial ended, or nil if there is none.
func lastReply(t author.Trial) any {
	for _, e := range slices.Backward(t.Events) {
		if e.Kind == trace.Replied {
			return e.Value
		}
	}
	return nil
}

// writesBy returns the writes of one agent that took effect.
func writesBy(t author.Trial, agent string) []snapshot.Write {
	return slices.DeleteFunc(slices.Clone(t.Snapshot.Writes), func(w snapshot.Write) bool { return w.Agent != agent })
}

// checkFinished returns an error if an agent crashed or handed nothing over, so that nothing can be learnt.
func checkFinished(t author.Trial) error {
	for _, f := range t.Findings {
		if f.Rule == "crashed" || f.Rule == "no-handoff" {
			detail := cmp.Or(errorOutput(t), "its reply: "+value.Short(lastReply(t)))
			return value.Usage("%s\n%s", f.Message, detail).
				WithFix("give an input, and records with --data, on which both agents do their job")
		}
	}
	return nil
}

// errorOutput returns the end of the standard error of the last program that wrote any.
func errorOutput(t author.Trial) string {
	for _, e := range slices.Backward(t.Events) {
		if e.Reply != nil && !value.Blank(e.Reply.Log) {
			return strings.TrimSpace(e.Reply.Log)
		}
	}
	return ""
}
