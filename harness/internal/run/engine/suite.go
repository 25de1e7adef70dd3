// Package engine runs a project's cases: it collects the trace of each, has it judged, and returns the result.
//
// [Load] reads the project and plans its cases, and [Suite.Run] runs them side by side. The CLI and the
// Ginkgo adapter are thin callers of these two. Each way to collect a trace has a file named
// collect_NAME.go, and each thing that agents reach over loopback has one named service_NAME.go.
package engine

import (
	"errors"
	"hash/crc32"
	"slices"
	"sync"

	"example.com/baton/harness/internal/baseline"
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/golden"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/harness/internal/run/agent"
	"example.com/baton/harness/internal/run/gateway"
	"example.com/baton/harness/internal/run/intercept"
	"example.com/baton/harness/internal/run/lane"
	"example.com/baton/harness/result"
	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

// Suite is a loaded project with its planned cases. Close it after the last run.
type Suite struct {
	*scenario.Loader
	Goldens   *golden.Store
	Scenarios []*scenario.Scenario
	// Cases holds those that the options select, in a stable order.
	Cases []*scenario.Case
	// Baseline holds the failures that are accepted for now.
	Baseline baseline.Baseline
	// Failures remembers which cases did not pass, for --failed and for `baton baseline`.
	Failures Failures

	// Environment knows the credentials that agents must not get, and that no output may show.
	Environment *secrets.Environment
	// OnHeldBack, if set, is called for each case that has ended, but whose result waits for the end of the run.
	OnHeldBack func()

	options Options
	gateway *gateway.Gateway
	hosts   *intercept.Hosts
	lanes   *lane.Pool
	shard   *result.Shard
	reach   func() (*reach, error) // first called once the goldens have been recorded
	notices []string               // the warnings from loading
	// hasScripts says that a scenario gives a model's turns.
	hasScripts bool
	// These hold the answers of [hasPlainMocks] and of [parsedFile].
	plainMocks, parsed *sync.Map
}

// remembered returns what find gave when the key was first asked for.
func remembered[T any](answers *sync.Map, key string, find func() T) T {
	answer, _ := answers.LoadOrStore(key, sync.OnceValue(find))
	return answer.(func() T)()
}

// Load reads and checks the project and its scenarios, and plans the cases. It starts nothing.
// Selecting no case is an error.
func Load(options Options) (*Suite, error) {
	p, err := loadProject(options)
	if err != nil {
		return nil, err
	}
	s, err := Open(p, options)
	if err != nil {
		return nil, err
	}
	var digest func(*scenario.Scenario, any) uint32
	if options.Shard != "" {
		digest = func(sc *scenario.Scenario, content any) uint32 { return digestOf(s, sc, content) }
	}
	if s.Scenarios, err = s.ReadAll(options.Paths, digest); err != nil {
		return nil, err
	}
	s.hasScripts = slices.ContainsFunc(s.Scenarios, func(sc *scenario.Scenario) bool { return len(sc.Model) > 0 })
	if err := selectCases(s); err != nil {
		return nil, err
	}
	if notice := orphanNotice(s); notice != "" {
		s.notices = append(s.notices, notice)
	}
	s.notices = append(s.notices, elsewhereNotices(s)...)
	return s, checkReachable(s.Cases, options)
}

// Open is the first half of [Load]: a suite with its APIs and no scenario. Plan gives it cases.
func Open(p *project.Project, options Options) (*Suite, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	options.Record = options.Record || options.RecordChanged
	var errs []error
	for _, name := range project.Names(options.Funcs) {
		_, err := p.Agent(value.Name{Text: name, Pos: p.Pos})
		errs = append(errs, err)
	}
	loader, err := scenario.NewLoader(p)
	environment, badDotenv := redact.ReadEnvironment(p)
	known, badBaseline := baseline.Read(p)
	models, badModel := options.otherModels(p)
	if err = errors.Join(append(errs, err, badDotenv, badBaseline, badModel)...); err != nil {
		return nil, err
	}
	loader.InGo = project.Names(options.Funcs)
	s := &Suite{
		Loader: loader, Goldens: golden.Open(p.Dir), Failures: failuresOf(p), Environment: environment,
		Baseline: known, options: options, plainMocks: new(sync.Map), parsed: new(sync.Map),
	}
	s.reach = sync.OnceValues(func() (*reach, error) { return readReach(s) })
	s.gateway = newGateway(s, models)
	if s.hosts, err = findHosts(s); err != nil {
		return nil, err
	}
	s.lanes = lane.NewPool(lane.Config{
		Setup:   agent.Setup{Dir: p.Dir, Credentials: environment},
		Funcs:   options.Funcs,
		Equip:   func(slot *lane.Slot) error { return equip(s, slot) },
		HasAPIs: len(loader.APIs) > 0,
	})
	return s, nil
}

// Close ends the long-lived agents and frees the ports.
func (s *Suite) Close() {
	s.lanes.Close()
	s.gateway.Close()
	s.hosts.Close()
}

// Warnings returns what has come to light so far about the descriptions and the servers.
func (s *Suite) Warnings() []string {
	warnings := slices.Concat(s.APIs.Warnings(), s.lanes.Warnings(s.Project.Agents), s.gateway.Warnings())
	for i, warning := range warnings {
		warnings[i] = s.Environment.Redactor().Text(warning) // It may quote an agent's request.
	}
	return warnings
}

// Spent returns what live model calls have cost since the suite was opened or redrafted. It is nil in a replay.
func (s *Suite) Spent() *result.Spending { return s.gateway.Spent() }

// digestOf sums up a scenario and its golden, so that shards can tell whether they ran the same suite.
func digestOf(s *Suite, sc *scenario.Scenario, content any) uint32 {
	parts := []any{content}
	if g, err := goldenOf(s, sc); err == nil { // One that cannot be read fails its cases.
		parts = append(parts, g.Handoff, g.Writes, g.Reply)
	}
	return crc32.ChecksumIEEE(value.JSON(parts))
}

// checkReachable refuses to start if a selected case has an agent with no command, URL or function.
func checkReachable(cases []*scenario.Case, options Options) error {
	if options.PlanOnly {
		return nil
	}
	for _, c := range cases {
		for _, a := range c.Agents {
			if !a.Reachable() && options.Funcs[a.Name] == nil {
				return a.Pos.Errorf("the agent %q has no command", a.Name).
					WithFix("add run, serve, http or a2a; or in Go, pass harness.Agent(%q, f)", a.Name)
			}
		}
	}
	return nil
}
