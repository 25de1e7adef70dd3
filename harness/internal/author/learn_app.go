package author

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"example.com/baton/harness/internal/author/discover"
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/internal/value"
)

// An appLearner drafts the agents of one app, and a contract and a scenario for each of its handoffs.
type appLearner struct {
	*learner
	app *project.App
	// base is what the scenarios have in common: the conversation and the data.
	base scenarioDraft
	// exploration is what the app showed when it ran under no contract.
	exploration
	// additions holds the app's new agents and the gateway's new masks.
	additions []addition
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
		return nil, usage("name the app").WithFix("choose one of %s", strings.Join(apps, ", "))
	}
	return p.Apps[apps[0]], nil
}

func learnApp(base *learner, app *project.App) error {
	switch {
	case base.options.Handoff != nil:
		return usage("the app %q runs whole, so its receiver cannot be given a handoff", app.Name).
			WithFix("give what the user says, with one --input for each turn")
	case !base.options.Live:
		return usage("learn finds the agents of %q in its model calls, so it needs the real model", app.Name).
			WithFix("add --live, and set the model's endpoint and key, such as OPENAI_BASE_URL and OPENAI_API_KEY")
	}
	l := &appLearner{learner: base, app: app}
	if err := l.explore(); err != nil {
		return err
	}
	handoffs, err := l.findHandoffs()
	if err != nil {
		return err
	}
	var scenarios []*scenarioDraft
	var contracts []addition
	var ids []string
	for _, h := range handoffs {
		h.scenario.name = l.scenarioName(h.contract.name, len(handoffs) > 1)
		if err := l.learnHandoff(h); err != nil {
			return err
		}
		scenarios = append(scenarios, h.scenario)
		contracts = append(contracts, h.contract.addition())
		ids = append(ids, value.ShellWord(h.scenario.id()))
	}
	if err := l.write(scenarios, slices.Concat(l.additions, contracts)...); err != nil {
		return err
	}
	if len(l.project.Contracts) == 0 {
		ids = nil // There are no other scenarios to record again by mistake.
	}
	command := strings.Join(append([]string{"baton test --record --update"}, ids...), " ")
	l.notes.add("next", "review the drafts, then: %s", command)
	return nil
}

// scenarioName returns the name that the options give, or else one after the contract that no file has yet.
func (l *appLearner) scenarioName(contract string, isOneOfSeveral bool) string {
	if given := l.options.Name; given != "" && isOneOfSeveral {
		return given + "-" + contract
	} else if given != "" {
		return given
	}
	draft := scenarioDraft{name: contract}
	for n := 2; ; n++ {
		if _, err := os.Lstat(l.project.Abs(draft.file())); err != nil {
			return draft.name
		}
		draft.name = fmt.Sprintf("%s-%d", contract, n)
	}
}

// loadHandoff makes later runs follow a handoff's drafts as they stand now.
func (l *appLearner) loadHandoff(h *appHandoff) error {
	return l.load(h.scenario, append(slices.Clone(l.additions), h.contract.addition())...)
}

// learnHandoff completes the drafts of one handoff: what varies, what the scenario expects, which ids the
// receiver can find again, and which probes it passes.
func (l *appLearner) learnHandoff(h *appHandoff) error {
	if err := l.loadHandoff(h); err != nil {
		return err
	}
	trials, err := l.runChain(sampleRuns)
	if err != nil {
		return err
	}
	exemptions, unstable := findVarying(trials, l.scenario.Text())
	h.contract.exemptions = exemptions
	l.expectWhatAllDid(h, trials)
	l.notes.add("handoff", "%s → %s%s", h.contract.from, h.contract.to, describeIDs(h.ids))
	l.notes = append(l.notes, h.contract.describeExemptions()...)
	l.warnOfUnstable(unstable)
	l.warnOfFailures(trials[0])
	if len(trials[0].failures()) > 0 {
		return nil
	}
	if err := l.loadHandoff(h); err != nil {
		return err
	}
	if err := l.tryRemovals(h, trials[0]); err != nil {
		return err
	}
	return l.addProbes(h.contract, trials[0].snapshot)
}

// expectWhatAllDid makes the scenario expect the route, and the receiver's writes, that every trial had.
func (l *appLearner) expectWhatAllDid(h *appHandoff, trials []trial) {
	route, calls := l.routeOf(trials[0]), expectedCalls(trials[0].writesBy(h.contract.to))
	for _, t := range trials[1:] {
		if !value.Equal(l.routeOf(t), route) {
			route = nil
		}
		again := expectedCalls(t.writesBy(h.contract.to))
		calls = slices.DeleteFunc(calls, func(call any) bool {
			return !slices.ContainsFunc(again, func(other any) bool { return value.Equal(call, other) })
		})
	}
	for _, call := range calls {
		expectIDInResult(call.(map[string]any), h, trials)
	}
	if route != nil {
		h.scenario.expect["route"] = route
	}
	if len(calls) > 0 {
		h.scenario.expect["calls"] = calls
	}
}

// expectIDInResult makes an entry of expect.calls want the id that every text from its tool has named. The
// record is then checked even if the contract excuses the text's wording.
func expectIDInResult(call map[string]any, h *appHandoff, trials []trial) {
	var results []any
	for _, t := range trials {
		for _, w := range t.writesBy(h.contract.to) {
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

// routeOf returns the short names of the agents that worked in a trial, in order.
func (l *appLearner) routeOf(t trial) (route []any) {
	for _, e := range t.Events {
		name, isMember := strings.CutPrefix(e.Agent, l.app.Name+".")
		if isMember && e.Model != nil && (route == nil || route[len(route)-1] != name) {
			route = append(route, name)
		}
	}
	return route
}

// tryRemovals takes each id away. One that the receiver then looks up is marked as recoverable, and any
// other answer than a question is reported.
func (l *appLearner) tryRemovals(h *appHandoff, whole trial) error {
	var cases []*scenario.Case
	for _, c := range l.scenario.Cases {
		crosses := slices.ContainsFunc(h.ids, func(id discover.ID) bool { return id.Name == c.Path && id.Crossed })
		if c.Kind == scenario.Without && crosses {
			c.Golden = whole.snapshot
			cases = append(cases, c)
		}
	}
	for i, t := range l.try(cases...) {
		id, receiver := cases[i].Path, h.contract.to
		switch reason := firstFailure([]trial{t}); {
		case t.Verdict == "recovered":
			h.contract.markRecoverable(id)
			l.notes.add("removal", "without %s, %s looks it up", id, receiver)
		case reason != "":
			l.notes.add("fails", "without %s: %s", id, reason)
		case t.Verdict == "asked":
			l.notes.add("removal", "without %s, %s asks for it", id, receiver)
		}
	}
	return l.ctx.Err()
}
