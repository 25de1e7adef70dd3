package transcript

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/trace"
)

// Reading is what some exchanges show.
type Reading struct {
	// Trace has a handoff for each pass.
	Trace *trace.Trace
	// Passes lists each agent's start of work in order, with the user as the sender of the first.
	Passes []*Pass
	// Returns lists the times that work came back to an agent with another's answer. The trace leaves those out.
	Returns []*trace.Handoff
	Turns   []*Turn
}

// Pass is one handing of work to an agent, by another agent or by the user.
type Pass struct {
	From, To string
	// Sent is the event with which the sender ended, and Given the one that holds what crossed. Either may be -1.
	Sent, Given int
	// First is the receiver's first turn. It is nil if no model call shows the receiver.
	First   *Turn
	Handoff *trace.Handoff
	// FollowsAnswer says that the sender had answered the user, whose next turn merely began with the receiver.
	FollowsAnswer bool
}

func (b *builder) reading(turns []*Turn) *Reading {
	t := trace.New(b.events)
	t.ToolsShareState, t.CapsCoverAll = true, true
	t.Offered = b.tools.offered(turns)
	t.Delegations, t.Repeats = b.delegationsIn(turns), b.echoes.found
	byReply := map[int]*trace.Delivery{}
	for _, d := range t.Deliveries {
		byReply[d.RepliedAt] = d
	}
	opening := map[string][]*Pass{} // by receiver
	for _, pass := range b.passes {
		pass.Handoff = b.handoffOf(pass, byReply[pass.Sent])
		t.Handoffs = append(t.Handoffs, pass.Handoff)
		if pass.First != nil {
			opening[pass.To] = append(opening[pass.To], pass)
		}
	}
	current := map[string]*trace.Handoff{}
	for _, d := range t.Deliveries {
		if next := opening[d.Agent]; len(next) > 0 && (d.RepliedAt < 0 || next[0].Given < d.RepliedAt) {
			// A model knows nothing but its input, so what it saw in earlier work is no source now.
			d.Forgets = current[d.Agent] != nil
			current[d.Agent], opening[d.Agent] = next[0].Handoff, next[1:]
		}
		if h := current[d.Agent]; h != nil {
			h.Receiver = append(h.Receiver, d)
		}
	}
	return &Reading{Trace: t, Passes: b.passes, Returns: b.returnsIn(t), Turns: turns}
}

func (b *builder) returnsIn(t *trace.Trace) (returns []*trace.Handoff) {
	for _, d := range t.Deliveries {
		if from := b.returnedBy[d.GivenAt]; from != "" {
			returns = append(returns, &trace.Handoff{
				From: from, To: d.Agent, Supplied: true, IsTranscript: true,
				Content: map[string]any{project.Transcript: d.Input}, Receiver: []*trace.Delivery{d},
			})
		}
	}
	return returns
}

// handoffOf returns a pass as a handoff with no receiver yet. sender is the delivery that led to it.
func (b *builder) handoffOf(pass *Pass, sender *trace.Delivery) *trace.Handoff {
	h := &trace.Handoff{From: pass.From, To: pass.To, Supplied: true, IsTranscript: true}
	if pass.First == nil {
		return h
	}
	// An example in the receiver's own prompt is nothing that it was handed.
	isPrompt := func(m chat.Message) bool { return m.Role == chat.System }
	said := slices.DeleteFunc(slices.Clone(pass.First.Request.Messages), isPrompt)
	h.Content = map[string]any{project.Transcript: chat.Transcript(chat.WithHostedCalls(said))}
	if pass.Sent < 0 {
		h.From = ""
		return h
	}
	h.Sender, h.Supplied, h.Unchecked = sender, false, true
	h.Written, h.Delegation = append([]any{}, b.written[pass.Sent]...), byTool(pass.First.delegation)
	if from := pass.First.Sender; from != nil && b.repliedAt[from] == pass.Sent {
		h.IsAnswerToo = b.tools.statement(from) != nil
	}
	return h
}

// byTool returns the arguments of some calls. A tool that was called several times at once has a list.
func byTool(calls []*Call) map[string]any {
	all := map[string][]any{}
	for _, c := range calls {
		all[c.Tool] = append(all[c.Tool], c.Content())
	}
	arguments := map[string]any{}
	for tool, list := range all {
		arguments[tool] = list
		if len(list) == 1 {
			arguments[tool] = list[0]
		}
	}
	return arguments
}

// UserTurns returns what the user said in a session, turn by turn. It reports false if the session starts in the
// middle of a conversation.
func (r *Reading) UserTurns() (said []string, isWhole bool) {
	for _, t := range r.Turns {
		if t.said != "" {
			said = append(said, t.said)
		}
	}
	return said, !slices.ContainsFunc(r.Turns[0].Request.Messages, chat.Message.IsModels)
}
