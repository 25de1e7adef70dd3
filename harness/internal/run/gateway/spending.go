package gateway

import (
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
)

// Spent returns what the run has asked of the providers so far, or nil if it is offline.
func (g *Gateway) Spent() *result.Spending {
	if g.mode == Replay {
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	spent := g.spent
	spent.Calls = int(g.callsMade())
	return &spent
}

// callsMade leaves out the calls that the cap has refused.
func (g *Gateway) callsMade() int64 {
	return min(g.liveCalls.Load(), int64(g.opts.MaxCalls)-g.earlierCalls)
}

// Inherit counts the live calls of an earlier run, and of those before it, toward this one's cap.
func (g *Gateway) Inherit(earlier *Gateway) {
	g.earlierCalls = earlier.earlierCalls + earlier.callsMade()
}

// noteSpending counts an answered call. The exchange is nil for an opaque call, whose tokens are not read.
func (g *Gateway) noteSpending(c *call, exchange *trace.Model) {
	if !c.isPassedOn() {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case c.reused:
		g.spent.Reused++
	case exchange != nil:
		g.spent.InputTokens += exchange.InputTokens
		g.spent.OutputTokens += exchange.OutputTokens
		g.spent.Estimated = g.spent.Estimated || exchange.Estimated
	}
}
