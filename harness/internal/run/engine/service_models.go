package engine

import (
	"crypto/rand"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/harness/internal/run/gateway"
	"example.com/baton/harness/internal/run/lane"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

const gatewayEndpoint = "the gateway"

func newGateway(s *Suite, models gateway.OtherModels) *gateway.Gateway {
	return gateway.New(gateway.Options{
		Gateway: s.Project.Gateway, Store: s.Goldens, Getenv: s.Environment.Get,
		Live: s.options.Live, Record: s.options.Record, MaxCalls: s.options.MaxModelCalls,
		OnlyChanged: s.options.RecordChanged, Notices: os.Stderr, Models: models,
		InDotenv: s.Environment.InDotenv, Agents: s.Project.Agents, HasScripts: func() bool { return s.hasScripts },
	})
}

// openGatewayListener gives a slot the model gateway, which is also its proxy.
func openGatewayListener(s *Suite, slot *lane.Slot) error {
	if slot.Running && s.Project.Gateway.Port == 0 {
		return nil
	}
	e, err := slot.Listen(gatewayEndpoint, s.Project.Gateway.Port)
	if err != nil {
		return err
	}
	slot.AddEnv(s.gateway.Env(listenerOf(s, slot), e.Host)...)
	return nil
}

// listenerOf tells the gateway which addresses a slot may reach, and which of its values are new on every run.
func listenerOf(s *Suite, slot *lane.Slot) *gateway.Listener {
	named := map[string]string{"project folder": s.Project.Dir}
	for _, api := range s.Project.APIs {
		named[api.TokenEnv] = slot.Getenv(api.TokenEnv)
	}
	return &gateway.Listener{Agent: slot.Agent.Name, Mocks: slot.Hosts(), Named: named}
}

func attachGateway(r *run, slot *lane.Slot) {
	e := slot.Endpoint(gatewayEndpoint)
	if e == nil {
		return
	}
	session := openModels(r)
	e.Serve(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		session.Serve(listenerOf(r.suite, slot), w, request)
	}))
}

// openModels returns the run's part of the gateway, and opens it on first use.
func openModels(r *run) *gateway.Session {
	if r.models != nil {
		return r.models
	}
	known := r.scenario.Seed.Secrets
	known.Environment = r.suite.Environment
	ownData := sync.OnceValue(r.scenario.Text)
	c := gateway.Case{
		Log: &r.log, Recording: recordingOf(r.suite, r.testCase), Run: r.draw.recording, Runs: r.draw.of,
		Scripts: r.testCase.Scripts(), Turns: r.scenario.Turns(), Waiting: r.starts.Clock.Stop,
		Named:    func() map[string]string { return volatileValues(r) },
		Stable:   func(text string) bool { return strings.Contains(ownData(), text) },
		Redactor: sync.OnceValue(func() *secrets.Redactor { return known.Redactor() }),
	}
	// An agent that meets an outage may well ask or refuse, which would pass for its answer to the probe.
	c.NeedsAnswers = r.testCase.Probe != nil
	c.PlainMocks = hasPlainMocks(r.suite, r.scenario)
	shareModelCalls(r, &c)
	if app, isApp := r.collector.(*appCollector); isApp {
		c.Prepare, c.Observe = app.watcher.Request, app.watcher.Response
		app.watcher.RecordedAs = func(request *chat.Request) string { return r.models.RecordedAs(request) }
	}
	r.models = r.suite.gateway.Open(observeModelCalls(r, c))
	return r.models
}

// shareModelCalls lets the run have the answers that its scenario's other cases have paid for. A case that is observed
// is run to learn how the answers vary, so it draws its own, unless it names a draw.
func shareModelCalls(r *run, c *gateway.Case) {
	if d := r.testCase.Draw; d != nil {
		c.Scenario, c.ID, c.Draw = "every draft", rand.Text(), d.Answers
		c.Run, c.Runs = d.Recording, d.Recordings
	} else if r.testCase.OnModelCall == nil {
		c.Scenario, c.ID, c.Draw = r.scenario.ID, r.testCase.ID, c.Run
	}
	for _, kind := range []scenario.Kind{scenario.Chain, scenario.Workflow} {
		if name := string(kind); name != r.testCase.Name() {
			whole := &scenario.Case{ID: r.scenario.ID + "/" + name, Scenario: r.scenario}
			c.Related = append(c.Related, recordingOf(r.suite, whole))
		}
	}
}

// observeModelCalls has the secrets in the settings and messages of each model request noted, so that no report
// shows them. It also passes each exchange to the case, if that asks for them.
func observeModelCalls(r *run, c gateway.Case) gateway.Case {
	observe := c.Observe
	isRead := map[string]bool{} // Each request repeats the history.
	c.Observe = func(request *chat.Request, response *chat.Response, began time.Time) {
		r.inSettings = append(r.inSettings, redact.InSettings(request)...)
		for _, m := range request.Messages {
			if !isRead[m.Text] {
				isRead[m.Text] = true
				r.secrets.InMessages = append(r.secrets.InMessages, c.Redactor().InFields(m.Text)...)
			}
		}
		if observe != nil {
			observe(request, response, began)
		}
		if r.testCase.OnModelCall != nil {
			r.testCase.OnModelCall(request, response, began)
		}
	}
	return c
}

// closeModels ends the run's part of the gateway. err is why the agents could not be run, or nil.
func closeModels(r *run, err error) gateway.Outcome {
	if r.models == nil {
		return gateway.Outcome{}
	}
	var scripted []string // the agents whose scripts should be used up
	for _, script := range r.scenario.Model {
		name := script.Agent.Text
		if slices.Contains(r.programs, r.suite.Project.Agents[name].Program()) && !slices.Contains(scripted, name) {
			scripted = append(scripted, name)
		}
	}
	outcome := r.models.Close(scripted, err == nil && r.ctx.Err() == nil && !crashedOnLiveModel(r))
	for _, secret := range r.inSettings {
		r.keepSecret(secret)
	}
	return outcome
}

// crashedOnLiveModel reports whether an agent of a live run crashed or timed out. The model calls that it made until
// then are no whole recording. One of several draws is kept unless it timed out, since a model's answer can crash an
// agent, and to leave that draw out would flatter the rate. [keepRecordingsIfAllCrashed] covers a broken agent.
func crashedOnLiveModel(r *run) bool {
	if !r.suite.options.Live && !r.suite.options.Record {
		return false
	}
	r.models.Wait()
	e, err := r.collector.collect()
	crashed := func(d *trace.Delivery) bool { return d.End.Crash != "" && (r.draw.of == 1 || d.End.Unfinished) }
	return err != nil || slices.ContainsFunc(e.trace.Deliveries, crashed)
}

// volatileValues returns, by place, what stands at the contract's volatile paths in all that agents were given.
func volatileValues(r *run) map[string]string {
	contract := r.scenario.Under
	if contract == nil || len(contract.Volatile) == 0 {
		return nil
	}
	named := map[string]string{}
	for _, e := range r.log.Events() {
		for _, path := range contract.Volatile {
			for _, match := range path.Select(e.Value) {
				named[match.At.String()] = value.Text(match.Value)
			}
		}
	}
	return named
}
