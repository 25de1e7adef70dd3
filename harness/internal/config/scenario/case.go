package scenario

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
	"example.com/baton/mocks"
)

// Kind is the first part of a case's name within its scenario. Probes add kinds of their own.
type Kind string

// The kinds of case that need no probe to be listed.
const (
	Sender   Kind = "sender"
	Receiver Kind = "receiver"
	Chain    Kind = "chain"
	Without  Kind = "without"
	Workflow Kind = "workflow"
)

// Runs says what a case runs. The engine has one way to collect a trace for each.
type Runs int

// The things that a case may run.
const (
	RunsSender   Runs = iota + 1 // the sender, on the scenario's input
	RunsReceiver                 // the receiver, on the golden's handoff or the scenario's
	RunsBoth                     // the sender and then the receiver, on one state of the mocks
	RunsApp                      // a program that holds both
	RunsWorkflow                 // a whole task
	RunsSolo                     // one program, under no contract
)

// Case is one planned run of a scenario.
type Case struct {
	ID       string
	Kind     Kind
	Path     string // the id or approval that it edits, if any
	Scenario *Scenario

	Runs   Runs
	Agents []*project.Agent
	// Records says that under --update the case runs first, and writes the scenario's goldens.
	Records bool
	// Probe is nil in a case that changes nothing.
	Probe *Probe
	// Golden, if it is set, stands in for the scenario's golden and for its handoff.
	Golden *snapshot.Snapshot
	// NoGolden keeps a sender from being compared with the golden.
	NoGolden bool
	// OnSnapshot, if it is set, is given each handoff of the run as its golden would hold it, whether
	// or not the run broke a rule.
	OnSnapshot func(*snapshot.Snapshot, snapshot.Comparer)
	// OnRoute, if it is set, is given the agents that worked.
	OnRoute func([]trace.Visit)
	// OnModelCall, if it is set, is given each model request that was answered, one at a time.
	OnModelCall func(request *chat.Request, answer *chat.Response, began time.Time)
	// Draw, if it is set, says whose model answers the case shares, and where it records them.
	Draw *Draw
}

// Draw places one run of a drafted case among the others. Its numbers are counted from 0.
type Draw struct {
	// Runs with the same Answers get the same answer to the same request, in whatever scenario.
	Answers int
	// The run is saved as this Recording, of so many Recordings.
	Recording, Recordings int
}

// Probe is what a case does in order to test the receiver. Only Kind is always set.
type Probe struct {
	Kind trace.ProbeKind
	// Edit returns the handoff to deliver in place of the whole one, and says what it did.
	Edit func(whole any) (edited any, did trace.Probe)
	// FollowUp returns a second input, for a receiver that has asked for what Edit withheld.
	FollowUp func(whole any) any
	// Fault is a stub to put in front of the mocks. It must fire.
	Fault *mocks.Stub
	// Stale changes records before the delivery, and says what must hold then.
	Stale *Stale

	// Contract picks the handoff to edit in a workflow: the first that is made under it.
	Contract *project.Contract
	// ID is the id that a removal takes out. Values gives it for an app, where it is found by its value.
	ID     *project.ID
	Values []string
}

// Name returns the case's id without the scenario's.
func (c *Case) Name() string { return c.ID[len(c.Scenario.ID)+1:] }

// Pos returns the line that a failure points at.
func (c *Case) Pos() value.Pos { return c.Scenario.Pos }

// Labels returns the scenario's labels, the case's kind and the name of its contract or workflow.
func (c *Case) Labels() []string {
	labels := make([]string, 0, len(c.Scenario.Labels)+2)
	for _, label := range c.Scenario.Labels {
		labels = append(labels, label.Text)
	}
	for _, label := range []string{string(c.Kind), c.Scenario.Contract.Text, c.Scenario.Workflow.Text} {
		if isLabel(label) && !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels
}

// Recording names the golden that holds the model calls of one run of the case, counted from 0.
func (c *Case) Recording(run int) string {
	steps := strings.Split(c.Name(), "/")
	for i, step := range steps {
		steps[i] = url.QueryEscape(step) // A path such as ids[*] is no file name on Windows.
	}
	name := c.Scenario.ID + "/models/" + strings.Join(steps, "/")
	if run > 0 {
		name += fmt.Sprintf("@%d", run+1)
	}
	return name
}

// newCase returns the case KIND or KIND/PATH of a scenario.
func (sc *Scenario) newCase(kind Kind, path string, runs Runs, agents ...*project.Agent) *Case {
	id := sc.ID + "/" + string(kind)
	if path != "" {
		id += "/" + path
	}
	return &Case{ID: id, Kind: kind, Path: path, Scenario: sc, Runs: runs, Agents: agents}
}
