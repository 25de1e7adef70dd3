package scenario

import (
	"net/http"
	"slices"

	"example.com/baton/harness/trace"
	"example.com/baton/mocks"
)

// failingWriteProbe refuses every attempt at one write.
var failingWriteProbe = faultProbe("failing-write", trace.FailWrite, mocks.Stub{Status: http.StatusServiceUnavailable})

// lostResponseProbe lets the first attempt at one write take effect, and answers that it timed out.
var lostResponseProbe = faultProbe("lost-response", trace.LoseResponse,
	mocks.Stub{Lose: true, Times: 1, Status: http.StatusGatewayTimeout})

// faultProbe puts a fault in front of each expected write in turn. An operation that the scenario
// stubs itself is left to that stub.
func faultProbe(name string, kind trace.ProbeKind, fault mocks.Stub) probeType {
	plan := func(p planning) (cases []*Case) {
		for _, call := range p.Expect.Calls {
			op := call.Op
			// A local tool can be made to seem to fail. Whether a second call to it does harm cannot be seen.
			isWrite := p.loader.APIs.isWrite(op.Text) || kind == trace.FailWrite && p.isLocalWrite(op.Text)
			isWanted := isWrite && (call.Times == nil || *call.Times > 0)
			isStubbed := slices.ContainsFunc(p.Stubs, func(own mocks.Stub) bool { return own.Op == op.Text })
			if isWanted && !isStubbed {
				stub := fault
				stub.Op, stub.Pos, stub.Agent = op.Text, op.Pos, p.Under.To.Text
				cases = append(cases, p.newCase(Kind(name), op.Text, &Probe{Kind: kind, Fault: &stub}))
			}
		}
		return cases
	}
	return probeType{name: name, inApps: true, needs: "a write under expect.calls", plan: plan}
}
