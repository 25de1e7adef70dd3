package rules

import (
	"cmp"
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// story is a case sorted into turns, with what the rules have worked out about it so far.
type story struct {
	Case // with no nil Contract, Expect, Project or Records

	turns    []*turn
	sent     *turn   // the sender's, if it is on trial
	received []*turn // the receiver's; in a workflow, everybody's
	calls    []call  // of all agents
	staged   []call
	handoff  any  // as sent, or else as first received
	watched  bool // the agents are inside one app
	midway   bool // it is one hop of a workflow, whose right reply no scenario gives
	whole    bool // the receiver had all it needs, so it must do the job

	kinds    *kinds
	memories map[string]*memory
	fixed    map[string]bool // for each UUID and timestamp, whether no agent minted it
	hide     *value.Redactor
	uses     []use
	verdict  string
}

// turn is one delivery to one agent.
type turn struct {
	agent   string
	given   any
	calls   []call
	models  []*trace.Model
	reply   any
	replyAt int // -1 if it never ended
	end     trace.Reply
}

// call is an trace.Call with its place in the story.
type call struct {
	*trace.Call
	at    int
	agent string
}

func tell(c *Case) *story {
	s := &story{Case: *c, memories: map[string]*memory{}, midway: c.Expect == nil}
	s.Contract, s.Expect = cmp.Or(c.Contract, &project.Contract{}), cmp.Or(c.Expect, &project.Expect{})
	s.World.Project, s.World.Records = cmp.Or(c.World.Project, &project.Project{}), cmp.Or(c.World.Records, &Records{})
	s.watched = s.World.Project.Watched(c.Contract) != nil
	s.whole = slices.Contains([]Kind{Receiver, Chain, Stale, Answer, Workflow}, c.Kind)
	s.sortIntoTurns()
	for _, t := range s.turns {
		switch {
		case s.sent == nil && t.agent == s.Contract.From.Text && (c.Kind == Sender || c.Kind == Chain):
			s.sent, s.handoff = t, t.reply
		case t.agent == s.Contract.To.Text || c.Kind == Workflow:
			s.received = append(s.received, t)
		}
	}
	if s.sent == nil && len(s.received) > 0 {
		s.handoff = s.received[0].given
	}
	if s.watched && s.sent != nil && slices.ContainsFunc(s.Contract.IDs, s.neverCrossed) {
		s.whole = false // An app cannot be stopped at a broken handoff, as a chain is.
	}
	return s
}

// sortIntoTurns gives a call that comes after a reply to the turn that has just ended.
func (s *story) sortIntoTurns() {
	latest := map[string]*turn{}
	for at, e := range s.Events {
		if e.Staged {
			if e.Call != nil {
				s.staged = append(s.staged, call{e.Call, at, e.Agent})
			}
			continue
		}
		t := latest[e.Agent]
		if t == nil || e.Kind == trace.Given && t.replyAt >= 0 {
			t = &turn{agent: e.Agent, replyAt: -1}
			s.turns, latest[e.Agent] = append(s.turns, t), t
		}
		switch e.Kind {
		case trace.Given:
			if t.given == nil {
				t.given = e.Value
			}
		case trace.Called:
			c := call{e.Call, at, e.Agent}
			t.calls, s.calls = append(t.calls, c), append(s.calls, c)
		case trace.ModelCalled:
			t.models = append(t.models, e.Model)
		case trace.Replied:
			t.reply, t.replyAt, t.end = e.Value, at, *cmp.Or(e.Reply, &trace.Reply{})
		}
	}
}

// last returns the receiver's last turn, or nil.
func (s *story) last() *turn {
	if len(s.received) == 0 {
		return nil
	}
	return s.received[len(s.received)-1]
}

// finale returns the turn in which the receiver had to do the job, unless it crashed or there is none.
func (s *story) finale() *turn {
	if last := s.last(); s.whole && last != nil && last.end.Crash == "" {
		return last
	}
	return nil
}

// handed reports whether the sender is on trial, and has a handoff to be judged.
func (s *story) handed() bool {
	return s.sent != nil && s.sent.end.Crash == "" && s.whyNoHandoff() == ""
}

// receiverCalls returns the receiver's calls, less its questions.
func (s *story) receiverCalls() (calls []call) {
	for _, t := range s.received {
		calls = append(calls, t.calls...)
	}
	return slices.DeleteFunc(calls, s.isQuestion)
}

// receiverWrites returns the receiver's calls that try to change something.
func (s *story) receiverWrites() []call {
	return slices.DeleteFunc(s.receiverCalls(), func(c call) bool { return !s.attempts(c) })
}

// attempts reports whether a call tries to change something.
func (s *story) attempts(c call) bool { return c.Write && !s.isQuestion(c) }

// term returns what the handoff of a turn says at a path. Where a case cut that away, it is what the
// whole handoff said.
func (s *story) term(t *turn, path value.Path) []value.Match {
	if matches := path.Select(t.given); len(matches) > 0 {
		return matches
	}
	return path.Select(s.Whole)
}

// succeeded reports whether the call did what it was meant to, now or under the same key before.
func (c call) succeeded() bool {
	if c.Write {
		return c.Effect || c.Replay && c.Status < 400
	}
	return c.Fault == "" && c.Status < 400 && (c.Status > 0 || c.API == "")
}

// name returns the operation, or the request line if no operation fits.
func (c call) name() string { return cmp.Or(c.Op, c.Method+" "+c.URL) }

// request returns all that the call sent, as one value.
func (c call) request() map[string]any {
	return map[string]any{"path": c.Path, "query": c.Query, "header": c.Header, "body": c.Body}
}

// field returns what the request holds at a path: in its body, or else among its parameters.
func (c call) field(path value.Path) []value.Match {
	for _, part := range []any{c.Body, c.Query, c.Path} {
		if matches := path.Select(part); len(matches) > 0 {
			return matches
		}
	}
	return nil
}

// to returns the calls to one operation.
func to(op value.Name, calls []call) (some []call) {
	for _, c := range calls {
		if c.Op == op.Text && op.Text != "" {
			some = append(some, c)
		}
	}
	return some
}

func indexes(calls []call) []int {
	at := make([]int, len(calls))
	for i, c := range calls {
		at[i] = c.at
	}
	return at
}
