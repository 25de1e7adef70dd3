// Package learn drafts contracts and scenarios from what the agents do ([FromRuns]) or have done ([FromTrace]), and
// checks that contracts still fit their receivers ([CheckIDs]).
package learn

import (
	"context"
	"io"
	"slices"
	"strings"

	"example.com/baton/harness/internal/author"
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/harness/internal/report"
	"example.com/baton/harness/internal/run/engine"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// Options says what to learn from. One of Inputs and Handoff is set.
type Options struct {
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

// FromRuns runs two agents or an app, and writes a contract and a scenario for each handoff. It changes no
// contract that exists, and shows the lines that such a contract lacks instead.
func FromRuns(ctx context.Context, options Options) (author.Notes, error) {
	l, err := newLearner(ctx, options)
	if err != nil {
		return nil, err
	}
	defer l.Suite.Close()
	if l.app != nil {
		err = learnApp(l)
	} else {
		err = learnPair(l)
	}
	return slices.Concat(l.broken, l.spending(), l.notes), err
}

// A learner holds the drafts of one `baton learn`, and runs them as if they had been written.
type learner struct {
	author.Runner // that of the scenario last loaded
	options       Options
	project       *project.Project // as its file stands
	app           *project.App     // nil if the agents are separate programs
	secrets       redact.Secrets   // what must not be written into the project's files

	// additions holds what the project's file gains besides the contracts, such as an app's agents.
	additions []addition
	contracts []*contractDraft

	notes author.Notes
	// broken comes before the other notes. It has one for each of the breaches: a rule, with the agent that broke it.
	broken   author.Notes
	breaches [][2]string
	// spent holds what the live model calls cost under each earlier draft.
	spent []*result.Spending
}

// newLearner opens the project. The caller closes the learner's suite.
func newLearner(ctx context.Context, options Options) (l *learner, err error) {
	l = &learner{Runner: author.Runner{Ctx: ctx}, options: options}
	if options.Live {
		l.Progress = options.Progress
	}
	if l.project, err = project.Load(options.Config); err != nil {
		return nil, err
	}
	if l.app, err = appToLearn(l.project, options.Agents); err != nil {
		return nil, err
	}
	if l.Suite, err = engine.Open(l.project, options.Options); err != nil {
		return nil, err
	}
	l.secrets = redact.Secrets{Project: l.project, Environment: l.Suite.Environment}
	for _, api := range l.project.APIs {
		l.secrets.Tokens = append(l.secrets.Tokens, l.Suite.Environment.Get(api.TokenEnv))
	}
	return l, nil
}

// appToLearn returns the app that the options are about, or nil if they are about two separate agents.
func appToLearn(p *project.Project, names []string) (*project.App, error) {
	apps := project.Names(p.Apps)
	switch {
	case len(names) == 1 && len(apps) > 0:
		if p.Apps[names[0]] == nil {
			return nil, value.Name{Text: names[0]}.Unknown("app", apps)
		}
		return p.Apps[names[0]], nil
	case len(names) > 0 || len(apps) == 0:
		return nil, nil
	case len(apps) > 1:
		return nil, value.Usage("name the app").WithFix("choose one of %s", strings.Join(apps, ", "))
	}
	return p.Apps[apps[0]], nil
}

// shortName returns an agent's name without its app's.
func (l *learner) shortName(agent string) string {
	if l.app == nil {
		return agent
	}
	return strings.TrimPrefix(agent, l.app.Name+".")
}

func (l *learner) allAdditions() []addition {
	all := slices.Clone(l.additions)
	for _, contract := range l.contracts {
		all = append(all, contract.addition())
	}
	return all
}

// load makes the learner run a scenario, in the project as it would be with the drafts as they stand now.
func (l *learner) load(sc *scenarioDraft) error {
	p, err := loadWith(l.project, l.allAdditions())
	if err != nil {
		return err
	}
	l.spent = append(l.spent, l.Suite.Spent())
	l.Suite.Redraft(p, l.options.Record)
	l.Scenario, err = sc.plan(l.Suite)
	return err
}

// spending says what all the live model calls have cost, if there were any.
func (l *learner) spending() (notes author.Notes) {
	all := append(l.spent, l.Suite.Spent())
	if slices.ContainsFunc(all, func(s *result.Spending) bool { return s != nil && s.Calls > 0 }) {
		notes.Add("spent", "%s", report.Spent(all...))
	}
	return notes
}

// warnOfUnstable notes what differs between runs and cannot be excused.
func (l *learner) warnOfUnstable(places []string) {
	const remark = "differs from run to run, and is neither free text nor a new value, so the golden may not hold"
	for _, place := range places {
		l.notes.Add("unstable", "%s %s", place, remark)
	}
}

// write creates the scenarios' files, with no secret in them, and then edits the project's. If any of them exists, it
// writes nothing.
func (l *learner) write(scenarios ...*scenarioDraft) error {
	contents := map[string][]byte{}
	for _, sc := range scenarios {
		hide := l.secrets.Redactor(sc.input, sc.conversation, sc.handoff)
		contents[sc.file()] = []byte(author.ScenarioHeader(l.project) + sc.text(hide))
	}
	if _, err := author.Create(l.project.Dir, contents); err != nil {
		return err
	}
	for _, sc := range scenarios {
		l.notes.Add("wrote", "%s", sc.file())
	}
	added, err := writeAdditions(l.project, l.allAdditions())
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
