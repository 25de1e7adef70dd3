package engine

import "example.com/baton/harness/internal/config/project"

// Redraft has later cases follow a new draft of the suite's project, which has the same APIs and programs. They may
// have the model answers that earlier ones have paid for, and with records they save them. No case may be running.
func (s *Suite) Redraft(p *project.Project, records bool) {
	earlier := s.gateway
	defer earlier.Close()
	s.Loader, s.options.Record = s.For(p), records
	s.gateway = newGateway(s, nil)
	s.gateway.Inherit(earlier)
	s.gateway.Adopt(earlier)
	for _, a := range p.Agents {
		if a.Serve != nil {
			s.lanes.Close() // A server would remember the earlier runs, where a warm interpreter does not.
		}
	}
}
