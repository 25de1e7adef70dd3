// Package engine runs a project's scenarios: load, plan, run, judge.
//
// [Load] reads the project and plans its cases, and [Suite.Run] plays them side by side. The CLI
// and the Ginkgo adapter are thin callers of these two. A case runs as a session on a lane: the
// session holds its mock state and its events, and the lane its listeners and agents.
package engine

import (
	"errors"
	"sync"

	"example.com/baton/harness/internal/gateway"
	"example.com/baton/harness/internal/golden"
	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
	"example.com/baton/mocks"
)

// Suite is a loaded project with its planned cases. Close it after the last run.
type Suite struct {
	Project   *project.Project
	APIs      map[string]*mocks.API
	Goldens   *golden.Store
	Scenarios []*Scenario
	Cases     []*Case // those that the options select, in a stable order

	options  Options
	gateway  *gateway.Gateway
	shard    *result.Shard
	notices  []string // warnings from loading
	fixtures sync.Map // of func() (*value.Node, error), by path
	seeds    sync.Map // of func() (*seeded, error), by the fixtures that make them up
	lanes    lanes
	late     sync.Map // the names of agents that were seen to call after their reply
}

// Load reads and checks the project and its scenarios, and plans the cases. It starts nothing.
// Selecting no case is an error.
func Load(options Options) (*Suite, error) {
	p, err := project.Load(options.Config)
	if err != nil {
		return nil, err
	}
	s, err := Open(p, options)
	if err != nil {
		return nil, err
	}
	if s.Scenarios, err = s.readScenarios(); err != nil {
		return nil, err
	}
	if err := s.checkProbesRun(); err != nil {
		return nil, err
	}
	var all []*Case
	for _, scenario := range s.Scenarios {
		all = append(all, scenario.cases...)
	}
	if s.Cases, err = s.selectCases(all); err != nil {
		return nil, err
	}
	s.noticeOrphans()
	return s, s.checkReachable()
}

// checkReachable refuses to start if a selected case has an agent with no command, URL or function.
func (s *Suite) checkReachable() error {
	for _, c := range s.Cases {
		for _, a := range c.agents {
			if !a.Reachable() && s.options.Funcs[a.Name] == nil && !s.options.PlanOnly {
				return a.Pos.Errorf("the agent %q has no command", a.Name).
					WithFix("add run, serve, http or a2a; or in Go, pass harness.Agent(%q, f)", a.Name)
			}
		}
	}
	return nil
}

// Open is the first half of [Load]: a suite with its APIs and no scenario. [Suite.Plan] gives it cases.
func Open(p *project.Project, options Options) (*Suite, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	s := &Suite{Project: p, Goldens: golden.Open(p.Dir), options: options}
	s.gateway = s.newGateway()
	if err := s.loadAPIs(); err != nil {
		return nil, err
	}
	if err := s.checkProject(); err != nil {
		return nil, err
	}
	return s, nil
}

// checkProject checks the names in the project's file that only the descriptions and the engine know.
func (s *Suite) checkProject() error {
	var errs []error
	for _, name := range project.Names(s.options.Funcs) {
		_, err := s.Project.Agent(value.Name{Text: name, Pos: s.Project.Pos})
		errs = append(errs, err)
	}
	for _, name := range project.Names(s.Project.Agents) {
		errs = append(errs, s.checkScopes(s.Project.Agents[name]))
	}
	for _, name := range project.Names(s.Project.Contracts) {
		contract := s.Project.Contracts[name]
		errs = append(errs, s.checkOperations(contract, contract.Operations()), checkProbes(contract), checkWaivers(contract.Waive))
	}
	return errors.Join(errs...)
}

// Close ends the long-lived agents and frees the ports.
func (s *Suite) Close() {
	s.lanes.close()
	s.gateway.Close()
}
