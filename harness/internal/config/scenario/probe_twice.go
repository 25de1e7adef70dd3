package scenario

import "example.com/baton/harness/trace"

// twiceProbe delivers the same handoff twice to one state of the mocks, as a queue or a retry does.
var twiceProbe = probeType{
	name:  "twice",
	needs: "a handoff; in an app, with a single input and an API",
	plan:  func(p planning) []*Case { return []*Case{p.newCase("twice", "", &Probe{Kind: trace.DeliverTwice})} },
}
