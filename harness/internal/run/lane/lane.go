// Package lane keeps the listeners and the long-lived agents that cases run on, and schedules the cases.
//
// A [Lane] serves one case at a time. On it each agent has a [Slot]: its connection, and loopback
// listeners that only it is told of, which is how a call is attributed to an agent. Slots outlast a
// case, so a server starts once for each lane and not once for each case. Start at [Pool].
package lane

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/run/agent"
)

// Config says how a pool's agents are started.
type Config struct {
	// Setup is the part of an agent's surroundings that all agents share.
	Setup agent.Setup
	// Funcs replaces the commands of the agents with these names.
	Funcs map[string]agent.Func
	// Equip gives a new slot its listeners and its variables.
	Equip func(*Slot) error
	// HasAPIs says that there are mocks, which a server could still call after its reply.
	HasAPIs bool
}

// Pool makes lanes on demand. It reuses the latest first, so that few servers are started. It is safe
// for concurrent use.
type Pool struct {
	config Config
	late   sync.Map // the names of the servers that have been seen to make a call after their reply

	mu        sync.Mutex
	all, idle []*Lane

	// An agent that is already running knows fixed ports only, so one lane owns them.
	fixedLane *Lane
	fixedTurn sync.Mutex // held by the case on that lane
}

// NewPool returns a pool that has started nothing.
func NewPool(c Config) *Pool { return &Pool{config: c} }

// IsRunning reports whether an agent is already running, so that Baton cannot tell it anything.
func (p *Pool) IsRunning(a *project.Agent) bool { return p.config.Funcs[a.Name] == nil && a.Running() }

// IsLate reports whether one of these agents is a server that has been seen to make a call after its reply.
func (p *Pool) IsLate(agents []*project.Agent) bool {
	return slices.ContainsFunc(agents, func(a *project.Agent) bool {
		_, seen := p.late.Load(a.Name)
		return seen
	})
}

// Take returns a free lane for a case that runs these agents. Give it back with [Pool.Release].
func (p *Pool) Take(agents []*project.Agent) *Lane {
	l := p.take(slices.ContainsFunc(agents, p.IsRunning))
	l.endPreviousCase()
	return l
}

func (p *Pool) take(fixedPorts bool) *Lane {
	if fixedPorts {
		p.fixedTurn.Lock()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch last := len(p.idle) - 1; {
	case fixedPorts && p.fixedLane != nil:
		return p.fixedLane
	case !fixedPorts && last >= 0:
		l := p.idle[last]
		p.idle = p.idle[:last]
		return l
	}
	l := &Lane{pool: p, slots: map[string]*Slot{}, fixed: map[int]*Endpoint{}}
	p.all = append(p.all, l)
	if fixedPorts {
		p.fixedLane = l
	}
	return l
}

// An Ending is what a lane knows of a case that has ended.
type Ending struct {
	// Unwatched says that a server lived on after its reply, and that the lane was free for another case meanwhile.
	Unwatched bool
	// Panic is the first panic in a handler that served the case, or nil.
	Panic error
}

// Release gives a lane back, and calls ended once its case can get no further call.
//
// Usually that is at once. A server that is still alive may yet make a call for the case, so then the
// listeners stay with the case for a second. Unless patient is set, the lane's next case cuts that short.
func (p *Pool) Release(ctx context.Context, l *Lane, patient bool, ended func(Ending)) {
	used := l.used
	l.used = nil
	mayCall := p.config.HasAPIs && slices.ContainsFunc(used, (*Slot).isLiveServer)
	unwatched := mayCall && !patient && slices.ContainsFunc(used, (*Slot).isUnwatched)
	calls := make([]int64, len(used))
	for i, slot := range used {
		calls[i] = slot.calls()
	}
	end := func() {
		ending := Ending{Unwatched: unwatched}
		for i, slot := range used {
			ending.Panic = cmp.Or(ending.Panic, slot.detach(ctx))
			if slot.isLiveServer() && slot.calls() != calls[i] {
				p.late.Store(slot.Agent.Name, true)
			}
		}
		ended(ending)
	}
	switch {
	case !mayCall:
		end()
	case patient:
		pause(ctx, defaultLinger)
		end()
	default:
		l.endPrevious = callOnceWithin(ctx, defaultLinger, end)
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	if l == p.fixedLane {
		p.fixedTurn.Unlock()
	} else {
		p.idle = append(p.idle, l)
	}
}

// callOnceWithin calls f when the time is up or ctx ends. The result calls it sooner, and returns when it has run.
func callOnceWithin(ctx context.Context, limit time.Duration, f func()) (now func()) {
	once := sync.OnceFunc(f)
	limited, cancel := context.WithTimeout(ctx, limit)
	stop := context.AfterFunc(limited, once)
	return func() {
		stop()
		cancel()
		once()
	}
}

// Close ends the long-lived agents and frees the ports.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	var closing sync.WaitGroup
	for _, l := range p.all {
		closing.Go(l.close)
	}
	closing.Wait()
	p.all, p.idle, p.fixedLane = nil, nil, nil
}

// A Lane serves one case at a time.
type Lane struct {
	pool  *Pool
	slots map[string]*Slot  // by agent
	fixed map[int]*Endpoint // by port
	used  []*Slot           // by the current case

	endPrevious func() // ends the case before, if that is still being watched
}

// Slot returns an agent's slot on the lane, and makes it on first use.
func (l *Lane) Slot(a *project.Agent) (*Slot, error) {
	slot := l.slots[a.Name]
	if slot != nil && slot.spoiled {
		slot.close()
		slot = nil
	}
	if slot == nil || slot.retired {
		var err error
		delete(l.slots, a.Name)
		if slot, err = newSlot(l, a, slot); err != nil {
			return nil, err
		}
		l.slots[a.Name] = slot
	}
	if !slices.Contains(l.used, slot) {
		l.used = append(l.used, slot)
	}
	return slot, nil
}

// Spoil has the agents of the current case replaced before the next, since they may have been left halfway.
func (l *Lane) Spoil() {
	for _, slot := range l.used {
		slot.spoiled = true
	}
}

func (l *Lane) endPreviousCase() {
	if l.endPrevious != nil {
		l.endPrevious()
		l.endPrevious = nil
	}
}

func (l *Lane) close() {
	l.endPreviousCase()
	for _, slot := range l.slots {
		slot.close()
	}
}
