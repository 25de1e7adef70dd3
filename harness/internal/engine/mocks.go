package engine

import (
	"crypto/rand"
	"slices"
	"strings"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/trace"
	"example.com/baton/mocks"
)

// serveMocks gives a seat a listener and a token of its own for each API.
func serveMocks(s *Suite, st *seat) error {
	scopes := scopesOf(st.agent)
	for _, name := range project.Names(s.APIs) {
		spec := s.Project.APIs[name]
		caller, port := mocks.Caller{Agent: st.agent.Name, Scopes: scopes, Token: newToken()}, 0
		if st.running {
			caller.Token, port = spec.Token, spec.Port
		}
		e, err := st.listen(port)
		if err != nil {
			return err
		}
		st.setenv(spec.URLEnv, e.url()+s.APIs[name].Description().BasePath)
		st.setenv(spec.MCPEnv, e.url()+mocks.MCPPath)
		st.setenv(spec.TokenEnv, caller.Token)
		st.attachers = append(st.attachers, func(s *session) error {
			caller.Identify = s.identifier()
			e.serve(s.mocks[name].Handler(caller))
			s.keepSecret(caller.Token)
			return nil
		})
	}
	return nil
}

func (s *session) keepSecret(token string) {
	if tokens := &s.judged.World.Secrets.Tokens; token != "" && !slices.Contains(*tokens, token) {
		*tokens = append(*tokens, token)
	}
}

// scopesOf returns nil for an agent that may call everything.
func scopesOf(a *project.Agent) []string {
	if a.Scopes == nil {
		return nil
	}
	scopes := make([]string, len(a.Scopes))
	for i, scope := range a.Scopes {
		scopes[i] = scope.Text
	}
	return scopes
}

// newToken is letters and digits alone, which fit a header, a query and a password.
func newToken() string { return "baton" + strings.ToLower(rand.Text()) }

// openMocks gives the session fresh mock state, behind the scenario's stubs.
func (s *session) openMocks(data *seeded) error {
	s.mocks = make(map[string]*mocks.Mock, len(data.seeds))
	for name, seed := range data.seeds {
		mock, err := seed.New(mocks.Options{Record: func(e trace.Event) { s.log.Add(e) }})
		if err != nil {
			return err
		}
		s.mocks[name] = mock
	}
	return s.addStubs(s.scenario.Stubs...)
}

func (s *session) addStubs(stubs ...mocks.Stub) error {
	for _, stub := range stubs {
		if err := s.mocks[apiOf(stub.Op)].AddStubs(stub); err != nil {
			return err
		}
	}
	return nil
}

// expectStubs fails the case for each stub that never fired, among those limited to one of these
// agents. The empty name stands for stubs that any agent may meet.
func (s *session) expectStubs(agents ...string) {
	if len(s.scenario.Stubs) == 0 {
		return
	}
	for _, name := range project.Names(s.mocks) {
		for _, stub := range s.mocks[name].Unfired() {
			if slices.Contains(agents, stub.Agent) {
				_ = s.broken("expectation", stub.Pos, "the stub for %s never fired, so the scenario did not test what it stages", stub.Op)
			}
		}
	}
}
