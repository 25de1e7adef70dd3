package scenario

import "example.com/baton/harness/trace"

// overlapProbe delivers the same handoff twice at the same time, as two workers on one queue may. A
// receiver that looks before it writes passes twice, and fails here unless it also sends an idempotency key.
var overlapProbe = probeType{
	name:  "overlap",
	needs: "no script for the receiver's model, since two deliveries at once cannot share one list of turns",
	plan: func(p planning) []*Case {
		c := p.newCase("overlap", "", &Probe{Kind: trace.DeliverAtOnce})
		if c.Scripts()[p.Under.To.Text] != nil {
			return nil
		}
		return []*Case{c}
	},
}
