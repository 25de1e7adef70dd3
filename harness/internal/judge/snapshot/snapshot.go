// Package snapshot says what a golden holds of a handoff, and how two such snapshots differ.
//
// The comparison is exact, apart from what the contract declares to be prose, volatile or unordered,
// and from values that are new on every run by nature. Start at [Comparer]. Package golden keeps the files.
package snapshot

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

// Snapshot is one handoff with what came of it. A golden is a snapshot that someone has reviewed.
type Snapshot struct {
	Handoff any
	Writes  []Write
	// Reply is nil where nobody received the handoff, and in a golden that lacks the file.
	Reply *Reply
	// Clock is when the snapshot was taken. It is nil in a golden that holds no time of an agent's making.
	Clock *Clock
	// Constants lists the UUIDs of an agent's making that a second run has repeated. Any other matches any new UUID.
	Constants []string

	// Missing says that no golden has been recorded.
	Missing bool
	// SenderOnly says that the golden is another project's, and holds nothing of the receiver's to compare with.
	SenderOnly bool
	// These are the files of a golden.
	HandoffPos, WritesPos, ReplyPos value.Pos
}

// Write is one write that took effect. It holds enough to be made again.
type Write struct {
	Agent  string         `json:"agent" yaml:"agent,required"`
	Op     string         `json:"op" yaml:"op,required"`
	Path   map[string]any `json:"path,omitempty" yaml:"path"`
	Query  map[string]any `json:"query,omitempty" yaml:"query"`
	Header map[string]any `json:"header,omitempty" yaml:"header"`
	Body   any            `json:"body,omitzero" yaml:"body"`
	// Result is what a local tool returned. A mock's response follows from the request, and is left out.
	Result any `json:"result,omitzero" yaml:"result"`
	// Turn is the user's turn in which its result came, where a conversation has several.
	Turn int `json:"turn,omitzero" yaml:"turn"`
}

// Reply is how the receiver ended. The wording of a plain reply is left out.
type Reply struct {
	Outcome naming.Outcome `json:"outcome,omitzero" yaml:"outcome"`
	// Fields is a structured reply.
	Fields any `json:"fields,omitzero" yaml:"fields"`
	// ReachedOutput says, of an app, whether its models' last answer is part of what its user got.
	ReachedOutput *bool `json:"reached_output,omitzero" yaml:"reached_output"`
	// UnshownTurns lists the earlier turns of a conversation whose answers the user did not get.
	UnshownTurns []int `json:"unshown_turns,omitempty" yaml:"unshown_turns"`
	// TurnsWithoutModel lists the turns that the app did not bring to any model.
	TurnsWithoutModel []int `json:"turns_without_model,omitempty" yaml:"turns_without_model"`
}

// WritesOf returns the calls that a golden holds, with no secret: the writes that took effect, apart
// from questions and optional writes. turns holds the event of each of the user's turns.
func WritesOf(calls []trace.CallAt, turns []int, contract *project.Contract, hide *secrets.Redactor) []Write {
	object := func(m map[string]any) map[string]any { return hide.Value(m).(map[string]any) }
	writes := []Write{}
	for _, c := range calls {
		if c.Effect && !contract.IsQuestion(c.Op) && !contract.IsOptional(c.Op) {
			w := Write{
				Agent: c.Agent, Op: c.Op,
				Path: object(c.Path), Query: object(c.Query), Header: object(c.Header), Body: hide.Value(c.Body),
			}
			if c.API == "" {
				w.Result = hide.Value(c.Response)
			}
			if len(turns) > 1 {
				w.Turn, _ = slices.BinarySearch(turns, c.At)
			}
			writes = append(writes, w)
		}
	}
	return writes
}

// HasTurns reports whether the writes say in which turns they came.
func (s *Snapshot) HasTurns() bool {
	return slices.ContainsFunc(s.Writes, func(w Write) bool { return w.Turn > 0 })
}

// request returns the parts of the write that are not empty, by name.
func (w Write) request() map[string]any {
	parts := map[string]any{}
	for name, part := range map[string]any{"path": w.Path, "query": w.Query, "header": w.Header, "body": w.Body} {
		if !value.Blank(part) {
			parts[name] = part
		}
	}
	return parts
}

// values returns all that the snapshot holds.
func (s *Snapshot) values() []any {
	values := []any{s.Handoff}
	for _, w := range s.Writes {
		values = append(values, w.Path, w.Query, w.Header, w.Body, w.Result)
	}
	if s.Reply != nil {
		values = append(values, s.Reply.Fields)
	}
	return values
}
