package engine

import (
	"cmp"
	"slices"
	"time"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/judge/rules"
	"example.com/baton/harness/trace"
	"example.com/baton/mocks"
)

// evidence is what a collector returns: a trace, and what it is held to.
type evidence struct {
	trace     *trace.Trace
	contracts rules.Contracts
	// goldens lists the handoffs that --update records. route is set where it records a route too.
	goldens []goldenFolder
	route   []string
	// checkIfSound, if it is set, finds mistakes in the project that only a sound run can show.
	checkIfSound func() error
}

func (e *evidence) hasWriteWithoutGolden() bool {
	for _, terms := range e.contracts.Handoffs {
		if terms.Golden != nil {
			return false
		}
	}
	return slices.ContainsFunc(e.trace.Events, func(ev trace.Event) bool { return ev.Call != nil && ev.Call.Effect })
}

type goldenFolder struct {
	name    string
	handoff *trace.Handoff
}

// newEvidence starts the evidence of a run from its trace. The collector adds the handoffs' terms.
func newEvidence(r *run, t *trace.Trace) *evidence {
	t.Began, t.Ended = r.began, cmp.Or(r.ended, time.Now())
	sc := r.scenario
	return &evidence{trace: t, contracts: rules.Contracts{
		Project: r.suite.Project, Pos: sc.Pos, Handoffs: map[*trace.Handoff]rules.Terms{}, Waive: sc.Waivers(),
		Records: sc.Seed.Known, IsConstant: r.suite.APIs.IsConstant, APIFields: r.suite.APIs.Fields,
		Operations: r.suite.APIs.Writes, Secrets: r.secrets,
	}}
}

// expectStubs notes each stub that never fired, if it is limited to one of these agents. The empty name
// stands for the stubs that any agent may meet. With no names, every stub counts.
func (e *evidence) expectStubs(r *run, agents ...string) {
	if len(r.scenario.Stubs) == 0 {
		return
	}
	for _, name := range project.Names(r.mocks) {
		for _, stub := range r.mocks[name].Unfired() {
			if agents == nil || slices.Contains(agents, stub.Agent) {
				e.trace.Unused = append(e.trace.Unused,
					trace.Unused{Kind: trace.UnusedStub, Pos: stub.Pos, Op: stub.Op})
			}
		}
	}
}

// expectFault notes a probe's fault that never fired.
func (e *evidence) expectFault(r *run, fault *mocks.Stub) {
	if slices.ContainsFunc(r.mockOf(fault.Op).Unfired(), func(left mocks.Stub) bool { return left.Op == fault.Op }) {
		e.missFault(fault)
	}
}

func (e *evidence) missFault(fault *mocks.Stub) {
	unused := trace.Unused{Kind: trace.UnusedFault, Pos: fault.Pos, Agent: fault.Agent, Op: fault.Op}
	e.trace.Unused = append(e.trace.Unused, unused)
}

// termsOf returns what a scenario holds its contract's handoff to. Where it expects no handoff, the
// contract keeps only what it says about calls and replies.
func termsOf(sc *scenario.Scenario) rules.Terms {
	contract := sc.Under
	if sc.ExpectsNoHandoff() {
		contract = new(*contract)
		contract.IDs, contract.Guards = nil, project.Guards{}
	}
	return rules.Terms{Contracts: []*project.Contract{contract}, Expect: &sc.Expect}
}
