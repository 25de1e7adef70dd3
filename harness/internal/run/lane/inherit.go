package lane

import (
	"maps"
	"slices"

	"example.com/baton/harness/internal/run/agent"
)

// Retire ends the pool's run, and all that could remember it. What stays for [Pool.Inherit] is the slots of commands,
// whose warm interpreters know the slots' ports and tokens. It returns the folders of the code that those have read.
func (p *Pool) Retire() (codeFolders []string) {
	for _, l := range p.all {
		l.endPreviousCase()
		maps.DeleteFunc(l.slots, func(_ string, s *Slot) bool {
			if len(s.Agent.Run) == 0 || s.spoiled {
				s.close()
				return true
			}
			s.retired = true
			codeFolders = append(codeFolders, agent.CodeFolders(s.conn)...)
			return false
		})
	}
	return codeFolders
}

// Inherit takes over the lanes of a retired pool. Each of their slots is equipped again when it is first used.
func (p *Pool) Inherit(earlier *Pool) {
	p.all, p.idle, p.fixedLane = earlier.all, earlier.idle, earlier.fixedLane
	earlier.all, earlier.idle, earlier.fixedLane = nil, nil, nil
	for _, l := range p.all {
		l.pool = p
	}
}

// Inherited returns what a variable held in the retired slot that this one replaces, or "".
func (s *Slot) Inherited(variable string) string {
	if s.earlier == nil {
		return ""
	}
	return s.earlier.Getenv(variable)
}

// inheritEndpoint takes an endpoint from the retired slot that this one replaces. It may return nil.
func (s *Slot) inheritEndpoint(name string) *Endpoint {
	if s.earlier == nil || s.Running {
		return nil
	}
	e := s.earlier.named[name]
	if e != nil {
		s.earlier.endpoints = slices.DeleteFunc(s.earlier.endpoints, func(other *Endpoint) bool { return other == e })
		if d := e.diverted.Swap(nil); d != nil {
			(*d).Close()
		}
	}
	return e
}
