package learn

import (
	"cmp"
	"slices"
	"strings"

	"example.com/baton/harness/internal/author"
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/internal/value"
)

// A pairLearner drafts the contract of two agents that can each run alone, and one scenario.
type pairLearner struct {
	*learner
	contractDraft *contractDraft
	scenarioDraft *scenarioDraft
}

func learnPair(base *learner) error {
	from, to, err := choosePair(base.project, base.options)
	if err != nil {
		return err
	}
	l := &pairLearner{learner: base, contractDraft: base.draftContract(from, to)}
	l.scenarioDraft = &scenarioDraft{
		name: cmp.Or(l.options.Name, l.contractDraft.name), description: "A draft. Say what happens here.",
		contract: l.contractDraft.name, handoff: l.options.Handoff,
	}
	l.scenarioDraft.setTurns(l.options.Inputs, false)
	l.Stage = "running the agents"
	if err := l.findData(); err != nil {
		return err
	}
	golden, err := l.sample()
	if err != nil {
		return err
	}
	whole, err := l.runOnWhole(golden)
	if err != nil {
		return err
	}
	l.Stage = "taking each field away"
	needs, err := findNeeds(l.Runner, golden, whole)
	if err != nil {
		return err
	}
	if err := l.draftExpect(whole); err != nil {
		return err
	}
	l.draftIDs(needs)
	if err := l.load(l.scenarioDraft); err != nil {
		return err
	}
	l.Stage = "trying the probes"
	if err := conduct(l.Runner, l.probing(l.Scenario, l.contractDraft, whole)...); err != nil {
		return err
	}
	l.noteProbes(l.contractDraft)
	if err := l.write(l.scenarioDraft); err != nil {
		return err
	}
	l.notes.Add("next", "review the draft, then: %s %s", recordCommand(whole), value.ShellWord(l.scenarioDraft.id()))
	return nil
}

// runOnWhole returns the receiver's usual run on the whole handoff.
func (l *pairLearner) runOnWhole(golden *snapshot.Snapshot) (author.Trial, error) {
	runs := 1
	if l.options.Live {
		runs = sampleRuns
	}
	trials, err := l.RunReceiver(golden, slices.Repeat([]any{golden.Handoff}, runs)...)
	if err != nil {
		return author.Trial{}, err
	}
	return l.follow(trials, "golden")[0], nil
}

// recordCommand returns the command that records the goldens of a scenario with this trial.
func recordCommand(t author.Trial) string {
	if t.Models != "" {
		return "baton test --record --update"
	}
	return "baton test --update"
}

// choosePair returns the agents that the options name. Of a project's only two, the sender is listed first.
func choosePair(p *project.Project, options Options) (from, to string, err error) {
	names := options.Agents
	if len(names) == 0 && len(p.Agents) == 2 {
		names = project.Names(p.Agents)
		slices.SortFunc(names, func(a, b string) int {
			first, second := p.Agents[a].Pos, p.Agents[b].Pos
			return cmp.Or(first.Line-second.Line, first.Column-second.Column)
		})
	}
	if len(names) != 2 {
		return "", "", value.Usage("name the sender and the receiver").
			WithFix("choose two of %s", strings.Join(project.Names(p.Agents), ", "))
	}
	for i, name := range names {
		agent, err := p.Agent(value.Name{Text: name})
		if err != nil {
			return "", "", err
		}
		mustRun := i == 1 || options.Handoff == nil
		if mustRun && !agent.Reachable() {
			return "", "", agent.Pos.Errorf("%s cannot run alone", name).
				WithFix("name two agents that have a command or a URL of their own, or name one app")
		}
	}
	return names[0], names[1], nil
}

// sample runs the agents several times, and adds what varies to the contract. It returns the first run
// as a golden.
func (l *pairLearner) sample() (*snapshot.Snapshot, error) {
	golden := &snapshot.Snapshot{Handoff: l.options.Handoff}
	var trials []author.Trial
	var err error
	if golden.Handoff == nil {
		if trials, err = l.sampleChain(); err != nil {
			return nil, err
		}
		golden = trials[0].Snapshot
	}
	if len(trials) == 0 || !wasDelivered(trials[0]) {
		if trials, err = l.RunReceiver(golden, slices.Repeat([]any{golden.Handoff}, sampleRuns)...); err != nil {
			return nil, err
		}
		trials, _ = agreement(trials, "golden")
	}
	unstable, err := l.exemptVarying(trials)
	l.warnOfUnstable(unstable)
	return golden, err
}

