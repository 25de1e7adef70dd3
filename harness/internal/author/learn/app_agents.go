package learn

import (
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/baton/harness/internal/author"
	"example.com/baton/harness/internal/author/discover"
	"example.com/baton/harness/internal/author/yaml"
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

// An exploration is what an app showed when it ran under no contract.
type exploration struct {
	// draws numbers the runs that were paid for. Every later run has the answers of one of them.
	draws  []int
	runs   []discover.Run // one for each draw
	agents []discover.Agent
	latest author.Trial
}

// explore runs the app, and drafts its agents and the masks that its recordings will need.
func (l *appLearner) explore() (err error) {
	l.Stage = "running the app"
	l.base = scenarioDraft{name: l.app.Name, solo: &l.app.Agent}
	l.base.setTurns(l.options.Inputs, l.app.Run != nil)
	if l.base.data, err = l.dataFiles(); err != nil {
		return err
	}
	if l.Scenario, err = l.base.plan(l.Suite); err != nil {
		return err
	}
	err = l.makeUpRecords(&l.base, func(supply func(author.Trial) bool) error {
		trials, err := l.Run(onDraws(chainOf(l.Scenario), 0)...)
		if err == nil {
			supply(trials[0])
		}
		return err
	})
	if err != nil {
		return err
	}
	hide := l.secrets.Redactor()
	var sideCalls []string
	// A small model may well keep the work three times running, so it gets a second chance.
	for len(l.agents) < 2 && len(l.draws) < 2*sampleRuns {
		if err := l.drawMore(); err != nil {
			return err
		}
		if l.agents, sideCalls, err = discover.Agents(l.runs, l.app.Members, hide); err != nil {
			return err
		}
	}
	l.base.solo = nil
	l.draftAgents(sideCalls, hide)
	return nil
}

// drawMore runs the app several times side by side, each on new answers. One run that ends well is enough.
func (l *appLearner) drawMore() error {
	for range sampleRuns {
		l.draws = append(l.draws, len(l.draws))
	}
	trials, err := l.Run(onDraws(chainOf(l.Scenario), l.draws[len(l.runs):]...)...)
	if err != nil {
		return err
	}
	for _, t := range trials {
		l.runs = append(l.runs, asRun(t, l.Scenario.Turns()))
	}
	l.latest = trials[len(trials)-1]
	if slices.ContainsFunc(trials, func(t author.Trial) bool { return l.checkExplored(t) == nil }) {
		return nil
	}
	return l.checkExplored(trials[0])
}

// checkExplored returns an error if the app crashed, or if none of its model calls reached the gateway.
func (l *appLearner) checkExplored(t author.Trial) error {
	for _, e := range t.Events {
		if e.Reply != nil && e.Reply.Crash != "" {
			return l.app.Pos.Errorf("%s", strings.TrimSpace("the app "+e.Reply.Crash+"\n"+errorOutput(t))).
				WithFix("check its command, and that it takes what the user says as one line for each --input")
		}
	}
	if len(t.Exchanges) == 0 {
		return l.app.Pos.Errorf("no model request from the app %q reached Baton", l.app.Name).
			WithFix("have it take its endpoint from a variable such as OPENAI_BASE_URL, and not from its code")
	}
	return nil
}

// asRun returns a trial of an app as package discover reads it.
func asRun(t author.Trial, turns []any) discover.Run {
	run := discover.Run{Exchanges: t.Exchanges}
	for _, turn := range turns {
		run.Turns = append(run.Turns, value.Text(turn))
	}
	for _, e := range t.Events {
		if e.Kind == trace.Replied {
			run.Output = append(run.Output, value.Texts([]any{e.Value, e.Reply.Earlier})...)
		}
	}
	return run
}

// draftAgents drafts the entries of the agents that the project lacks, and the masks.
func (l *appLearner) draftAgents(sideCalls []string, hide *secrets.Redactor) {
	var names []string
	for _, agent := range l.agents {
		names = append(names, agent.Name)
		if agent.IsSeveral {
			l.notes.Add("warning", "the has_tool of %s fits another too; add a prompt, and learn again", agent.Name)
		}
	}
	l.notes.Add("agents", "%s", strings.Join(names, ", "))
	if slices.ContainsFunc(l.agents, func(a discover.Agent) bool { return !a.IsDeclared }) {
		l.notes.Add("", "Baton chose these names; you may change them in %s and the scenarios", l.project.Pos.File)
	}
	for _, prompt := range sideCalls {
		l.notes.Add("side", "taken for no agent, since it has no tools and passes nothing on: %s", value.Short(prompt))
	}
	l.additions = []addition{newAgents(l.app, l.agents)}
	masks := discover.Masks(l.runs, time.Now(), l.project.Gateway.Masks, hide)
	if len(masks) > 0 {
		l.notes.Add("masks", "%s: these parts of its requests change, so a replay overlooks them", yaml.Flow(masks))
		l.additions = append(l.additions, addition{
			under: []string{"gateway"}, lines: yaml.Entry("masks", masks), about: naming.Counted(len(masks), "mask"),
		})
	}
}

// newAgents returns the entries of those agents that an app does not list.
func newAgents(app *project.App, agents []discover.Agent) addition {
	var names []string
	var lines strings.Builder
	for _, agent := range agents {
		if !agent.IsDeclared {
			names = append(names, agent.Name)
			lines.WriteString(yaml.Entry(agent.Name, recogniserOf(agent)))
		}
	}
	return addition{
		under: []string{"apps", app.Name, "agents"}, lines: lines.String(),
		about: "the agents " + strings.Join(names, ", "),
	}
}

func recogniserOf(agent discover.Agent) map[string]any {
	keys := map[string]any{}
	if agent.Prompt != "" {
		keys["prompt"] = agent.Prompt
	}
	if agent.HasTool != "" {
		keys["has_tool"] = agent.HasTool
	}
	return keys
}

// noteWrites writes out which local tools read and which write, and names in a comment those that nothing settles. t
// is a run of the app under a contract.
func (l *appLearner) noteWrites(t author.Trial) {
	byEffect := map[naming.Effect][]string{}
	effects := l.effectsIn(t)
	for _, tool := range project.Names(effects) {
		byEffect[effects[tool]] = append(byEffect[effects[tool]], tool)
	}
	lines := ""
	if tools := byEffect[naming.Reads]; tools != nil && l.app.Reads == nil {
		lines += "reads: " + yaml.Flow(tools) + "\n"
	}
	if tools := byEffect[naming.Writes]; tools != nil && l.app.Writes == nil {
		lines += "writes: " + yaml.Flow(tools) + "\n"
	}
	if tools := byEffect[naming.Unsettled]; tools != nil {
		l.notes.AddList("writes", tools, `taken for writes; list each under the app's "reads" or "writes"`)
		lines += "# Nothing says whether these change anything: " + strings.Trim(yaml.Flow(tools), "[]") + ".\n" +
			"# They are taken for writes until you list each under reads or writes.\n"
	}
	if lines != "" && l.additions[0].lines != "" {
		l.additions = slices.Insert(l.additions, 1, addition{
			under: []string{"apps", l.app.Name}, lines: lines, about: "what the tools do",
		})
	}
}

// effectsIn returns what each tool of a run does. It leaves out those that are better judged call by call: a tool that
// hands over, one that calls a mock or may yet do so, and one that takes a statement of a query language.
func (l *appLearner) effectsIn(t author.Trial) map[string]naming.Effect {
	wrote := map[string]bool{}
	for _, e := range t.Events {
		if e.Call != nil && e.Call.API == "" && (e.Call.Write || e.Call.Preview) {
			wrote[e.Call.Op] = true
		}
	}
	tools, effects, wasCalled := transcript.Tools{}.With(l.app), map[string]naming.Effect{}, map[string]bool{}
	for _, x := range t.Exchanges {
		for _, tool := range x.Request.Tools {
			if naming.IsWorkTool(tool.Name) && !naming.IsQuestionTool(tool.Name) && !tool.BuiltIn {
				effects[tool.Name] = tools.Effect(tool)
			}
		}
		for _, call := range x.Response.Calls() {
			wasCalled[call.Tool] = true
		}
	}
	maps.DeleteFunc(effects, func(tool string, effect naming.Effect) bool {
		if effect == naming.Reads {
			return wrote[tool] || queryWords.HasAny(naming.Words(tool))
		}
		return !wrote[tool] && (wasCalled[tool] || effect == naming.Writes && len(l.project.APIs) > 0)
	})
	return effects
}

var queryWords = naming.SetOf("query sql graphql")
