package engine

import (
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/run/gateway"
	"example.com/baton/harness/internal/run/lane"
	"example.com/baton/harness/trace"
	"example.com/baton/mocks"
)

// openMockListeners gives a slot a listener and a token of its own for each API.
func openMockListeners(s *Suite, slot *lane.Slot) error {
	for _, name := range project.Names(s.APIs) {
		spec := s.Project.APIs[name]
		e, err := slot.Listen(spec.URLEnv, spec.Port)
		if err != nil {
			return err
		}
		token := newToken(slot, spec.TokenEnv)
		if slot.Running {
			token = spec.Token
		}
		slot.AddEnv(
			spec.URLEnv+"="+e.URL()+s.APIs[name].Description().BasePath,
			spec.MCPEnv+"="+e.URL()+mocks.MCPPath,
			spec.TokenEnv+"="+token,
		)
	}
	return nil
}

func attachMocks(r *run, slot *lane.Slot) {
	caller := mocks.Caller{Agent: slot.Agent.Name, Scopes: slot.Agent.ScopeNames(), AlsoAccepts: isPlaceholderAtOwnHost}
	if app, isApp := r.collector.(*appCollector); isApp {
		caller.Identify = app.identify
	}
	for name, spec := range r.suite.Project.APIs {
		caller.Token = slot.Getenv(spec.TokenEnv)
		r.keepSecret(caller.Token)
		slot.Endpoint(spec.URLEnv).Serve(r.mocks[name].Handler(caller))
	}
}

// openMocks gives a run mocks of its own, with the scenario's records and stubs.
func openMocks(r *run) error {
	r.mocks = make(map[string]*mocks.Mock, len(r.scenario.Seed.Mocks))
	for name, seed := range r.scenario.Seed.Mocks {
		r.mocks[name] = seed.New(mocks.Options{
			Record: func(e trace.Event) { r.log.Add(e) }, Plain: hasPlainMocks(r.suite, r.scenario),
		})
	}
	for _, stub := range r.scenario.Stubs {
		if err := r.mockOf(stub.Op).AddStubs(stub); err != nil {
			return err
		}
	}
	return nil
}

// hasPlainMocks reports whether a scenario's recordings hold plain filler. Its cases share their goldens, so the first
// recording decides for all, and for those that are recorded later.
func hasPlainMocks(s *Suite, sc *scenario.Scenario) bool {
	return remembered(s.plainMocks, sc.ID, func() bool {
		for _, c := range sc.Cases {
			// The case reports a file that cannot be read.
			if data, _ := s.Goldens.ReadBytes(recordingOf(s, c)(0)); data != nil {
				return gateway.HasPlainMocks(data)
			}
		}
		return false
	})
}

// mockOf returns the mock that serves the operation api.operationId.
func (r *run) mockOf(op string) *mocks.Mock { return r.mocks[scenario.APIOf(op)] }
