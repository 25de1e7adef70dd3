package lane

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
)

const (
	// firstWatch is how long a server is watched after its first reply, to see whether it works on.
	firstWatch = 100 * time.Millisecond
	// defaultLinger is how long a server must be quiet before its work counts as done.
	defaultLinger = time.Second
)

// Deliver gives the agent one input, and returns when the calls that this caused have ended.
//
// A process is dead by then. A server lives on, and nothing in a call tells which input caused it. So a
// server that crashed is replaced, and so is, after every case, one that has been seen to work on after
// a reply.
func (s *Slot) Deliver(ctx context.Context, input any) (any, trace.Reply, error) {
	s.replaceIfLate(ctx)
	reply, end, err := s.conn.Deliver(ctx, input)
	if err == nil || !s.isServer() {
		s.settle(ctx, end)
	}
	return reply, end, cmp.Or(err, ctx.Err())
}

func (s *Slot) isFunc() bool   { return s.lane.pool.config.Funcs[s.Agent.Name] != nil }
func (s *Slot) isServer() bool { return !s.isFunc() && len(s.Agent.Run) == 0 }

func (s *Slot) isLiveServer() bool { return s.replied }
func (s *Slot) isUnwatched() bool  { return s.replied && !s.watched }

// replaceIfLate ends a server that has made a call since its last reply.
func (s *Slot) replaceIfLate(ctx context.Context) {
	if s.replied && !s.Running && s.calls() != s.seen {
		s.lane.pool.late.Store(s.Agent.Name, true)
		s.stopServer(ctx)
	}
}

func (s *Slot) settle(ctx context.Context, end trace.Reply) {
	switch {
	case s.isFunc():
		s.spoiled = end.Unfinished // A goroutine cannot be ended.
	case !s.isServer():
		s.drain(ctx)
	case end.Crash != "" && !s.Running:
		s.stopServer(ctx)
	default:
		s.watchServer(ctx, end)
	}
}

// watchServer waits for what a living server does after its reply.
func (s *Slot) watchServer(ctx context.Context, end trace.Reply) {
	late := s.worksOn(ctx, end)
	limit, linger := cmp.Or(s.Agent.Timeout, project.DefaultTimeout), cmp.Or(s.Agent.Linger, defaultLinger)
	if end.Unfinished && end.Crash != "" {
		linger = max(linger, limit) // It timed out, and is not Baton's to end.
	}
	for began := time.Now(); late && time.Since(began) < limit; {
		if s.isQuietFor(ctx, linger) {
			break
		}
	}
	for _, e := range s.endpoints {
		e.traffic.awaitCalls(ctx)
	}
	s.replied, s.watched = true, late
	s.seen = s.calls()
	if late && !s.Running {
		s.stopServer(ctx)
	}
}

// worksOn reports whether a server is known, or now seen, to go on working after its reply.
func (s *Slot) worksOn(ctx context.Context, end trace.Reply) bool {
	pool := s.lane.pool
	if _, seen := pool.late.Load(s.Agent.Name); seen || s.Agent.Linger > 0 || end.Unfinished || end.Crash != "" {
		return true
	}
	// A server with no API and no peer, which has called no model, has nowhere to make a late call.
	mayCall := pool.config.HasAPIs || s.Agent.Peer != nil || s.calls() > 0
	if s.replied || !mayCall || s.isQuietFor(ctx, firstWatch) {
		return false
	}
	pool.late.Store(s.Agent.Name, true)
	return true
}

// isQuietFor waits, and reports whether no call began meanwhile.
func (s *Slot) isQuietFor(ctx context.Context, wait time.Duration) bool {
	before := s.calls()
	pause(ctx, wait)
	return ctx.Err() != nil || s.calls() == before
}

// pause returns when the time is up or ctx ends.
func pause(ctx context.Context, wait time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(wait):
	}
}

// calls counts the requests that have ever reached the slot.
func (s *Slot) calls() (n int64) {
	for _, e := range s.endpoints {
		n += e.traffic.calls.Load()
	}
	return n
}

// Traffic counts the requests that have ever reached the slot, and those that are still being answered.
func (s *Slot) Traffic() (begun, underWay int64) {
	for _, e := range s.endpoints {
		underWay += e.traffic.serving.Load() - e.traffic.tunnels.Load()
	}
	return s.calls(), underWay
}

// stopServer ends the server. The next delivery starts another.
func (s *Slot) stopServer(ctx context.Context) {
	s.Close()
	s.drain(ctx)
	s.replied = false
}

func (s *Slot) drain(ctx context.Context) {
	for _, e := range s.endpoints {
		e.traffic.drain(ctx)
	}
}

// Warnings names each server that was seen to make a call after its reply, although it has no linger.
func (p *Pool) Warnings(agents map[string]*project.Agent) (warnings []string) {
	const format = `%s made a call after its reply, so its cases waited for %s of quiet; ` +
		`set "linger" to have them do so from the start`
	for name := range p.late.Range {
		if agents[name.(string)].Linger == 0 {
			warnings = append(warnings, fmt.Sprintf(format, name, defaultLinger))
		}
	}
	slices.Sort(warnings)
	return warnings
}
