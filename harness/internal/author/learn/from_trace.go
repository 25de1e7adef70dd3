package learn

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/baton/harness/internal/audit"
	"example.com/baton/harness/internal/author"
	"example.com/baton/harness/internal/judge/rules"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/harness/result"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

// A traceLearner drafts the scenario that repeats one trace from production. It runs no agent.
type traceLearner struct {
	*learner
	id        string
	session   *transcript.Session
	evidence  *audit.Evidence
	judgement *rules.Judgement
	standIns  *secrets.Replacer

	// agents gives the project's name for the agent of each model call.
	agents map[*transcript.Exchange]string
}

// FromTrace writes the scenario that repeats a trace, with the model's turns as a script. It adds the agents and
// their contract to the project if that lacks them. Of the options, Inputs and Handoff are not used.
func FromTrace(ctx context.Context, options Options, id string, s *transcript.Session) (author.Notes, error) {
	base, err := newLearner(ctx, options)
	if err != nil {
		return nil, err
	}
	l := &traceLearner{learner: base, id: id, session: s}
	defer l.Suite.Close()
	if err := l.judge(); err != nil {
		return nil, err
	}
	if err := l.nameAgents(); err != nil {
		return nil, err
	}
	draft, err := l.draftScenario()
	if err != nil {
		return nil, err
	}
	// Loading the drafts shows any mistake in them before a file is written.
	if err := l.load(draft); err != nil {
		return nil, err
	}
	l.addQuestions(draft)
	if err := l.addRecords(draft); err != nil {
		return nil, err
	}
	if err := l.write(draft); err != nil {
		return l.notes, err
	}
	l.advise(draft)
	return l.notes, nil
}

func (l *traceLearner) judge() (err error) {
	if l.evidence, err = audit.Collect(l.session, l.project, transcript.Tools{}); err != nil {
		return value.Usage("%v", err)
	}
	l.judgement = rules.Judge(l.evidence.Trace, l.evidence.Contracts)
	var values []any
	for _, e := range l.evidence.Trace.Events {
		values = append(values, e.Value)
		if e.Call != nil {
			values = append(values, e.Call.Body, e.Call.Response)
		}
	}
	l.standIns = secrets.NewReplacer(l.secrets.ForEvents(l.evidence.Trace.Events), l.evidence.IsID, values...)
	return nil
}

func (l *traceLearner) draftScenario() (*scenarioDraft, error) {
	turns, err := l.userTurns()
	if err != nil {
		return nil, err
	}
	const shortID = 8
	draft := &scenarioDraft{
		name:        cmp.Or(l.options.Name, "trace-"+strings.Join(naming.Words(l.id[:min(len(l.id), shortID)]), "")),
		description: "Repeats the trace " + l.id + ".",
		expect:      map[string]any{},
	}
	if broken := result.FirstBroken(l.judgement.Findings); broken != nil {
		draft.description = "Repeats the trace " + l.id + ", which broke " + broken.Rule + "."
	}
	draft.setTurns(turns, l.app != nil && l.app.Run != nil)
	draft.model = l.scripts(l.session.Exchanges)
	isLoop := func(f result.Finding) bool { return f.Rule == "circular-delegation" }
	if l.app != nil && !slices.ContainsFunc(l.judgement.Findings, isLoop) {
		nameOf := func(call *transcript.Exchange) string { return l.agents[call] }
		draft.expect["route"] = routeOf(l.app, l.evidence.Route(nameOf))
	}
	if pass := l.passToTest(); pass != nil {
		return draft, l.draftHandoff(draft, pass)
	}
	return draft, l.draftWithoutHandoff(draft)
}

func (l *traceLearner) userTurns() (turns []any, err error) {
	said, isWhole := l.evidence.UserTurns()
	if !isWhole || said == nil {
		const problem = "the trace %s does not start with the user's first turn, so it cannot be repeated"
		return nil, value.Usage(problem, l.id).
			WithFix("learn from the conversation's first trace, or wrap each conversation in one span")
	}
	for _, text := range said {
		text = strings.TrimSpace(text)
		if len(said) > 1 { // A process gets each turn as one line.
			text = strings.Join(strings.Fields(text), " ")
		}
		turns = append(turns, l.standIns.Value(contentOf(text)))
	}
	return turns, nil
}

// passToTest returns the handoff at which the trace first breaks a rule, or else its first. It is nil if there is none.
func (l *traceLearner) passToTest() *audit.Pass {
	var candidates []*audit.Pass
	for _, f := range l.judgement.Findings {
		candidates = append(candidates, l.evidence.PassOf(l.judgement.HandoffOf(f)))
	}
	for _, pass := range append(candidates, l.evidence.Passes...) {
		first := pass.First
		if first != nil && first.Sender != nil &&
			l.isAgent(l.agents[first.Sender.Exchange]) && l.isAgent(l.agents[first.Exchange]) {
			return pass
		}
	}
	return nil
}

func (l *traceLearner) advise(draft *scenarioDraft) {
	if summary := l.standIns.Summary(); summary != "" {
		l.notes.Add("replaced", "%s; names, addresses and ids stay, so read the file before you commit it", summary)
	}
	name := value.ShellWord(draft.id())
	if broken := result.FirstBroken(l.judgement.Findings); broken != nil {
		l.notes.Add("next", "see it break %s, as the trace did: baton test %s", broken.Rule, name)
	} else {
		l.notes.Add("next", "record its golden: baton test --update %s", name)
	}
	l.notes.Add("afresh", "the script repeats what the model said then. Once the app is mended, delete \"model\"\n"+
		"from the scenario, and run: baton test --record --update %s", name)
}
