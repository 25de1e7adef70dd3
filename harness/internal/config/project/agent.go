package project

import (
	"cmp"
	"errors"
	"net/url"
	"strings"
	"time"

	"example.com/baton/internal/value"
)

// Agent says how to reach one agent, and what it may do.
type Agent struct {
	Name string    `yaml:"-"`
	Pos  value.Pos `yaml:"-"`
	App  *App      `yaml:"-"` // the app that holds it, if any

	Run     Command           `yaml:"run" doc:"A command that handles one input and exits. {{input}} in an argument stands for the input."`
	Serve   Command           `yaml:"serve" doc:"A command that serves on $PORT, started once a lane."`
	HTTP    string            `yaml:"http" doc:"The path to POST the input to, or the full URL of an agent that is already running."`
	A2A     string            `yaml:"a2a" doc:"The path of its A2A endpoint, or the full URL of an agent that is already running."`
	Env     map[string]string `yaml:"env" doc:"Variables for its command, beyond the inherited ones. {{env.NAME}} stands for another variable."`
	Body    any               `yaml:"body" doc:"What to send in place of the bare input. {{input}} stands for the input, and {{text}} for the input as text. In a conversation there are also {{session}}, {{history}} and {{previous.PATH}}."`
	Opening *Opening          `yaml:"opening" doc:"A request that opens each conversation with an HTTP server. Later ones can use its response, as {{opening.PATH}}."`
	Headers map[string]string `yaml:"headers" doc:"Headers of each request to it. {{env.NAME}} stands for a variable."`
	Reply   []value.Path      `yaml:"reply" doc:"Where the reply stands in what it returns. Of several paths, the first that matches is used."`
	Peer    *Peer             `yaml:"peer" doc:"For a sender that calls its receiver: the variable that gets a URL at which Baton stands in for it."`
	Ready   string            `yaml:"ready" doc:"A path that answers 2xx once the server is ready. Default: it is ready when its port is open."`
	Startup time.Duration     `yaml:"startup" doc:"How long the server may take to become ready. Default: 60s."`
	Timeout time.Duration     `yaml:"timeout" doc:"How long one delivery may take. Default: 30s."`
	Linger  time.Duration     `yaml:"linger" doc:"For a server that goes on working after its reply: how long it must make no call before its case ends."`
	Scopes  []value.Name      `yaml:"scopes" doc:"OAuth scopes or api.operationId names that it may use. Default: all."`
	Knows   []string          `yaml:"knows" doc:"Constant ids from its prompt or its settings."`

	ColdStart bool `yaml:"cold_start" doc:"Start a new Python interpreter for every case, in place of forking one that has imported the libraries."`
}

// Opening is the first request of each conversation with a server.
type Opening struct {
	HTTP string `yaml:"http" doc:"Where to POST it. Default: the agent's own http."`
	Body any    `yaml:"body" doc:"What to send. If it holds the input, this request is the first turn. Default: {}."`
}

// Peer describes the stand-in for the agent that a sender calls.
type Peer struct {
	URLEnv  string     `yaml:"url_env,required,short" doc:"The variable that gives the sender the stand-in's URL."`
	Handoff value.Path `yaml:"handoff" doc:"Where the handoff stands in what the sender posts. Default: all of it."`
	Answer  any        `yaml:"answer" doc:"What the stand-in answers. Default: {status: ok}."`
	Port    int        `yaml:"port" doc:"A fixed port, for a sender that is already running."`
}

// Running reports whether the agent is already running at a URL. Baton cannot set such an agent's
// variables, so its APIs need fixed ports and tokens, and its cases run one at a time.
func (a *Agent) Running() bool { return len(a.Serve) == 0 && a.HTTP+a.A2A != "" }

// ScopeNames returns the agent's scopes. It is nil if the agent may call everything.
func (a *Agent) ScopeNames() []string {
	if a.Scopes == nil {
		return nil
	}
	scopes := make([]string, len(a.Scopes))
	for i, scope := range a.Scopes {
		scopes[i] = scope.Text
	}
	return scopes
}

// Reachable reports whether the project says how to reach the agent. If not, only a Go function
// registered under its name can stand for it.
func (a *Agent) Reachable() bool { return len(a.Run) > 0 || a.HTTP+a.A2A != "" }

// check reports keys that do not go together, and mistakes in templates.
func (a *Agent) check() error {
	run, serve, address := len(a.Run) > 0, len(a.Serve) > 0, a.HTTP+a.A2A
	opening := cmp.Or(a.Opening, &Opening{}).HTTP
	mistakes := []struct {
		made       bool
		cause, fix string
	}{
		{run && (serve || address != ""), `has "run" as well as a server`,
			`keep "run" for a process a case, or "serve" with "http" or "a2a"`},
		{a.HTTP != "" && a.A2A != "", `has both "http" and "a2a"`, "keep one"},
		{serve && address == "", `has "serve", but no path to call`, `add "http: /PATH" or "a2a: /"`},
		{serve && address != "" && address[0] != '/', `has "serve", so Baton chooses its host and port`,
			`give only the path, such as "/run"`},
		{!run && a.Running() && !isURL(address), `has neither "serve" nor a full URL`,
			`add "serve: COMMAND", or write "http://HOST:PORT/PATH"`},
		{!serve && (a.Ready != "" || a.Startup != 0), `has "ready" or "startup", but no "serve"`, "remove it"},
		{a.Ready != "" && a.Ready[0] != '/', `has a "ready" that is not a path`, `write a path, such as "/health"`},
		{a.HTTP == "" && a.Opening != nil, `has "opening", but no "http"`, "remove it"},
		{serve && opening != "" && opening[0] != '/', `has an "opening" whose "http" is not a path`,
			`write a path, such as "/sessions"`},
		{!serve && opening != "" && !isURL(opening), `has an "opening" whose "http" is not a full URL`,
			`write "http://HOST:PORT/PATH"`},
		{address == "" && len(a.Headers) > 0, `has "headers", but no "http" or "a2a"`, "remove them"},
		{a.Running() && len(a.Env) > 0, `is already running, so "env" cannot reach it`,
			"set the variables where it starts"},
		{a.Running() && a.Peer != nil && a.Peer.Port == 0, "is already running, so its peer needs a fixed port",
			`write "peer: {url_env: NAME, port: PORT}"`},
		{a.Peer != nil && a.Peer.Port != 0 && !a.Running(), `is started by Baton, which chooses its peer's port`,
			`remove "port"`},
		{address == "" && a.Linger != 0, `has "linger", but no "http" or "a2a"`, "remove it"},
		{a.Timeout < 0 || a.Startup < 0 || a.Linger < 0, "has a negative time limit",
			`write a duration, such as "30s"`},
	}
	var errs []error
	for _, m := range mistakes {
		if m.made {
			errs = append(errs, a.Pos.Errorf("agent %q %s", a.Name, m.cause).WithFix("%s", m.fix))
		}
	}
	return errors.Join(append(errs, a.checkTemplates())...)
}

func isURL(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host != "" && strings.TrimSuffix(u.Scheme, "s") == "http"
}
