package project

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

// App is one program that holds several agents. Baton runs it whole, and watches its model calls.
type App struct {
	Agent `yaml:",inline"`

	Members map[string]*Member `yaml:"agents" doc:"Its agents, by name, and how to recognise each one's model requests. baton learn finds them."`
	Reads   []string           `yaml:"reads" doc:"Local tools that change nothing. This wins over their names and descriptions."`
	Writes  []string           `yaml:"writes" doc:"Local tools that change something. This wins over their names and descriptions."`

	Failures  []*regexp.Regexp `yaml:"failures" doc:"Regular expressions for a local tool's result that means that the call failed."`
	Successes []*regexp.Regexp `yaml:"successes" doc:"Regular expressions for a result that is no failure, although it reads like one."`
}

// Member is one agent inside an [App]. A request is its own when all that is given here fits.
type Member struct {
	Name string    `yaml:"-"` // as in "support.billing"
	Pos  value.Pos `yaml:"-"`

	Prompt  string       `yaml:"prompt" doc:"A piece of its system prompt that no other agent's holds."`
	HasTool string       `yaml:"has_tool" doc:"A tool that only it is offered."`
	Scopes  []value.Name `yaml:"scopes" doc:"OAuth scopes or api.operationId names that it may use. Default: the app's."`
	Knows   []string     `yaml:"knows" doc:"Constant ids from its settings."`
}

// Member returns one of the app's agents by its short or its full name, or nil.
func (a *App) Member(name string) *Member { return a.Members[strings.TrimPrefix(name, a.Name+".")] }

// adoptApps lists each app, and each of its agents, among the project's agents. Only the app can be run.
func (p *Project) adoptApps() error {
	var errs []error
	for _, name := range Names(p.Apps) {
		app := p.Apps[name]
		errs = append(errs, p.adopt(name, &app.Agent))
		if len(app.Members) == 1 {
			const problem = "the app %q has fewer than two agents, so there is no handoff to watch"
			errs = append(errs, app.Pos.Errorf(problem, name).
				WithFix(`list them under "agents", or move the app itself to the project's "agents"`))
		}
		for _, short := range Names(app.Members) {
			m := app.Members[short]
			m.Name = name + "." + short
			errs = append(errs, p.adoptMember(app, m))
		}
	}
	return errors.Join(errs...)
}

func (p *Project) adoptMember(app *App, m *Member) error {
	if m.Scopes == nil {
		m.Scopes = app.Scopes
	}
	err := p.adopt(m.Name, &Agent{Pos: m.Pos, App: app, Scopes: m.Scopes, Knows: slices.Concat(app.Knows, m.Knows)})
	if strings.TrimSpace(m.Prompt+m.HasTool) == "" {
		return m.Pos.Errorf("there is no way to recognise %s", m.Name).WithFix(`add "prompt" or "has_tool"`)
	}
	return err
}

func (p *Project) adopt(name string, a *Agent) error {
	if p.Agents[name] != nil {
		return a.Pos.Errorf("%q is already the name of an agent", name)
	}
	if p.Agents == nil {
		p.Agents = map[string]*Agent{}
	}
	p.Agents[name] = a
	return nil
}

// Watched returns the app that holds both of a contract's agents, or nil.
func (p *Project) Watched(c *Contract) *App {
	if c == nil || p.Agents[c.From.Text] == nil {
		return nil
	}
	return p.Agents[c.From.Text].App
}

// Transcript is the key under which a watched handoff holds the receiver's first model request.
const Transcript = "messages"

// checkWatched reports a contract that reaches into an app from outside it, or that speaks of a
// handoff object, which an app does not have.
func (p *Project) checkWatched(c *Contract) error {
	from, to := p.Agents[c.From.Text], p.Agents[c.To.Text]
	switch {
	case from == nil || to == nil || from.App == nil && to.App == nil:
		return nil
	case from.App != to.App:
		return c.To.Pos.Errorf("%s and %s are not in the same app, so the handoff cannot be watched", c.From, c.To).
			WithFix("name two agents of one app, or use the app's own name for the whole of it")
	case c.Schema != nil || c.Preset.Text != "":
		return c.Pos.Errorf("a watched app has no handoff object, so schema and preset do not apply").
			WithFix("remove them")
	}
	var errs []error
	for _, id := range c.IDs {
		if name := id.Path.String(); name != id.Path.Last() || name == Transcript {
			const problem = "in a watched app an id is found by its value, so %s must be a plain name"
			errs = append(errs, id.Path.Pos.Errorf(problem, name).
				WithFix("write a name such as customer_id, and give its value under the scenario's expect.handoff"))
		}
	}
	return errors.Join(errs...)
}

// Program returns what is started in order to run the agent: its app if it lives in one, and else the agent itself.
func (a *Agent) Program() *Agent {
	if a.App != nil {
		return &a.App.Agent
	}
	return a
}
