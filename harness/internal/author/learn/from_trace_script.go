package learn

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/audit"
	"example.com/baton/harness/internal/author/discover"
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// nameAgents finds the project's name for the agent of each model call.
func (l *traceLearner) nameAgents() error {
	l.agents = map[*transcript.Exchange]string{}
	if l.app != nil {
		return l.nameAgentsOfApp()
	}
	for _, call := range l.session.Exchanges {
		names := audit.AgentOf(l.project, call)
		if names == nil {
			return value.Name{Text: call.Agent}.Unknown("agent", project.Names(l.project.Agents)).
				WithFix("name the project's agent as the trace does, or list the program that holds it under apps")
		}
		l.agents[call] = names[0]
	}
	return nil
}

// nameAgentsOfApp recognises each call as a test will, and drafts the agents that the app does not list.
func (l *traceLearner) nameAgentsOfApp() error {
	run := discover.Run{Exchanges: l.session.Exchanges}
	run.Turns, _ = l.evidence.UserTurns()
	for _, call := range run.Exchanges {
		l.agents[call] = l.app.Name
	}
	found, _, err := discover.Agents([]discover.Run{run}, l.app.Members, l.secrets.Redactor())
	if err != nil {
		return err
	}
	for i, agent := range found {
		found[i].Prompt = l.standIns.Text(agent.Prompt)
		for _, call := range agent.Exchanges {
			l.agents[call] = l.app.Name + "." + agent.Name
		}
	}
	l.additions = append(l.additions, newAgents(l.app, found))
	return nil
}

// isAgent tells an agent from the app itself, to which its side calls belong.
func (l *traceLearner) isAgent(name string) bool { return l.app == nil || name != l.app.Name }

// scripts returns each agent's turns, as a scenario lists them under model.
func (l *traceLearner) scripts(calls []*transcript.Exchange) (scripts []scriptDraft) {
	for _, call := range calls {
		if call.Response == nil {
			continue // A log may end with a turn of the user's.
		}
		i := slices.IndexFunc(scripts, func(s scriptDraft) bool { return s.agent == l.agents[call] })
		if i < 0 {
			i = len(scripts)
			scripts = append(scripts, scriptDraft{agent: l.agents[call]})
		}
		scripts[i].turns = append(scripts[i].turns, l.standIns.Value(turnOf(call)))
	}
	return scripts
}

func turnOf(call *transcript.Exchange) any {
	answer := call.Response
	var calls []any
	for _, m := range answer.Calls() {
		one := map[string]any{"tool": m.Tool}
		if arguments := m.Content(); !value.Blank(arguments) {
			one["args"] = arguments
		}
		calls = append(calls, one)
	}
	turn := map[string]any{"calls": calls}
	switch len(calls) {
	case 0:
		return answer.Text()
	case 1:
		turn = calls[0].(map[string]any)
	}
	if text := answer.Text(); text != "" {
		turn["say"] = text
	}
	return turn
}

// addQuestions scripts the removal cases, which the trace does not show. In each, the receiver asks for what is gone.
// An agent that goes on after it passes the question on, where the trace has it report the receiver's work.
func (l *traceLearner) addQuestions(draft *scenarioDraft) {
	pass := l.passToTest()
	if pass == nil {
		return
	}
	first := pass.First.Exchange
	before := l.scripts(l.session.Exchanges[:slices.Index(l.session.Exchanges, first)])
	for _, c := range l.Scenario.Cases {
		if c.Kind != scenario.Without || c.Probe == nil {
			continue
		}
		question := "What is the " + strings.Join(naming.Words(c.Probe.ID.Field()), " ") + "?"
		for _, agent := range slices.Compact([]string{l.agents[first], l.callerOf(first)}) {
			script := scriptDraft{agent: agent, cases: string(c.Kind) + "/" + c.Path}
			if i := slices.IndexFunc(before, func(s scriptDraft) bool { return s.agent == agent }); i >= 0 {
				script.turns = slices.Clone(before[i].turns)
			}
			script.turns = append(script.turns, question)
			draft.model = append(draft.model, script)
		}
	}
}

// callerOf returns the agent within whose tool a call was made, or else the call's own agent.
func (l *traceLearner) callerOf(call *transcript.Exchange) string {
	for _, other := range l.session.Exchanges {
		if other.Agent == call.Caller {
			return l.agents[other]
		}
	}
	return l.agents[call]
}

// contentOf returns the JSON object or list that a text spells, or else the text.
func contentOf(text string) any { return chat.Message{Text: text}.Content() }
