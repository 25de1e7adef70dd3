package learn

import (
	"os"
	"slices"
	"strings"

	"example.com/baton/harness/internal/author"
	"example.com/baton/harness/internal/author/discover"
	"example.com/baton/harness/internal/author/yaml"
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/golden"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// An appLearner drafts the agents of one app, and a contract and a scenario for each of its handoffs.
type appLearner struct {
	*learner
	// base is what the scenarios have in common: the conversation and the data.
	base scenarioDraft
	// exploration is what the app showed when it ran under no contract.
	exploration
}

func learnApp(base *learner) error {
	l := &appLearner{learner: base}
	switch {
	case l.options.Handoff != nil:
		return value.Usage("the app %q runs whole, so its receiver cannot be given a handoff", l.app.Name).
			WithFix("give what the user says, with one --input for each turn")
	case !l.options.Live:
		return value.Usage("learn finds the agents of %q in its model calls, so it needs the real model", l.app.Name).
			WithFix("add --live, and set the model's endpoint and key, such as OPENAI_BASE_URL and OPENAI_API_KEY")
	}
	if err := l.explore(); err != nil {
		return err
	}
	handoffs, err := l.findHandoffs()
	if err != nil {
		return err
	}
	if err := l.sample(handoffs); err != nil {
		return err
	}
	if err := l.rehearse(handoffs); err != nil {
		return err
	}
	return l.save(handoffs)
}

// save writes the drafts and their recordings.
func (l *appLearner) save(handoffs []*appHandoff) error {
	var scenarios []*scenarioDraft
	var ids []string
	for _, h := range handoffs {
		id := h.scenario.id()
		if h.twin == nil {
			scenarios = append(scenarios, h.scenario)
		} else {
			id = scenario.IDOf(h.twin.Pos.File)
			l.noteTwin(h)
		}
		ids = append(ids, value.ShellWord(id))
	}
	if err := l.write(scenarios...); err != nil {
		return err
	}
	recordings, err := l.Suite.Goldens.Commit()
	if err != nil {
		return err
	}
	if n := len(recordings); n > 0 {
		l.notes.Add("wrote", "%s of the model's answers, under %s/", naming.Counted(n, "recording"), golden.Folder)
	}
	if len(l.project.Contracts) == 0 {
		ids = nil // There are no other scenarios to record again by mistake.
	}
	command := strings.Join(append([]string{"baton test --record-changed --update"}, ids...), " ")
	l.notes.Add("next", "review the drafts, then: %s", command)
	return nil
}

// noteTwin says that a scenario stays as it is, and what its draft would have expected instead.
func (l *appLearner) noteTwin(h *appHandoff) {
	l.notes.Add("kept", "%s has these turns already, so it and its recordings stay as they are", h.twin.Pos.File)
	expect := h.scenario.expect
	if len(expect) > 0 && value.Text(expect) != value.Text(value.AsObject(h.twin.Value)["expect"]) {
		lines := yaml.BlockEntry("expect", l.secrets.Redactor(l.options.Inputs).Value(expect))
		l.notes.Add("", "these runs suggest for it:\n%s", strings.TrimSpace(lines))
	}
}

// scenarioName returns the name that the options give, or else one after the contract that no file has yet.
func (l *appLearner) scenarioName(contract string, isOneOfSeveral bool) string {
	if given := l.options.Name; given != "" && isOneOfSeveral {
		return given + "-" + contract
	} else if given != "" {
		return given
	}
	return discover.UnusedName(contract, "-", func(name string) bool {
		_, err := os.Lstat(l.project.Abs((&scenarioDraft{name: name}).file()))
		return err == nil
	})
}

// conductAll loads the drafts as they stand now, and runs the experiments of all the handoffs side by side.
func (l *appLearner) conductAll(handoffs []*appHandoff, plan func(*appHandoff, *scenario.Scenario) []experiment) error {
	if err := l.load(handoffs[0].scenario); err != nil {
		return err
	}
	l.Suite.Goldens.Begin() // No recording is written before the drafts are.
	var experiments []experiment
	for _, h := range handoffs {
		sc, err := h.scenario.plan(l.Suite)
		if err != nil {
			return err
		}
		for _, e := range plan(h, sc) {
			experiments = append(experiments, experiment{e.cases, func(trials []author.Trial) {
				e.conclude(trials)
				if h.twin != nil {
					l.discardRecordings(trials)
				}
			}})
		}
	}
	return conduct(l.Runner, experiments...)
}

// sample judges every draw under each handoff's contract, and drafts what varies and what the scenario expects.
func (l *appLearner) sample(handoffs []*appHandoff) error {
	l.Stage = "judging each handoff"
	err := l.conductAll(handoffs, func(h *appHandoff, sc *scenario.Scenario) []experiment {
		return []experiment{{onDraws(chainOf(sc), l.draws...), func(trials []author.Trial) { h.trials = trials }}}
	})
	if err != nil {
		return err
	}
	for _, h := range handoffs {
		agreeing := l.follow(h.trials)
		h.usual = agreeing[0]
		if err := h.usual.CheckRan(); err != nil {
			return err
		}
		exemptions, unstable := findVarying(agreeing, l.Scenario.Text())
		h.contract.exemptions = exemptions
		if len(h.usual.Failures()) == 0 { // What breaks a rule is nothing to expect.
			l.expectWhatAllDid(h, agreeing)
		}
		l.notes.Add("handoff", "%s → %s%s", h.contract.from, h.contract.to, describeIDs(h.ids))
		l.notes = append(l.notes, h.contract.describeExemptions()...)
		l.warnOfUnstable(unstable)
	}
	return nil
}

// rehearse records every draw of the drafted cases, and tries the removals and the probes.
func (l *appLearner) rehearse(handoffs []*appHandoff) error {
	l.Stage, l.options.Record = "trying the removals and the probes", true
	err := l.conductAll(handoffs, func(h *appHandoff, sc *scenario.Scenario) []experiment {
		chains := experiment{onDraws(chainOf(sc), l.draws...), func([]author.Trial) {}}
		return slices.Concat([]experiment{chains}, l.removals(h, sc), l.probing(sc, h.contract, h.usual))
	})
	for _, h := range handoffs {
		l.noteProbes(h.contract)
	}
	return err
}

// expectWhatAllDid makes the scenario expect the route, and the receiver's writes, of some runs that agree.
func (l *appLearner) expectWhatAllDid(h *appHandoff, trials []author.Trial) {
	route, calls := routeOf(l.app, trials[0].Route), expectedCalls(writesBy(trials[0], h.contract.to))
	goesElsewhere := func(t author.Trial) bool { return !value.Equal(routeOf(l.app, t.Route), route) }
	if l.hasFixedRoute(trials[0].Route) && !slices.ContainsFunc(trials, goesElsewhere) {
		h.scenario.expect["route"] = route
	}
	for _, call := range calls {
		expectIDInResult(call.(map[string]any), h, trials)
	}
	if len(calls) > 0 {
		h.scenario.expect["calls"] = calls
	}
}

// expectIDInResult makes an entry of expect.calls want the id that every text from its tool has named. The
// record is then checked even if the contract excuses the text's wording.
func expectIDInResult(call map[string]any, h *appHandoff, trials []author.Trial) {
	var results []any
	for _, t := range trials {
		for _, w := range writesBy(t, h.contract.to) {
			if w.Op == call["op"] {
				results = append(results, w.Result)
			}
		}
	}
	for _, id := range h.ids {
		wanted := value.Text(id.Values[0])
		lacksID := func(result any) bool {
			text, _ := result.(string)
			return !value.HasToken(text, wanted)
		}
		if !slices.ContainsFunc(results, lacksID) {
			call["response"] = map[string]any{"$contains": wanted}
			return
		}
	}
}

// routeOf returns what a scenario expects as its route. It leaves out side calls.
func routeOf(app *project.App, visits []trace.Visit) (route []any) {
	for _, agent := range trace.InFixedOrder(visits, trace.AgentsOf(visits)) {
		if name, isMember := strings.CutPrefix(agent, app.Name+"."); isMember {
			route = append(route, name)
		}
	}
	return slices.Compact(route)
}

// removals returns an experiment for each id that crosses, on every draw in which the handoff took place.
func (l *appLearner) removals(h *appHandoff, sc *scenario.Scenario) (experiments []experiment) {
	var draws []int
	for _, t := range h.trials {
		if t.Error == "" && !t.Breaks("no-handoff") {
			draws = append(draws, t.Draw.Answers)
		}
	}
	for _, c := range sc.Cases {
		crosses := slices.ContainsFunc(h.ids, func(id discover.ID) bool { return id.Name == c.Path && id.Crossed })
		if c.Kind == scenario.Without && crosses {
			c.Golden = h.usual.Snapshot
			conclude := func(trials []author.Trial) { l.concludeRemoval(h.contract, c.Path, trials) }
			experiments = append(experiments, experiment{onDraws(c, draws...), conclude})
		}
	}
	return experiments
}

// concludeRemoval marks an id as recoverable if the receiver looked it up more than once, and reports any other answer
// than a question.
func (l *appLearner) concludeRemoval(contract *contractDraft, id string, trials []author.Trial) {
	all := len(trials)
	hasRecovered := func(t author.Trial) bool { return t.Verdict == "recovered" }
	if times := countOf(trials, hasRecovered); times > 1 {
		contract.markRecoverable(id)
		l.notes.Add("removal", "without %s, %s looks it up%s", id, contract.to, inRuns(times, all))
		trials = slices.DeleteFunc(trials, hasRecovered)
	}
	hasFailed := func(t author.Trial) bool { return firstFailure([]author.Trial{t}) != "" }
	if times := countOf(trials, func(t author.Trial) bool { return t.Verdict == "asked" && !hasFailed(t) }); times > 0 {
		l.notes.Add("removal", "without %s, %s asks for it%s", id, contract.to, inRuns(times, all))
	}
	if times := countOf(trials, hasFailed); times > 0 {
		l.notes.Add("fails", "without %s%s: %s", id, inRuns(times, all), firstFailure(trials))
	}
}
