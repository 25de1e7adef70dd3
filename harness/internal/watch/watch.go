// Package watch makes sense of an app that holds several agents, from its model calls alone.
//
// Such an app has no handoff object. The handoff is whatever the receiver's first model request
// holds, and the reply is its last model response. A [Watcher] tells the agents apart while the app
// runs, and takes an id out of what crosses. Afterwards [Watcher.Trace] gives the run as the trace
// that separate agents would have left, so that the same rules judge it.
package watch

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"example.com/baton/harness/internal/chat"
	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// Watcher follows one run of an app. Its methods are safe for concurrent use.
type Watcher struct {
	App      *project.App
	Contract *project.Contract
	Log      *trace.Log     // the case's journal, which orders model calls among API calls
	IDFields []string       // the contract's ids, and fields whose names do not look like ids
	Values   map[string]any // what the scenario expects to cross, by name
	// Remove names the ids to take out of what the receiver is handed. The watcher fills in From.
	Remove trace.Removal

	mu       sync.Mutex
	turns    []*turn          // in the order of their requests
	latest   map[string]*turn // by agent
	last     *turn            // of any recognised agent
	handoff  *turn            // the receiver's first
	handed   []chat.Message
	answered *turn // in a removal case, the receiver's turn that brings the id after its question; the story ends before it
}

// turn is one model call.
type turn struct {
	agent    string // the app's own name for a side call, such as a guardrail's
	from     string // the agent that handed over to it, if this turn follows a handoff
	request  *chat.Request
	response *chat.Response // nil if it got none
	calls    []*toolCall
	began    int // the length of the journal at its request
}

// Request returns the agent that makes r, after taking the ids out of it if that is the receiver.
func (w *Watcher) Request(r *chat.Request) (agent string, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if agent, err = w.recognise(r); err != nil {
		return "", err
	}
	t := &turn{agent: agent, request: r, began: w.Log.Len()}
	before := w.latest[agent]
	w.begin(t)
	if agent == w.Contract.To.Text {
		// An app may start with the receiver, which has been handed nothing until the sender has run.
		if w.handoff == nil && w.first(w.Contract.From.Text) != nil {
			w.handoff, w.handed = t, slices.Clone(r.Messages)
		}
		if w.answered == nil && w.bringsAnswer(t, before) {
			w.answered = t
		}
		if w.handoff != nil && w.answered == nil {
			w.takeAway(r)
		}
	}
	w.turns = append(w.turns, t)
	return agent, nil
}

// Response notes the answer to a request.
func (w *Watcher) Response(r *chat.Request, answer *chat.Response) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, t := range slices.Backward(w.turns) {
		if t.request == r {
			t.response, t.calls = answer, callsOf(answer)
			return
		}
	}
}

func (w *Watcher) first(agent string) *turn {
	for _, t := range w.turns {
		if t.agent == agent {
			return t
		}
	}
	return nil
}

func (w *Watcher) recognise(r *chat.Request) (string, error) {
	prompt, tools := promptOf(r), offered(r)
	var found *project.Member
	for _, name := range project.Names(w.App.Members) {
		m := w.App.Members[name]
		if !strings.Contains(prompt, oneLine(m.Prompt)) || m.HasTool != "" && !includes(tools, m.HasTool) {
			continue
		}
		if found != nil {
			return "", m.Pos.Errorf("one model request fits both %s and %s; its prompt is %s", found.Name, m.Name, value.Short(prompt)).
				WithFix("give each a piece of prompt, or a tool, that the other lacks")
		}
		found = m
	}
	if found == nil {
		return w.App.Name, nil
	}
	return found.Name, nil
}

// promptOf returns the system prompt, or the first message of a framework that sends none.
func promptOf(r *chat.Request) string {
	if prompt := r.Prompt(); prompt != "" || len(r.Messages) == 0 {
		return oneLine(prompt)
	}
	return oneLine(r.Messages[0].Text)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Check reports a run that cannot be judged, because an agent of the contract was never recognised.
// A receiver that is missing while every request is accounted for is no such case: the sender kept the work.
func (w *Watcher) Check(crashed bool) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	stray := w.first(w.App.Name)
	if crashed && stray == nil { // The crash is the finding.
		return nil
	}
	if len(w.turns) == 0 {
		return w.App.Pos.Errorf("no model request from the app %q reached Baton", w.App.Name).
			WithFix("have it take its endpoint from OPENAI_BASE_URL or ANTHROPIC_BASE_URL; a URL in its code beats these")
	}
	for _, name := range project.Names(w.App.Members) {
		m := w.App.Members[name]
		if w.first(m.Name) == nil && (m.Name == w.Contract.From.Text || m.Name == w.Contract.To.Text && stray != nil) {
			return m.Pos.Errorf("%s matches none of the app's %d model requests%s", m.Name, len(w.turns), describeStray(stray)).
				WithFix(`give a "prompt" or a "has_tool" that its requests hold`)
		}
	}
	return nil
}

func describeStray(t *turn) string {
	if t == nil {
		return ""
	}
	return fmt.Sprintf("; one that matches no agent has the prompt %s and the tools %s", value.Short(promptOf(t.request)), value.Short(toolsOf(t)))
}
