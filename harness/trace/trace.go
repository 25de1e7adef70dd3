// Package trace holds the evidence of a run: what each agent was given and did, and who handed work to whom.
//
// Two agents, a watched app, a workflow and a log differ only in how their [Trace] is collected. The
// collector states the handoffs, so nothing has to guess them from the order of events, and nothing
// changes a trace once it is judged. Values are decoded JSON, with each number as a json.Number.
package trace

import (
	"slices"
	"time"
)

// Trace is the evidence of one case.
type Trace struct {
	// Events is all that happened, in order. Every index in this package points into it.
	Events []Event
	// Deliveries holds the events sorted by the agent that made them and the input that it was working on.
	Deliveries []*Delivery
	// Calls holds every call that an agent made. Staged holds those that Baton made in an agent's place.
	Calls, Staged []CallAt
	// Handoffs lists the passings of work, in order.
	Handoffs []*Handoff
	// Delegations and Repeats are known where whole model requests were read.
	Delegations []Delegation
	Repeats     []Repeat
	// Overheard holds turns of other conversations that the same process had before this one.
	Overheard []string
	// Offered holds the local tools that each agent had, with their effects, where its calls to them were seen.
	Offered map[string][]Action

	// CallsUnseen says that the collector could not see the agents' calls, as in production.
	CallsUnseen bool
	// APIsUnseen says that it saw the calls to tools, and neither the APIs behind them nor their records.
	APIsUnseen bool
	// ToolsShareState says that the code of one agent's tool may hold what any of the agents was shown.
	ToolsShareState bool
	// CapsCoverAll says that a contract's caps on calls hold for every agent, and not only for the two that it names.
	CapsCoverAll bool
	// Began and Ended are the clock of the run.
	Began, Ended time.Time

	// Route lists the agents that worked, in order. It is nil where only a part of the work was run or seen.
	Route []Visit
	// Output is what the user got, or nil if that was not seen.
	Output *Output
	// Task is how a workflow's task ended, or nil if there was no task or it did not run to its end.
	Task *Task

	// Stale is set if a replay went on past a request that its recording does not hold.
	Stale *Staleness

	Misses  []Miss
	Outside []OutsideCall
	Unused  []Unused
}

// Delivery is one agent's work on one input, from what it was given to its reply.
type Delivery struct {
	Agent string
	// Input is the first thing that it was given, and GivenAt is that event, or -1.
	Input   any
	GivenAt int
	// Calls also holds a call that came after the reply, since the same input caused it.
	Calls  []CallAt
	Models []*Model
	// Reply is its answer, and RepliedAt is that event, or -1 if it never answered.
	Reply     any
	RepliedAt int
	End       Reply
	// Forgets says that the agent remembers nothing from before this delivery.
	Forgets bool
}

// ModelFault returns the [Model.Fault] of the answer with which the work ended, or "".
func (d *Delivery) ModelFault() string {
	if len(d.Models) == 0 {
		return ""
	}
	return d.Models[len(d.Models)-1].Fault
}

// Visit is one stretch of work by one agent.
type Visit struct {
	Agent string
	// Resumes says that the agent only went on after another, which it had run as a tool.
	Resumes bool
	// Beside says that it ran side by side with the visit before it, so that their order is chance.
	Beside bool
}

// InFixedOrder returns a name for each visit of a route, with those sorted whose order is chance.
func InFixedOrder(route []Visit, names []string) []string {
	names, start := slices.Clone(names), 0
	for i, visit := range route {
		if !visit.Beside {
			start = i
		}
		slices.Sort(names[start : i+1])
	}
	return names
}

// AgentsOf returns the agent of each visit.
func AgentsOf(route []Visit) (agents []string) {
	for _, visit := range route {
		agents = append(agents, visit.Agent)
	}
	return agents
}

// New returns a trace of these events, with their deliveries and calls sorted out. The caller adds the handoffs.
func New(events []Event) *Trace {
	t := &Trace{Events: events}
	latest := map[string]*Delivery{}
	for at, e := range events {
		if e.Staged {
			if e.Call != nil {
				t.Staged = append(t.Staged, CallAt{e.Call, at, e.Agent})
			}
			continue
		}
		d := latest[e.Agent]
		if d == nil || e.Kind == Given && d.RepliedAt >= 0 {
			d = &Delivery{Agent: e.Agent, GivenAt: -1, RepliedAt: -1}
			latest[e.Agent] = d
			t.Deliveries = append(t.Deliveries, d)
		}
		d.add(at, e)
		if e.Kind == Called {
			t.Calls = append(t.Calls, CallAt{e.Call, at, e.Agent})
		}
	}
	return t
}

func (d *Delivery) add(at int, e Event) {
	switch e.Kind {
	case Given:
		if d.Input == nil {
			d.Input, d.GivenAt = e.Value, at
		}
	case Called:
		d.Calls = append(d.Calls, CallAt{e.Call, at, e.Agent})
	case ModelCalled:
		d.Models = append(d.Models, e.Model)
	case Replied:
		d.Reply, d.RepliedAt = e.Value, at
		if e.Reply != nil {
			d.End = *e.Reply
		}
	}
}

// DeliveriesTo returns one agent's deliveries, in order.
func (t *Trace) DeliveriesTo(agent string) (found []*Delivery) {
	for _, d := range t.Deliveries {
		if d.Agent == agent {
			found = append(found, d)
		}
	}
	return found
}

// ToolsAt returns the tools of an agent's last model request before an event. A log may show no requests, and then it
// returns all that the agent had.
func (t *Trace) ToolsAt(agent string, at int) []Action {
	for _, e := range slices.Backward(t.Events[:at]) {
		if e.Model != nil && e.Agent == agent {
			return e.Model.Offered
		}
	}
	return t.Offered[agent]
}

// Unobserved returns a delivery of which only the input and the reply are known. It has no events.
func Unobserved(agent string, input, reply any) *Delivery {
	return &Delivery{Agent: agent, Input: input, GivenAt: -1, Reply: reply, RepliedAt: -1}
}
