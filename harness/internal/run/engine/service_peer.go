package engine

import (
	"context"

	"example.com/baton/harness/internal/run/agent"
	"example.com/baton/harness/internal/run/lane"
	"example.com/baton/harness/trace"
)

const peerEndpoint = "the peer"

// openPeerListener gives an agent that calls its receiver the address of a stand-in to call.
func openPeerListener(_ *Suite, slot *lane.Slot) error {
	spec := slot.Agent.Peer
	if spec == nil {
		return nil
	}
	e, err := slot.Listen(peerEndpoint, spec.Port)
	if err != nil {
		return err
	}
	slot.AddEnv(spec.URLEnv + "=" + e.URL())
	return nil
}

// withPeer returns the way to deliver to a slot's agent, with a fresh stand-in if the agent has a peer.
func withPeer(r *run, slot *lane.Slot) agent.Conn {
	if slot.Agent.Peer == nil {
		return slot
	}
	c := &peerConn{Conn: slot, peer: agent.NewPeer(slot.Agent.Peer, r.attempt.peerForm), attempt: r.attempt}
	if contract := r.scenario.Under; contract != nil {
		c.isSender = contract.From.Text == slot.Agent.Name && !r.scenario.ExpectsNoHandoff()
		c.isReceiver = contract.To.Text == slot.Agent.Name
	}
	slot.Endpoint(peerEndpoint).Serve(c.peer)
	return c
}

// A peerConn takes what an agent sent to its peer for its handoff.
type peerConn struct {
	agent.Conn
	peer                 *agent.Peer
	attempt              *attempt
	isSender, isReceiver bool // of the scenario's contract
}

func (c *peerConn) Deliver(ctx context.Context, input any) (any, trace.Reply, error) {
	reply, end, err := c.Conn.Deliver(ctx, input)
	if end.Crash != "" && !end.Unfinished && c.peer.SpokeA2A() {
		c.attempt.crashedOnPeer.Store(true)
	}
	handoff, sent := c.peer.Take(end)
	// A sender that sent nothing has handed nothing over, whatever it printed. A receiver keeps its own reply.
	if !c.isSender && (handoff == nil || c.isReceiver && reply != nil) {
		return reply, end, err
	}
	if handoff != nil {
		sent.Peer = &trace.PeerCall{Answer: c.peer.Answer(), Report: reply}
	}
	return handoff, sent, err
}
