// Package watch makes sense of an app that holds several agents, from its model calls alone.
//
// Such an app has no handoff object. The handoff is whatever the receiver's first model request holds,
// and an answer is an agent's last text before the user's next turn. A [Watcher] tells the agents apart
// while the app runs, and takes an id out of what crosses. Afterwards [Watcher.Trace] gives the run as
// the trace that separate agents would have left, so that the same rules judge it.
package watch

import (
	"slices"
	"sync"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/trace"
)

// Watcher follows one run of an app. Its methods are safe for concurrent use.
type Watcher struct {
	App      *project.App
	Contract *project.Contract
	Log      *trace.Log     // the case's journal, which orders model calls among API calls
	IDFields []string       // the contract's ids, and fields whose names do not look like ids
	Values   map[string]any // what the scenario expects to cross, by name
	// MayKeep says that the scenario expects no handoff to the contract's receiver.
	MayKeep bool

	// Remove names the ids to take out of what the receiver is handed. The watcher fills in From.
	Remove trace.Removal
	// FailTool names a local tool whose results the models see as errors.
	FailTool string
	// OnHandoff, if it is set, is called before the receiver's first request is answered.
	OnHandoff func() error

	mu        sync.Mutex
	exchanges []*exchange          // in the order of their requests
	latest    map[string]*exchange // by agent
	last      *exchange            // of any recognised agent
	handoff   *exchange            // the receiver's first
	handed    []chat.Message       // the messages of that request, before any removal
	// resupplied is the exchange in which another agent gives the receiver a removed id. The trace ends before it.
	resupplied *exchange
	turnStart  int // the first exchange since the user's latest turn
}

// An exchange is one model request with its response.
type exchange struct {
	agent    string // the app's own name for a side call, such as a guardrail's
	request  *chat.Request
	response *chat.Response // nil if it got none
	calls    []*toolCall
	began    int // the length of the journal at its request
	// after is the other agent's exchange that led to this one. It is nil if the agent only went on or resumed.
	after *exchange
}

// Request returns the agent that makes r, after making the case's changes to it.
func (w *Watcher) Request(r *chat.Request) (agent string, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if agent, err = recognise(w.App, r); err != nil {
		return "", err
	}
	failResults(r, w.FailTool)
	x := &exchange{agent: agent, request: r, began: w.Log.Len()}
	previous := w.latest[agent]
	w.begin(x)
	if agent == w.Contract.To.Text {
		err = w.receive(x, previous)
	}
	w.exchanges = append(w.exchanges, x)
	return agent, err
}

// receive handles a request of the receiver's. previous is its exchange before that, or nil.
func (w *Watcher) receive(x, previous *exchange) (err error) {
	// An app may start with the receiver, which has been handed nothing until the sender has run.
	if w.handoff == nil && w.latest[w.Contract.From.Text] != nil {
		w.handoff, w.handed = x, slices.Clone(x.request.Messages)
		if w.OnHandoff != nil {
			err = w.OnHandoff()
		}
	}
	if w.resupplied == nil && w.bringsRemovedID(x, previous) {
		w.resupplied = x
	}
	if w.handoff != nil && w.resupplied == nil {
		w.removeIDs(x.request)
	}
	return err
}

// Response notes the answer to a request.
func (w *Watcher) Response(r *chat.Request, answer *chat.Response) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, x := range slices.Backward(w.exchanges) {
		if x.request == r {
			x.response = answer
			x.calls = callsOf(x)
			return
		}
	}
}

// IsMidway reports whether the last agent has called a tool, and so has not answered its user yet.
func (w *Watcher) IsMidway() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	isWork := func(c *toolCall) bool { return !w.purposes().isQuestion(c.Tool) && !w.purposes().isAnswer(c) }
	return w.last != nil && slices.ContainsFunc(w.last.calls, isWork)
}

// isSideCall reports whether an exchange is none of the listed agents'.
func (w *Watcher) isSideCall(x *exchange) bool { return x.agent == w.App.Name }

// madeBy returns those of the exchanges that one agent made.
func madeBy(agent string, exchanges []*exchange) []*exchange {
	return slices.DeleteFunc(slices.Clone(exchanges), func(x *exchange) bool { return x.agent != agent })
}

// failResults puts an error in place of each result of a tool.
func failResults(r *chat.Request, tool string) {
	for i, m := range r.Messages {
		if m.Role == chat.Result && m.Tool == tool && tool != "" {
			r.Rewrite(i, "Error: the service is unavailable.")
		}
	}
}
