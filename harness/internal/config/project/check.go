package project

import (
	"cmp"
	"errors"
	"strings"
	"time"
	"unicode"

	"example.com/baton/internal/value"
)

// DefaultTimeout is how long a delivery may take unless the agent says otherwise.
const DefaultTimeout = 30 * time.Second

// check fills in names and defaults, and reports what decoding alone cannot see.
func (p *Project) check() error {
	p.schemas = map[string]func(any) []string{}
	errs := []error{p.checkAPIs(), p.adoptApps()}
	for _, name := range Names(p.Agents) {
		a := p.Agents[name]
		a.Name, a.Timeout = name, cmp.Or(a.Timeout, DefaultTimeout)
		errs = append(errs, a.check())
	}
	for _, name := range Names(p.Contracts) {
		c := p.Contracts[name]
		c.Name = name
		errs = append(errs, p.checkContract(c))
	}
	return errors.Join(append(errs, p.checkWorkflows())...)
}

func (p *Project) checkAPIs() error {
	var errs []error
	setBy := map[string]string{}
	for _, name := range Names(p.APIs) {
		api, prefix := p.APIs[name], VariablePrefix(name)
		if strings.Contains(name, ".") {
			errs = append(errs, api.Pos.Errorf("the API name %q holds a dot, which separates an API from its operation",
				name))
		}
		api.Name = name
		api.URLEnv = cmp.Or(api.URLEnv, prefix+"_URL")
		api.TokenEnv = cmp.Or(api.TokenEnv, prefix+"_TOKEN")
		api.MCPEnv = cmp.Or(api.MCPEnv, prefix+"_MCP_URL")
		for _, variable := range []string{api.URLEnv, api.TokenEnv, api.MCPEnv} {
			if other, taken := setBy[variable]; taken {
				errs = append(errs, api.Pos.Errorf("the variable %s is already set for the API %q", variable, other).
					WithFix("choose another with url_env, token_env or mcp_env"))
			}
			setBy[variable] = name
		}
	}
	return errors.Join(errs...)
}

// VariablePrefix returns a name as environment variables spell it: help-desk gives HELP_DESK.
func VariablePrefix(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToUpper(r)
		}
		return '_'
	}, name)
}

// Agent returns the agent that a file refers to, or an error that offers the nearest name.
func (p *Project) Agent(name value.Name) (*Agent, error) {
	if a := p.Agents[name.Text]; a != nil {
		return a, nil
	}
	return nil, name.Unknown("agent", Names(p.Agents))
}

func (p *Project) checkContract(c *Contract) error {
	_, noSender := p.Agent(c.From)
	_, noReceiver := p.Agent(c.To)
	errs := []error{noSender, noReceiver, p.checkWatched(c), c.Asks.check(), c.applyPreset(), c.checkGuards(),
		p.compile(c.Schema), p.compile(c.ReplySchema)}
	if c.From.Text == c.To.Text {
		errs = append(errs, c.To.Pos.Errorf("%q hands over to itself, so its two roles cannot be told apart", c.To).
			WithFix("list the same command under a second agent name"))
	}
	listed := map[string]bool{}
	for _, id := range c.IDs {
		if listed[id.Path.String()] {
			errs = append(errs, id.Path.Pos.Errorf("the id %s is listed twice", id.Path))
		}
		listed[id.Path.String()] = true
	}
	return errors.Join(errs...)
}

func (a *Asks) check() error {
	if a == nil {
		return nil
	}
	if a.Path.IsZero() && (a.Equals != nil || a.Text == nil && a.Op.Text == "" && a.Tool == "") {
		return a.Pos.Errorf("asks needs a path (with or without equals), a text, an op or a tool")
	}
	return nil
}
