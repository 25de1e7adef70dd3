package engine

import (
	"context"

	"example.com/baton/harness/internal/agent"
	"example.com/baton/harness/trace"
)

// servePeer gives an agent that calls its receiver a stand-in to call.
func servePeer(_ *Suite, st *seat) error {
	spec := st.agent.Peer
	if spec == nil {
		return nil
	}
	port := 0
	if st.running {
		port = spec.Port
	}
	e, err := st.listen(port)
	if err != nil {
		return err
	}
	st.setenv(spec.URLEnv, e.url())
	c := &calling{}
	st.attachers = append(st.attachers, func(s *session) error {
		contract := s.scenario.contract
		c.peer = agent.NewPeer(spec)
		c.sends = contract != nil && contract.From.Text == st.agent.Name
		c.receives = contract != nil && contract.To.Text == st.agent.Name
		e.serve(c.peer)
		return nil
	})
	st.wrappers = append(st.wrappers, func(conn agent.Conn) agent.Conn {
		c.Conn = conn
		return c
	})
	return nil
}

// calling takes what an agent sent to its peer for its handoff. A contract's sender that sent nothing
// has handed nothing over, whatever it printed, and a contract's receiver keeps its own reply.
type calling struct {
	agent.Conn
	peer            *agent.Peer
	sends, receives bool
}

func (c *calling) Deliver(ctx context.Context, input any) (any, trace.Reply, error) {
	reply, end, err := c.Conn.Deliver(ctx, input)
	if handoff, sent := c.peer.Take(end); c.sends && !c.receives || handoff != nil && (!c.receives || reply == nil) {
		return handoff, sent, err
	}
	return reply, end, err
}
