package engine

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"example.com/baton/harness/internal/agent"
	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/trace"
)

const (
	firstWatch    = 100 * time.Millisecond // after a server's first reply, to see whether it works on
	defaultLinger = time.Second
)

// settleCalls keeps an agent's calls in the case that caused them.
func settleCalls(s *Suite, st *seat) error {
	st.wrappers = append(st.wrappers, func(conn agent.Conn) agent.Conn { return &settled{Conn: conn, suite: s, seat: st} })
	return nil
}

// settled ends a delivery only when the agent's calls have ended.
//
// A process is dead by then. A server lives on, and nothing in a call tells which input caused it.
// So a server that crashed is replaced, and so is, after every case, one that has been seen to work
// on after a reply.
type settled struct {
	agent.Conn
	suite *Suite
	seat  *seat
	used  bool  // the server has replied before
	seen  int64 // the count of calls when it last did
}

func (c *settled) Deliver(ctx context.Context, input any) (any, trace.Reply, error) {
	spec, isFunc := c.seat.agent, c.suite.options.Funcs[c.seat.agent.Name] != nil
	isServer := !isFunc && len(spec.Run) == 0
	if isServer && c.used && !c.seat.running && c.calls() != c.seen {
		c.suite.late.Store(spec.Name, true)
		c.end(ctx)
	}
	reply, end, err := c.Conn.Deliver(ctx, input)
	switch {
	case isFunc:
		c.seat.spoiled = end.Unfinished // a goroutine cannot be ended
	case !isServer:
		c.drain(ctx)
	case err != nil:
	case end.Crash != "" && !c.seat.running:
		c.end(ctx)
	default:
		c.watch(ctx, end)
	}
	if err == nil {
		err = ctx.Err()
	}
	return reply, end, err
}

// watch waits for what a living server does after its reply.
func (c *settled) watch(ctx context.Context, end trace.Reply) {
	spec := c.seat.agent
	limit, linger := cmp.Or(spec.Timeout, project.DefaultTimeout), cmp.Or(spec.Linger, defaultLinger)
	_, late := c.suite.late.Load(spec.Name)
	// A server with no API and no peer, which has called no model, has nowhere to make a late call.
	mayCall := len(c.suite.APIs) > 0 || spec.Peer != nil || c.calls() > 0
	if late = late || spec.Linger > 0 || end.Unfinished || end.Crash != ""; !late && !c.used && mayCall && !c.quietFor(ctx, firstWatch) {
		c.suite.late.Store(spec.Name, true)
		late = true
	}
	if end.Unfinished && end.Crash != "" {
		linger = max(linger, limit) // it timed out, and is not Baton's to end
	}
	for began := time.Now(); late && !c.quietFor(ctx, linger) && time.Since(began) < limit; {
	}
	for _, e := range c.seat.endpoints {
		e.traffic.finish(ctx)
	}
	c.used, c.seen = true, c.calls()
	if late && !c.seat.running {
		c.end(ctx)
	}
}

// quietFor waits, and reports whether no call began meanwhile.
func (c *settled) quietFor(ctx context.Context, wait time.Duration) bool {
	before := c.calls()
	select {
	case <-ctx.Done():
		return true
	case <-time.After(wait):
		return c.calls() == before
	}
}

func (c *settled) calls() (n int64) {
	for _, e := range c.seat.endpoints {
		n += e.traffic.calls.Load()
	}
	return n
}

// end ends the server. The next delivery starts another.
func (c *settled) end(ctx context.Context) {
	c.Close()
	c.drain(ctx)
	c.used = false
}

func (c *settled) drain(ctx context.Context) {
	for _, e := range c.seat.endpoints {
		e.traffic.drain(ctx)
	}
}

func (s *Suite) lateWarnings() (warnings []string) {
	for _, name := range project.Names(s.Project.Agents) {
		if _, late := s.late.Load(name); late && s.Project.Agents[name].Linger == 0 {
			warnings = append(warnings, fmt.Sprintf(
				`%s made a call after its reply, so its later cases waited for %s of quiet; set "linger" to have all of them wait`, name, defaultLinger))
		}
	}
	return warnings
}
