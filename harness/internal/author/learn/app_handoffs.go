package learn

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/author"
	"example.com/baton/harness/internal/config/scenario"

	"example.com/baton/harness/internal/author/discover"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// An appHandoff is one handoff inside an app, with its drafts.
type appHandoff struct {
	ids      []discover.ID
	contract *contractDraft
	scenario *scenarioDraft
	// twin is a scenario that the project has already, and that the draft would repeat. It may be nil.
	twin *value.Node
	// trials holds a run on each draw under the contract, and usual is the one that the draft follows.
	trials []author.Trial
	usual  author.Trial
}

// findHandoffs runs the app with its agents declared, and starts the drafts for each handoff that the
// trace shows. A return to an agent that worked before counts only if that agent uses an id from it.
func (l *appLearner) findHandoffs() (handoffs []*appHandoff, err error) {
	trials, err := l.survey()
	if err != nil {
		return nil, err
	}
	agreeing, _ := agreement(trials, "expectation")
	survey := agreeing[0]
	l.noteWrites(survey)
	pairs := l.sideBySide() // Neither of those hands over to the other, whichever came first.
	hasWorked := map[string]bool{}
	for _, seen := range survey.Handoffs {
		pair := [2]string{seen.From, seen.To}
		hasWorked[seen.From] = true
		if slices.Contains(pairs, pair) {
			continue
		}
		pairs = append(pairs, pair)
		ids := l.agreedIDs(slices.Concat(agreeing[:1], trials), seen)
		if hasWorked[seen.To] && !slices.ContainsFunc(ids, func(id discover.ID) bool { return id.Crossed }) {
			continue
		}
		handoffs = append(handoffs, l.draftHandoff(seen.From, seen.To, ids))
	}
	if len(handoffs) == 0 {
		return nil, l.errNoHandoff()
	}
	for _, h := range handoffs {
		h.scenario.name = l.scenarioName(h.contract.name, len(handoffs) > 1)
	}
	return handoffs, nil
}

// sideBySide returns the agents that were seen to wait for their models at the same time, with each pair in both
// orders.
func (l *appLearner) sideBySide() (pairs [][2]string) {
	for _, agent := range l.agents {
		for _, other := range l.agents {
			if agent.Name != other.Name && agent.Overlaps(other, l.runs) {
				pairs = append(pairs, [2]string{l.app.Name + "." + agent.Name, l.app.Name + "." + other.Name})
			}
		}
	}
	return pairs
}

// hasFixedRoute reports whether a route allows for all the agents that run side by side. It does if one model turn
// starts them, and does not if the code does.
func (l *appLearner) hasFixedRoute(route []trace.Visit) bool {
	return !slices.ContainsFunc(l.sideBySide(), func(pair [2]string) bool {
		isSibling := func(v trace.Visit) bool { return v.Beside && slices.Contains(pair[:], v.Agent) }
		return !slices.ContainsFunc(route, isSibling)
	})
}

// survey runs the app on each draw, under a contract between its first two agents. Any contract would do, since the
// trace lists every handoff.
func (l *appLearner) survey() ([]author.Trial, error) {
	if len(l.agents) < 2 {
		return nil, l.errNoHandoff()
	}
	const name = "baton-learn"
	prefix := l.app.Name + "."
	l.contracts = []*contractDraft{{name: name, from: prefix + l.agents[0].Name, to: prefix + l.agents[1].Name}}
	defer func() { l.contracts = nil }()
	sc := l.base
	// With this route, it is no mistake if the contract's own handoff never comes.
	sc.contract, sc.expect = name, map[string]any{"route": []any{l.agents[0].Name}}
	if err := l.load(&sc); err != nil {
		return nil, err
	}
	l.Stage = "finding the handoffs"
	return l.Run(onDraws(chainOf(l.Scenario), l.draws...)...)
}

func (l *appLearner) errNoHandoff() error {
	const problem = "the app %q made no handoff in %d runs, so there is no contract to write; the last %s"
	return value.Usage(problem, l.app.Name, len(l.draws), outline(l.latest)).
		WithFix("give an input on which one agent passes the work to another, with one --input for each turn")
}

