package session

import (
	"errors"
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
)

// ErrGap says that a session's model calls speak of one that it does not hold.
var ErrGap = errors.New("the trace is incomplete: the span of a model call is missing")

// A turn is one model call, with its place among the others.
type turn struct {
	*ModelCall
	// opens says that the turn starts its agent's work on a conversation, so that all its input is new.
	opens bool
	// sender is the turn that handed the work over, if this one opens. It is nil if the user did.
	sender *turn
	// news is the input that its agent had neither been given, nor written, nor fetched.
	news []chat.Message
	// said is what the user said right before it, or "".
	said string
	// history is the calls in its input that were made before the session.
	history []*toolCall
	calls   []*toolCall
	// unasked is the runs of tools after the turn that its model did not call for.
	unasked []*toolCall
	// These are its agent's turns before and after it, within one piece of work.
	previous, next *turn
}

// A toolCall is one call to a tool, with all that is known of its end.
type toolCall struct {
	chat.Message
	agent  string
	result *chat.Message // nil if no model was shown it
	run    *ToolRun      // nil if the source has none
	// handsOver says that the call passed work to an agent of this session.
	handsOver bool
	// namesNext says that the call only chose the next agent, which began once this one had said its last words.
	namesNext bool
}

// An agent is what the planner remembers of one agent.
type agent struct {
	latest *turn
	sender string             // who handed it its work, or ""
	seen   map[messageKey]int // how often each message stands in its conversation
}

// A messageKey tells messages apart. It leaves out a call's arguments, which frameworks format anew.
type messageKey struct {
	role           chat.Role
	id, tool, text string
}

func keyOf(m chat.Message) messageKey {
	if m.Role == chat.Call {
		return messageKey{role: m.Role, tool: m.Tool}
	}
	return messageKey{role: m.Role, id: m.ID, text: strings.TrimSpace(m.Text)}
}

// A planner finds each call's result, and the turns at which work changes hands.
type planner struct {
	*Session
	turns  []*turn
	agents map[string]*agent
	byTool map[string][]*toolCall // all the calls so far, also those of the history
	open   []*toolCall            // those whose result no model has been shown
	// early holds the runs that came before any model call, which the program made by itself.
	early []*toolCall
}

func plan(s *Session) (*planner, error) {
	p := &planner{Session: s, agents: map[string]*agent{}, byTool: map[string][]*toolCall{}}
	runs := s.Runs
	for i, call := range s.Calls {
		for ; len(runs) > 0 && runs[0].After <= i; runs = runs[1:] {
			p.addRun(&runs[0])
		}
		if err := p.addTurn(call); err != nil {
			return nil, err
		}
	}
	for i := range runs {
		p.addRun(&runs[i])
	}
	p.findUserTurns()
	return p, nil
}

func (p *planner) addTurn(call *ModelCall) error {
	t := &turn{ModelCall: call}
	a := p.agents[t.Agent]
	t.sender, t.opens = p.senderOf(t, a)
	if t.opens {
		a = &agent{seen: map[messageKey]int{}}
		p.agents[t.Agent] = a
	} else {
		a.latest.next, t.previous = t, a.latest
	}
	t.news = a.take(t.Input, p.OnlyNewInput)
	p.takeResults(t)
	if t.sender != nil {
		a.sender = t.sender.Agent
		markHandoff(t.sender, t.Agent)
	}
	if err := p.findHistory(t); err != nil {
		return err
	}

	for _, m := range CallsOf(t.ModelCall) {
		t.calls = append(t.calls, p.addCall(m, t.Agent))
	}
	for _, m := range t.Output {
		a.seen[keyOf(m)]++
	}
	p.open = append(p.open, t.calls...)
	a.latest = t
	p.turns = append(p.turns, t)
	return nil
}

func (p *planner) addCall(m chat.Message, agent string) *toolCall {
	c := &toolCall{Message: m, agent: agent}
	p.byTool[c.Tool] = append(p.byTool[c.Tool], c)
	return c
}

// take returns the messages that the agent has not seen.
func (a *agent) take(input []chat.Message, allNew bool) (news []chat.Message) {
	if allNew {
		return slices.Clone(input)
	}
	counts := make(map[messageKey]int, len(input))
	for _, m := range input {
		key := keyOf(m)
		counts[key]++
		if counts[key] > a.seen[key] {
			a.seen[key]++
			news = append(news, m)
		}
	}
	return news
}