// sampleChain runs the sender and the receiver several times. A handoff that breaks a rule is not
// delivered, which may be only because its minted ids are not declared yet. So it then declares what
// varies, and tries once more.
func (l *pairLearner) sampleChain() ([]author.Trial, error) {
	trials, err := runChain(l.Runner, sampleRuns)
	if err != nil {
		return nil, err
	}
	agreeing, _ := agreement(trials)
	if err := checkFinished(agreeing[0]); err != nil {
		return nil, err
	}
	if !wasDelivered(agreeing[0]) {
		if _, err := l.exemptVarying(agreeing); err != nil {
			return nil, err
		}
		if trials, err = runChain(l.Runner, sampleRuns); err != nil {
			return nil, err
		}
	}
	return l.follow(trials), nil
}

func wasDelivered(t author.Trial) bool { return len(t.Handoffs) > 0 && len(t.Handoffs[0].Received) > 0 }

// exemptVarying adds to the contract what varies between the trials, and returns what it cannot excuse.
func (l *pairLearner) exemptVarying(trials []author.Trial) (unstable []string, err error) {
	exemptions, unstable := findVarying(trials, l.Scenario.Text())
	if len(exemptions) == 0 {
		return unstable, nil
	}
	l.contractDraft.exemptions = append(l.contractDraft.exemptions, exemptions...)
	return unstable, l.load(l.scenarioDraft)
}

// draftExpect drafts what the scenario expects, from the receiver's run on the whole handoff. If the
// receiver makes an id up on a logged handoff, the scenario expects the question that it should have asked.
func (l *pairLearner) draftExpect(whole author.Trial) error {
	expect := map[string]any{}
	l.scenarioDraft.expect = expect
	receiver := l.contractDraft.to
	if l.options.Handoff == nil {
		if err := checkFinished(whole); err != nil {
			return err
		}
	} else if name := inventedField(whole); name != "" {
		expect["asks"] = name
		l.notes.Add("incident", "%s makes up a %s on this handoff; the scenario fails until it asks", receiver, name)
		return nil
	}
	if len(whole.Failures("golden")) > 0 {
		return nil // What breaks a rule is nothing to expect.
	}
	if calls := expectedCalls(writesBy(whole, receiver)); calls != nil {
		expect["calls"] = calls
	}
	if status := statusOf(whole); status != nil {
		expect["reply"] = map[string]any{"status": status}
	}
	return nil
}

// inventedField returns the name of the first field of a call that holds an invented id, or "".
func inventedField(t author.Trial) (name string) {
	for _, f := range t.Findings {
		if f.Rule != "invented-id" || len(f.Events) == 0 || t.Events[f.Events[0]].Call == nil {
			continue
		}
		call := t.Events[f.Events[0]].Call
		value.Scalars([]any{call.Path, call.Query, call.Body}, func(at value.Loc, text string) {
			if name == "" && text == f.Value {
				name = at.Field()
			}
		})
	}
	return name
}

// draftIDs lists the required ids in the contract, and says what each field of the handoff is for.
func (l *pairLearner) draftIDs(needs []need) {
	var required, recoverable, needed, unused, undeclared []string
	contract := l.contractDraft
	for _, n := range needs {
		switch {
		case !n.isNeeded && !n.isRequiredID():
			unused = append(unused, n.path)
		case n.isCoveredBy(l.Contract().Volatile...):
		case !n.isID:
			needed = append(needed, n.path)
		case n.isRequiredID():
			if n.isNeeded {
				required = append(required, n.path)
			} else {
				recoverable = append(recoverable, n.path)
			}
			if !n.isDeclaredBy(l.Contract().IDs...) {
				undeclared = append(undeclared, n.path)
				contract.ids = append(contract.ids, idDraft{path: n.path, recoverable: !n.isNeeded})
			}
		}
	}
	l.notes.AddList("required", required, contract.to+" needs these ids")
	l.notes.AddList("required", recoverable, contract.to+" uses these ids, and finds them itself if they are missing")
	l.notes.AddList("needed", needed, contract.to+" acts differently without these")
	l.notes = append(l.notes, contract.describeExemptions()...)
	l.notes.AddList("unused", unused, "sent, but never used by "+contract.to)
	if contract.known != nil {
		l.notes.AddList("missing", undeclared, "needed, but not declared under the ids of "+contract.name)
	}
}
