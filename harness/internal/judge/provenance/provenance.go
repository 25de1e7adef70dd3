// Package provenance works out where each id and each amount of money in a trace came from.
//
// A value has a source if the agent that used it had been shown it before: in what it was given, or in
// the response to one of its calls. Start at [Analyze]. The package reads no file, clock or socket.
package provenance

import (
	"cmp"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/prose/amounts"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
)

// Context is what is known about a trace's values apart from the trace itself. Any field may be nil.
type Context struct {
	Project *project.Project
	// Contract says which fields hold ids, and which values are volatile.
	Contract *project.Contract
	// Records is the data that the mocks started with.
	Records *Records
	// IsConstant reports whether a text is an enum, a const or a default of an API's description.
	IsConstant func(text string) bool
	// Reply returns a delivery's reply, so that a caller who reads replies too has each read once.
	Reply func(*trace.Delivery) *reply.Reply
}

// Analysis holds the answers about one trace. Each part does its work on first use, so an Analysis is
// not safe for concurrent use.
type Analysis struct {
	// IDs recognises the ids within a value.
	IDs *Recognizer
	// Memories tells what each agent had been shown at each moment.
	Memories *Memories

	trace   *trace.Trace
	context Context
	uses    []Use           // nil until it is needed
	given   map[string]bool // for each UUID and timestamp, whether an agent had it from outside

	amounts  map[*trace.Delivery][]amounts.Amount // nil until it is needed
	invented []InventedAmount
}

// Analyze returns the analysis of a trace.
func Analyze(t *trace.Trace, c Context) *Analysis {
	c.Project = cmp.Or(c.Project, &project.Project{})
	c.Contract = cmp.Or(c.Contract, &project.Contract{})
	c.Records = cmp.Or(c.Records, &Records{})
	if c.Reply == nil {
		c.Reply = func(d *trace.Delivery) *reply.Reply { return reply.Of(d, c.Contract.Asks) }
	}
	ids := &Recognizer{trace: t, context: c}
	return &Analysis{IDs: ids, Memories: newMemories(t, ids.isKey), trace: t, context: c}
}

// knows returns the constants that an agent has from its prompt or its settings.
func (a *Analysis) knows(agent string) []string {
	if spec := a.context.Project.Agents[agent]; spec != nil {
		return spec.Knows
	}
	return nil
}
