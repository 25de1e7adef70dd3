package engine

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"

	"example.com/baton/harness/internal/gateway"
	"example.com/baton/harness/internal/rules"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

func (s *Suite) newGateway() *gateway.Gateway {
	return gateway.New(gateway.Options{
		Gateway: s.Project.Gateway, Store: s.Goldens, Getenv: os.Getenv,
		Live: s.options.Live, Record: s.options.Record, MaxCalls: s.options.MaxModelCalls,
	})
}

// serveModels gives a seat the model gateway, which is also its proxy.
func serveModels(s *Suite, st *seat) error {
	port := 0
	if st.running {
		if port = s.Project.Gateway.Port; port == 0 {
			return nil
		}
	}
	e, err := st.listen(port)
	if err != nil {
		return err
	}
	l := &gateway.Listener{Agent: st.agent.Name, Named: map[string]string{"project folder": s.Project.Dir}}
	for _, own := range st.endpoints {
		l.Mocks = append(l.Mocks, own.host)
	}
	for _, api := range s.Project.APIs {
		for _, variable := range st.env {
			if token, ok := strings.CutPrefix(variable, api.TokenEnv+"="); ok {
				l.Named[api.TokenEnv] = token
			}
		}
	}
	st.env = append(st.env, s.gateway.Env(l, e.host)...)
	st.attachers = append(st.attachers, func(s *session) error {
		models := s.openModels()
		e.serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { models.Serve(l, w, r) }))
		return nil
	})
	return nil
}

// openModels returns the session's part of the gateway, and opens it on first use.
func (s *session) openModels() *gateway.Session {
	if s.models != nil {
		return s.models
	}
	sc, judged := s.scenario, &rules.Case{Contract: s.scenario.contract, World: s.judged.World}
	own := sync.OnceValue(sc.text)
	c := gateway.Case{
		Log: &s.log, Recording: s.c.Recording, Run: s.run, Runs: max(s.suite.options.Repeat, 1), Scripts: sc.scriptsFor(s.c),
		Named: s.volatileValues, Stable: func(text string) bool { return strings.Contains(own(), text) },
		Redactor: sync.OnceValue(func() *value.Redactor { return judged.World.Secrets.Redactor() }),
	}
	if s.watcher != nil {
		c.Prepare, c.Observe = s.watcher.Request, s.watcher.Response
	}
	s.models = s.suite.gateway.Open(c)
	s.finishers = append(s.finishers, s.reportModels)
	return s.models
}

// Recording names the golden that holds the model calls of one run of the case, counted from 0.
func (c *Case) Recording(run int) string {
	steps := strings.Split(c.Name(), "/")
	for i, step := range steps {
		steps[i] = url.QueryEscape(step) // a path such as ids[*] is no file name on Windows
	}
	name := c.Scenario.ID + "/models/" + strings.Join(steps, "/")
	if run > 0 {
		name += fmt.Sprintf("@%d", run+1)
	}
	return name
}

// reportModels adds what the gateway saw to the result.
func (s *session) reportModels() error {
	var ran []string
	for _, script := range s.scenario.Model {
		given := func(st *seat) bool { return holds(st.agent, s.suite.Project.Agents[script.Agent.Text]) }
		if slices.ContainsFunc(s.seats, given) && !slices.Contains(ran, script.Agent.Text) {
			ran = append(ran, script.Agent.Text)
		}
	}
	out, res := s.models.Close(ran, s.ctx.Err() == nil), s.res
	res.Models = out.Mode
	if out.Saved != "" {
		res.Updated = append(res.Updated, result.Update{File: out.Saved, Created: out.Created})
	}
	var found []result.Finding
	for _, m := range out.Misses {
		found = append(found, result.Finding{Rule: "model-miss", Agent: m.Agent, Pos: cmp.Or(m.Pos, s.scenario.Pos), Message: m.Problem, Diff: m.Diff, Wanted: "a recording, made with --record"})
	}
	for _, o := range out.Outside {
		found = append(found, result.Finding{Rule: "outside-call", Agent: o.Agent, Pos: s.scenario.Pos, Value: o.Target, Waived: o.Harmless, Message: o.Agent + " tried to reach " + o.Target + ", which is not one of the mocks; the request was refused"})
	}
	if out.Misses != nil || out.Err != nil { // The agent met an error of Baton's, so what it did next shows nothing.
		res.Findings, res.Verdict = nil, ""
	} else if !s.failed() {
		for _, u := range out.Unused {
			found = append(found, result.Finding{Rule: "unused-turn", Agent: u.Agent, Pos: u.Pos, Message: fmt.Sprintf("%s used %d of the %d turns in its script", u.Agent, u.Used, u.Total)})
		}
	}
	res.Findings = append(found, res.Findings...)
	return out.Err
}

// stale reports whether the model's script or recording did not fit the run. That is no variation
// of the model, so no pass rate excuses it.
func stale(r *result.Result) bool {
	return slices.ContainsFunc(r.Findings, func(f result.Finding) bool { return f.Rule == "model-miss" || f.Rule == "unused-turn" })
}

// volatileValues returns what stands at the contract's volatile paths in all that agents were given.
func (s *session) volatileValues() map[string]string {
	contract := s.scenario.contract
	if contract == nil || len(contract.Volatile) == 0 {
		return nil
	}
	named := map[string]string{}
	for _, e := range s.log.Events() {
		for _, path := range contract.Volatile {
			for _, match := range path.Select(e.Value) {
				named[match.At.String()] = value.Text(match.Value)
			}
		}
	}
	return named
}

// text returns the scenario's own data as one text.
func (sc *Scenario) text() string {
	data := []any{sc.seeded.records}
	for _, given := range []*Given{sc.Input, sc.Handoff} {
		if given != nil {
			data = append(data, given.Value)
		}
	}
	return string(value.JSON(data))
}
