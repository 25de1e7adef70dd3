package author

import (
	"context"
	"io"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/internal/run/engine"
)

// LearnOptions says what to learn from. One of Inputs and Handoff is set.
type LearnOptions struct {
	engine.Options
	// Agents names the sender and the receiver, or one app. It may be empty if the project has only those.
	Agents []string
	// Inputs holds the one input, or the turns of a conversation.
	Inputs  []any
	Handoff any
	// Data lists files of records. The default is the project's fixtures, or else records that are made up.
	Data []string
	// Name is the scenario's. The default is its contract's.
	Name string
	// Progress, which may be nil, is told of each batch of runs on a live model.
	Progress io.Writer
}

// Learn runs two agents or an app, and writes a contract and a scenario for each handoff. It changes no
// contract that exists, and shows the lines that such a contract lacks instead.
func Learn(ctx context.Context, options LearnOptions) (Notes, error) {
	p, err := project.Load(options.Config)
	if err != nil {
		return nil, err
	}
	app, err := appToLearn(p, options.Agents)
	if err != nil {
		return nil, err
	}
	l := &learner{runner: runner{ctx: ctx}, options: options, project: p}
	defer l.close()
	if options.Live {
		l.progress = options.Progress
	}
	if app != nil {
		err = learnApp(l, app)
	} else {
		err = learnPair(l)
	}
	return append(l.broken, l.notes...), withoutDraftName(err)
}

// A learner runs drafts as if they had been written. Its runner is that of the drafts last loaded.
type learner struct {
	runner
	options LearnOptions
	project *project.Project // as its file stands
	notes   Notes
	// broken comes before the other notes. It has one for each of the breaches: a rule, with the agent that broke it.
	broken   Notes
	breaches [][2]string
}

// load makes the learner run a scenario, in the project as it would be with some additions.
// The model answers that earlier drafts have paid for stay on offer.
func (l *learner) load(sc *scenarioDraft, additions ...addition) error {
	earlier := l.suite
	l.close()
	p, err := loadWith(l.project, additions...)
	if err != nil {
		return err
	}
	if l.suite, err = engine.Open(p, l.options.Options); err != nil {
		return err
	}
	if earlier != nil {
		l.suite.Adopt(earlier)
	}
	l.scenario, err = sc.plan(l.suite)
	return err
}

func (l *learner) close() {
	if l.suite != nil {
		l.suite.Close()
		l.suite = nil
	}
}

// warnOfUnstable notes what differs between runs and cannot be excused.
func (l *learner) warnOfUnstable(places []string) {
	const remark = "differs from run to run, and is neither free text nor a new value, so the golden may not hold"
	for _, place := range places {
		l.notes.add("unstable", "%s %s", place, remark)
	}
}

// write creates the scenarios, and then edits the project's file.
func (l *learner) write(scenarios []*scenarioDraft, additions ...addition) error {
	wrote, err := writeScenarios(l.project, scenarios...)
	l.notes = append(l.notes, wrote...)
	if err != nil {
		return err
	}
	added, err := writeAdditions(l.project, additions...)
	l.notes = append(l.notes, added...)
	return err
}

// expectedCalls returns an entry of expect.calls for each operation among the writes.
func expectedCalls(writes []snapshot.Write) (calls []any) {
	times := map[string]int{}
	for _, w := range writes {
		times[w.Op]++
	}
	for _, op := range project.Names(times) {
		calls = append(calls, map[string]any{"op": op, "times": times[op]})
	}
	return calls
}