// handoffOf returns one of a trial's handoffs as package discover reads it.
func handoffOf(t author.Trial, h result.Handoff, turns []any) discover.Handoff {
	found := discover.Handoff{Events: t.Events, To: h.To, Turns: asRun(t, turns).Turns}
	if len(h.Received) > 0 {
		found.Given = h.Received[0]
	}
	return found
}

// agreedIDs returns the ids that a receiver took from a handoff in two runs, or in the only run in which it took any.
// It leaves out an id that is new on each run, since a scenario gives an app's ids by value.
func (l *appLearner) agreedIDs(trials []author.Trial, wanted result.Handoff) []discover.ID {
	var ids []discover.ID
	var takers []int // the draws in which it took any
	for _, t := range trials {
		at := slices.IndexFunc(t.Handoffs, func(h result.Handoff) bool {
			return h.From == wanted.From && h.To == wanted.To
		})
		if at < 0 || slices.Contains(takers, t.Draw.Answers) {
			continue
		}
		for _, id := range discover.IDs(handoffOf(t, t.Handoffs[at], l.Scenario.Turns())) {
			isNew := func(v any) bool { return !l.runs[t.Draw.Answers].Shows(value.Text(v)) }
			if slices.ContainsFunc(id.Values, isNew) {
				l.notes.AddOnce("volatile", "%s: new on each run, and so not required", id.Name)
			} else if !isWrongAbout(t, id) {
				ids, takers = append(ids, id), append(takers, t.Draw.Answers)
			}
		}
	}
	var agreed []discover.ID
	for _, id := range ids {
		isSame := func(other discover.ID) bool {
			return other.Name == id.Name && sortedItems(other.Values) == sortedItems(id.Values)
		}
		isListed := slices.ContainsFunc(agreed, func(other discover.ID) bool { return other.Name == id.Name })
		if !isListed && (countOf(ids, isSame) > 1 || takers[0] == takers[len(takers)-1]) {
			agreed = append(agreed, id)
		}
	}
	return agreed
}

// isWrongAbout reports whether a run shows an id to be made up, or to be another record's.
func isWrongAbout(t author.Trial, id discover.ID) bool {
	return slices.ContainsFunc(t.Failures(), func(f result.Finding) bool {
		isAboutID := f.Rule == "invented-id" || f.Rule == "wrong-record"
		return isAboutID && slices.Contains(value.Literals(id.Values), f.Value)
	})
}

// draftHandoff starts the contract and the scenario of one handoff.
func (l *appLearner) draftHandoff(from, to string, ids []discover.ID) *appHandoff {
	contract, sc := l.draftContract(from, to), l.base
	sc.contract = contract.name
	sc.description = "A draft, in which " + l.shortName(from) + " hands over to " + l.shortName(to) + "."
	sc.expect = map[string]any{}
	contract.expectIDs(&sc, ids)
	return &appHandoff{ids: ids, contract: contract, scenario: &sc, twin: l.twinUnder(contract.name)}
}

// twinUnder returns the content of a contract's scenario in which the user says what the options do, or nil. Options
// that give a name or records ask for a further one.
func (l *appLearner) twinUnder(contract string) *value.Node {
	if l.options.Name != "" || l.options.Data != nil {
		return nil
	}
	all, _ := scenario.Files(l.project) // A mistake in another scenario is for `baton test` to report.
	for _, file := range all {
		content, err := l.project.Read(file)
		if err != nil {
			continue
		}
		sc, err := scenario.Decode(file, content)
		isScripted := sc.Model != nil // It shows nothing of the real model.
		if err == nil && !isScripted && sc.Contract.Text == contract && value.Equal(sc.Turns(), l.options.Inputs) {
			return content
		}
	}
	return nil
}

// describeIDs returns the end of a sentence about a handoff, which says what its ids are.
func describeIDs(ids []discover.ID) string {
	var crossed, later []string
	for _, id := range ids {
		if id.Crossed {
			crossed = append(crossed, id.Name)
		} else {
			later = append(later, id.Name)
		}
	}
	text := ", with " + strings.Join(crossed, ", ")
	if crossed == nil {
		text = ", with no id that the receiver uses"
	}
	if later != nil {
		text += "; the user gives " + strings.Join(later, ", ") + " afterwards"
	}
	return text
}
