package scenario

import "example.com/baton/harness/trace"

// twiceProbe delivers the same handoff twice to one state of the mocks, as a queue or a retry does.
var twiceProbe = probeType{
	name:   "twice",
	needs:  "a handoff; in an app, with a single input and an API",
	inApps: true,
	plan: func(p planning) []*Case {
		// Only the mocks keep their state from one run of an app to the next.
		if p.loader.Project.Watched(p.Under) != nil && (len(p.loader.APIs) == 0 || p.Input == nil) {
			return nil
		}
		return []*Case{p.newCase("twice", "", &Probe{Kind: trace.DeliverTwice})}
	},
}
