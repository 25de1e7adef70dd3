package session

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/naming"
)

// senderOf decides whether a turn opens its agent's work, and who handed that over. a is nil for a new agent.
func (p *planner) senderOf(t *turn, a *agent) (sender *turn, opens bool) {
	if a != nil && a.latest.awaitsTools(t) {
		return nil, false
	}
	if a != nil && a.latest == p.turns[len(p.turns)-1] && t.repeats(a.latest) {
		return nil, false // It goes on after its own answer.
	}
	if caller := p.agents[t.Caller]; caller != nil && t.Caller != t.Agent {
		// Within one tool, the work may have passed through other agents on its way here.
		if last := p.turns[len(p.turns)-1]; last.Caller != t.Caller || !last.transfers() {
			return caller.latest, true
		}
	}
	for _, before := range slices.Backward(p.turns) {
		switch {
		case before.Agent == t.Agent:
			return nil, false
		case before.transfers():
			return before, true
		case before.Ended.After(t.Began) || before.Caller != "" && before.Caller != t.Caller:
			// It ran beside this turn, or as another agent's tool.
		case a != nil && len(before.calls) == 0 && p.isCallerOf(t.Agent, before.Agent):
			return nil, false
		default:
			return before, true
		}
	}
	return nil, true
}

// isCallerOf reports whether the work came to an agent by way of caller.
func (p *planner) isCallerOf(caller, name string) bool {
	for range p.agents { // The senders may form a circle.
		name = p.agents[name].sender
		if name == "" || name == caller {
			break
		}
	}
	return name == caller
}

// awaitsTools reports whether the turn called tools, and next is the one that goes on with their results.
func (t *turn) awaitsTools(next *turn) bool {
	isGone := func(c *toolCall) bool { return c.handsOver && naming.IsTransferTool(c.Tool) && next.Caller != t.Agent }
	isWork := func(c *toolCall) bool { return !naming.IsAnswerTool(c.Tool) }
	return slices.ContainsFunc(t.calls, isWork) && !slices.ContainsFunc(t.calls, isGone)
}

// transfers reports whether the turn made a call that gives the conversation away, and that nobody has taken up yet.
func (t *turn) transfers() bool {
	return slices.ContainsFunc(t.calls, func(c *toolCall) bool { return !c.handsOver && naming.IsTransferTool(c.Tool) })
}

// markHandoff marks the calls of a turn that started the receiver. The first sign that fits any call decides. A
// call that fits none did its own work, after which the program moved on.
func markHandoff(sender *turn, receiver string) {
	if sender.calls == nil && sender.previous != nil {
		for _, c := range sender.previous.calls {
			c.namesNext = c.passesOutside()
		}
	}
	for _, fits := range []func(*toolCall) bool{
		func(c *toolCall) bool { return c.run != nil && c.run.HandsOver },
		func(c *toolCall) bool { return NamesHandoff(c.Tool) && !c.movesAmount() },
		func(c *toolCall) bool {
			return c.run == nil && c.result == nil && naming.MayStartAgent(c.Tool, receiver)
		},
		func(c *toolCall) bool { return c.run == nil && c.result == nil && len(sender.calls) == 1 },
	} {
		found := false
		for _, c := range sender.calls {
			if fits(c) {
				c.handsOver, found = true, true
			}
		}
		if found {
			return
		}
	}
}

// findUserTurns notes what the user said before each turn.
func (p *planner) findUserTurns() {
	var previous *turn // the last that was not within a tool
	for _, t := range p.turns {
		before := t.previous
		if t.Caller == "" {
			before, previous = previous, t
		} else if t.opens {
			continue // Its input is the caller's words.
		}
		if text := lastUserText(t.news); text != "" && t.followsUser(before) {
			t.said = text
		}
	}
}

// followsUser reports whether the user spoke between two turns. A program that merely passes one agent's answer on
// to the next puts it in the user's role, or adds no turn of the user's after it.
func (t *turn) followsUser(previous *turn) bool {
	if previous == nil {
		return true
	}
	if slices.ContainsFunc(previous.calls, func(c *toolCall) bool { return !previous.speaks(c) }) {
		return false
	}
	return t.Agent == previous.Agent || t.Input[len(t.Input)-1].Role == chat.User && t.repeats(previous)
}

// repeats reports whether a turn's input holds an earlier turn's answer as the model's own.
func (t *turn) repeats(earlier *turn) bool {
	return slices.ContainsFunc(t.Input, func(m chat.Message) bool {
		return m.Role == chat.Assistant && strings.Contains(m.Text, earlier.text())
	})
}

func lastUserText(messages []chat.Message) (text string) {
	for _, m := range messages {
		if m.Role == chat.User {
			text = m.Text
		}
	}
	return text
}
