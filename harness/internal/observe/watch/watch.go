// Package watch follows an app that holds several agents while it runs.
//
// Such an app has no handoff object. The handoff is whatever the receiver's first model request holds. Package
// transcript reads the model calls, and a [Watcher] adds what only a live run has: it tells the agents apart, takes
// an id out of what crosses, and ties each call that reaches a mock to its agent.
package watch

import (
	"slices"
	"sync"
	"time"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/observe/transcript"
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

	// RecordedAs, if it is set, returns the agent that made requests like r when the case was recorded, or "".
	RecordedAs func(r *chat.Request) string

	// Remove names the ids to take out of what the receiver is handed. The watcher fills in From.
	Remove trace.Removal
	// FailTool names a local tool whose results the models see as errors.
	FailTool string
	// OnHandoff, if it is set, is called before the receiver's first request is answered.
	OnHandoff func() error

	mu      sync.Mutex
	reader  transcript.Reader
	handoff *transcript.Turn // the receiver's first
	handed  []chat.Message   // the messages of that request and of further jobs, before any removal
	// handedSeals stand for the reasoning in that request which only the provider can read.
	handedSeals []string
	// end is the request that came back to a receiver which had answered a removal. The case ends before it.
	end       *transcript.Turn
	turnStart int // the first exchange since the user's latest turn
}

// New returns a watcher for an app that runs under one of its contracts.
func New(app *project.App, contract *project.Contract, log *trace.Log) *Watcher {
	w := &Watcher{App: app, Contract: contract, Log: log}
	w.reader.Tools = transcript.Tools{}.With(app)
	if contract.Asks != nil {
		w.reader.Tools.Asks = contract.Asks.Tool
	}
	return w
}

// Request returns the agent that makes r, after making the case's changes to it. Once the case has all that it
// needs, the error is [trace.ErrCaseOver].
func (w *Watcher) Request(r *chat.Request) (agent string, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.end != nil {
		return w.App.Name, trace.ErrCaseOver
	}
	if agent, err = w.recognise(r); err != nil {
		return "", err
	}
	failResults(r, w.FailTool)
	x := &transcript.Exchange{Agent: agent, Request: r, IsSideCall: agent == w.App.Name, JournalAt: w.Log.Len()}
	if agent != w.Contract.To.Text {
		w.reader.Request(x)
		return agent, nil
	}
	return agent, w.receive(x)
}

// recognise returns the agent that makes a request. Where the project's words no longer single one out, as after a
// prompt was reworded, the recording tells.
func (w *Watcher) recognise(r *chat.Request) (string, error) {
	agent, err := transcript.Recognise(w.App, r)
	if w.RecordedAs == nil || err == nil && agent != w.App.Name {
		return agent, err
	}
	if recorded := w.RecordedAs(r); recorded != w.App.Name && w.App.Member(recorded) != nil {
		return recorded, nil
	}
	return agent, err
}

// receive handles a request of the receiver's.
func (w *Watcher) receive(x *transcript.Exchange) (err error) {
	// An app may start with the receiver, which has been handed nothing until the sender has run.
	if w.handoff == nil && w.reader.Latest(w.Contract.From.Text) != nil {
		x.HandedBy = w.Contract.From.Text
	}
	if w.isForAnotherRecord(x.Request) {
		x.Agent, x.IsSideCall, x.HandedBy = w.App.Name, true, ""
		w.reader.Request(x)
		return nil
	}
	isFurtherJob := w.isFurtherJob(x.Request)
	comesBack := !isFurtherJob && w.comesBack(x.Request)
	t := w.reader.Request(x)
	switch {
	case comesBack:
		w.end = t
		return trace.ErrCaseOver
	case isFurtherJob:
		w.handed = withJob(w.handed, x.Request.Messages)
	case x.HandedBy != "":
		w.handoff, w.handed = t, slices.Clone(x.Request.Messages)
		w.handedSeals = x.Request.Seals()
		if w.OnHandoff != nil {
			err = w.OnHandoff()
		}
	}
	if w.handoff != nil {
		w.removeIDs(x.Request)
	}
	return err
}

// Response notes the answer to a request.
func (w *Watcher) Response(r *chat.Request, answer *chat.Response, _ time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, t := range slices.Backward(w.reader.Turns) {
		if t.Request == r {
			w.reader.Respond(t, answer)
			return
		}
	}
}

// Caller returns the agent that makes an API call, or "" if that is unclear.
func (w *Watcher) Caller(call *trace.Call) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.reader.CallAPI(call)
}

// IsMidway reports whether the last agent has called a tool, and so has not answered its user yet.
func (w *Watcher) IsMidway() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	last := w.reader.Speaker()
	return last != nil && w.reader.Tools.IsMidway(last)
}

// EndedEarly reports whether the watcher has refused the rest of the app's requests.
func (w *Watcher) EndedEarly() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.end != nil
}

// madeBy returns those of the turns that one agent made.
func madeBy(agent string, turns []*transcript.Turn) []*transcript.Turn {
	return slices.DeleteFunc(slices.Clone(turns), func(t *transcript.Turn) bool { return t.Agent != agent })
}

// failResults puts an error in place of each result of a tool.
func failResults(r *chat.Request, tool string) {
	for i, m := range r.Messages {
		if m.Role == chat.Result && m.Tool == tool && tool != "" {
			r.Rewrite(i, "Error: the service is unavailable.")
		}
	}
}
