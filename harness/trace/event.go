package trace

import "time"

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
	Kind Kind `json:"kind"`
	// Agent is empty when the event cannot be attributed.
	Agent string `json:"agent"`
	Value any    `json:"value,omitzero"`
	Call  *Call  `json:"call,omitzero"`
	Model *Model `json:"model,omitzero"`
	Reply *Reply `json:"reply,omitzero"`

	// Turn is set where Value is the user's own words. It counts the turns of a conversation from 1.
	Turn int `json:"turn,omitzero"`
	// ReturnsTo is set where Value is an answer to another agent, which had called this one. It names that agent.
	ReturnsTo string `json:"returns_to,omitzero"`

	// Staged marks what Baton did in the agent's place, such as a sender's writes replayed from the
	// golden. It is context for the rules, and never the agent's fault.
	Staged bool `json:"staged,omitzero"`
	// Earlier marks a staged call that Baton did not make: it stands in the history that a model was given.
	Earlier bool `json:"earlier,omitzero"`
}

// Reply tells how a delivery ended. The event's Value is the reply itself: a JSON value, a string
// for plain text, or nil for silence.
type Reply struct {
	// Earlier holds the JSON objects that the agent emitted before its last value.
	Earlier []any `json:"earlier,omitempty"`
	// Crash is empty if the agent ended well, and otherwise reads like "exited with status 1".
	Crash string `json:"crash,omitzero"`
	// Log is the end of its standard error.
	Log string `json:"log,omitzero"`
	// Peer is set for a sender that made its handoff by calling the receiver.
	Peer *PeerCall `json:"peer,omitzero"`

	// Shown is all the text that the program gave its caller, of which the reply may be only a part.
	Shown string `json:"-"`
	// Refusal is set where a server answered 4xx, and reads like "answered 422 Unprocessable Entity".
	Refusal string `json:"-"`
	// Picked says that the project named the part that is the reply, so the rest is not meant for the user.
	Picked  bool          `json:"-"`
	Elapsed time.Duration `json:"-"`
	// Unfinished says that the agent may still be at work: it answered 202, or Baton stopped waiting.
	Unfinished bool `json:"-"`
	// FirstOutput is how long the agent took to give its first byte.
	FirstOutput time.Duration `json:"-"`
}

// PeerCall is the rest of a delivery whose handoff was a call to Baton's stand-in for the receiver.
type PeerCall struct {
	// Answer is what the stand-in answered.
	Answer any `json:"answer,omitzero"`
	// Report is what the sender then told its own caller.
	Report any `json:"report,omitzero"`
}

// Model is one exchange with a model.
type Model struct {
	Name string `json:"name,omitzero"`
	// Text is what the model said, and Tools lists the tools that it called.
	Text         string   `json:"text,omitzero"`
	Tools        []string `json:"tools,omitempty"`
	InputTokens  int      `json:"input_tokens"`
	OutputTokens int      `json:"output_tokens"`
	// Fault is set where the answer is broken, and reads like "was cut off by the token limit".
	Fault string `json:"fault,omitzero"`
	// Stale says that the answer was recorded for another request, so it is no evidence of what a model does.
	Stale bool `json:"stale,omitzero"`
	// Estimated says that the counts come from bytes, and not from the provider.
	Estimated   bool          `json:"estimated,omitzero"`
	FirstOutput time.Duration `json:"-"`
	// Shown holds the system prompt and the tool results of the request. An amount of money may come from them.
	Shown []string `json:"-"`
	// Offered holds the tools of the request, with nothing about their effects.
	Offered []Action `json:"-"`
}
