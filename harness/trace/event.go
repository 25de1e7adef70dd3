// Package trace holds the evidence of a run.
//
// A case gives one ordered list of [Event]. Mocks, agents, the model gateway and log readers all
// write this one form, so the same rules judge them all. Values are JSON as package value holds it,
// and nobody changes one after it is recorded.
package trace

import (
	"slices"
	"sync"
	"time"
)

// Kind says what happened in an [Event].
type Kind string

// The kinds of event.
const (
	Given       Kind = "given" // the agent received Value: an input, a handoff, or the answer to a question
	Called      Kind = "call"  // the agent made Call, to an API or a tool
	ModelCalled Kind = "model" // the agent made one Model exchange
	Replied     Kind = "reply" // the agent ended with Value; a sender's Value is its handoff
)

// Event is one thing that one agent received or did.
type Event struct {
	Kind  Kind   `json:"kind"`
	Agent string `json:"agent"` // empty when the event cannot be attributed
	Value any    `json:"value,omitzero"`
	Call  *Call  `json:"call,omitzero"`
	Model *Model `json:"model,omitzero"`
	Reply *Reply `json:"reply,omitzero"`
	// Staged marks what Baton did in the agent's place, such as a sender's writes replayed from the
	// golden. It is context for the rules, and never the agent's fault.
	Staged bool `json:"staged,omitzero"`
}

// Reply tells how a delivery ended. The event's Value is the reply itself: a JSON value, a string
// for plain text, or nil for silence.
type Reply struct {
	Earlier []any         `json:"earlier,omitempty"` // JSON objects that it emitted before the last value
	Crash   string        `json:"crash,omitzero"`    // "exited with status 1", "timed out after 5s"; empty if it ended well
	Log     string        `json:"log,omitzero"`      // the end of its standard error
	Wrote   []any         `json:"-"`                 // for a watched sender: what its model wrote to pass the work on
	Elapsed time.Duration `json:"-"`
	// Unfinished says that the agent may still be at work: it answered 202, or Baton stopped waiting.
	Unfinished bool `json:"-"`
	// FirstOutput is how long the agent took to give its first byte.
	FirstOutput time.Duration `json:"-"`
}

// Model is one exchange with a model.
type Model struct {
	Name         string        `json:"name,omitzero"`
	Text         string        `json:"text,omitzero"`   // what the model said
	Tools        []string      `json:"tools,omitempty"` // the tools that it called
	InputTokens  int           `json:"input_tokens"`
	OutputTokens int           `json:"output_tokens"`
	Estimated    bool          `json:"estimated,omitzero"` // the counts come from bytes, not from the provider
	FirstOutput  time.Duration `json:"-"`
	// Shown holds the system prompt and the tool results of the request. An amount of money may come from them.
	Shown []string `json:"-"`
}

// Log collects events in order from many goroutines. The zero value is ready to use.
type Log struct {
	mu     sync.Mutex
	events []Event
}

// Add appends events.
func (l *Log) Add(events ...Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.events = append(l.events, events...)
}

// Replace puts other events in the place of all so far.
func (l *Log) Replace(events []Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.events = events
}

// Len returns the number of events so far.
func (l *Log) Len() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.events)
}

// Events returns a copy of the events so far.
func (l *Log) Events() []Event {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.events)
}
