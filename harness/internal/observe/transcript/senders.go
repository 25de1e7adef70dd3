package transcript

import (
	"cmp"
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/naming"
)

// place decides whether a turn opens its agent's work, and who handed that over.
func (r *Reader) place(t *Turn) {
	t.Resumes = t.Previous != nil && t.Previous.awaitsTools(t)
	if !t.Resumes {
		t.Sender, t.opens = r.senderOf(t)
	}
	t.opens = t.opens || t.HandedBy != ""
	if last := r.Speaker(); !t.opens && !t.Resumes && last.Agent != t.Agent {
		t.returnedBy = last.Agent
	}
	if t.Sender == nil {
		return
	}
	t.delegation = delegationTo(naming.Unqualified(t.Agent), t.Sender)
	for _, c := range t.delegation {
		c.handsOver = true
	}
	// A framework runs an agent's other tools before it lets go of that agent. Where no call handed over, one that
	// is at work on an API may be running side by side.
	isDone := slices.ContainsFunc(t.delegation, (*Call).endsWork)
	for _, c := range t.Sender.Calls {
		if isDone || t.delegation == nil && !c.calledAPI {
			c.endedBy = cmp.Or(c.endedBy, t)
		}
	}
}

func (r *Reader) senderOf(t *Turn) (sender *Turn, opens bool) {
	last := r.Speaker()
	if last != nil && last == t.Previous && t.repeats(last) {
		return nil, false // It goes on after its own answer.
	}
	if caller := r.Latest(t.Caller); caller != nil && t.Caller != t.Agent {
		// Within one tool, the work may have passed through other agents on its way here.
		if last == nil || last.Caller != t.Caller || !last.transfers() {
			return caller, true
		}
	}
	if sender := r.siblingsSender(t); sender != nil && t.Caller == "" {
		return sender, true
	}
	for _, before := range slices.Backward(r.work) {
		switch {
		case before.Agent == t.Agent:
			return nil, false
		case r.isBusy(before.Agent, t):
		case before.transfers():
			return before, true
		case before.Ended.After(t.Began) || before.Caller != "" && before.Caller != t.Caller:
			// It ran beside this turn, or as another agent's tool.
		case t.Previous != nil && len(before.Calls) == 0 && r.isCallerOf(t.Agent, before.Agent) && t.HandedBy == "":
			return nil, false // The work comes back.
		default:
			return before, true
		}
	}
	return nil, true
}

// isBusy reports whether an agent is at work by itself in a live run, and so has not started t. It waits for its model,
// or for tools that the project lists as reads or writes and that show no sign of having started t.
func (r *Reader) isBusy(agent string, t *Turn) bool {
	latest := r.Latest(agent)
	if latest.JournalAt == 0 { // A log's times say it instead.
		return false
	}
	mayHandOver := func(c *Call) bool {
		isListed := slices.Contains(r.Tools.Reads, c.Tool) || slices.Contains(r.Tools.Writes, c.Tool)
		return !isListed || t.HandedBy == agent || !c.isUnanswered() || t.mayStemFrom(c) || t.followsCall(c)
	}
	return latest.Response == nil || latest.Calls != nil && !slices.ContainsFunc(latest.Calls, mayHandOver)
}

// followsCall reports whether the turn's request holds a call, or lacks the input on which it was made. An agent that
// runs side by side has been given that input too, and nothing since.
func (t *Turn) followsCall(c *Call) bool {
	return slices.ContainsFunc(t.Request.Messages, c.is) ||
		LastUserText(t.Request.Messages) != LastUserText(c.turn.Request.Messages)
}

// isCallerOf reports whether the work came to an agent by way of caller.
func (r *Reader) isCallerOf(caller, name string) bool {
	for range r.agents { // The senders may form a circle.
		name = r.agents[name].sender
		if name == "" || name == caller {
			break
		}
	}
	return name == caller
}

// awaitsTools reports whether the turn called tools, and next is the one that goes on with their results.
func (t *Turn) awaitsTools(next *Turn) bool {
	isGone := func(c *Call) bool { return c.handsOver && naming.IsTransferTool(c.Tool) && next.Caller != t.Agent }
	isWork := func(c *Call) bool { return !naming.IsAnswerTool(c.Tool) }
	return slices.ContainsFunc(t.Calls, isWork) && !slices.ContainsFunc(t.Calls, isGone)
}

// transfers reports whether the turn made a call that gives the conversation away, and that nobody has taken up yet.
func (t *Turn) transfers() bool {
	return slices.ContainsFunc(t.Calls, func(c *Call) bool { return !c.handsOver && naming.IsTransferTool(c.Tool) })
}

// delegationTo returns the calls with which a turn started the receiver. The first sign that fits any call decides.
// A call that fits none did its own work, after which the program moved on.
func delegationTo(receiver string, sender *Turn) []*Call {
	if sender.Calls == nil && sender.Previous != nil {
		// In some frameworks a call only chooses the next agent, which begins once this one has said its last words.
		return those(sender.Previous.Calls, func(c *Call) bool {
			return c.agentWentOn && !c.calledAPI && (naming.HandsOverTo(c.Tool, receiver) || c.runHandsOver())
		})
	}
	isLone := len(sender.Calls) == 1
	for _, fits := range []func(*Call) bool{
		(*Call).runHandsOver,
		(*Call).mayRunAgent,
		func(c *Call) bool { return c.namesHandoff() || naming.IsAnswerTool(c.Tool) },
		func(c *Call) bool { return c.isUnanswered() && naming.MayStartAgent(c.Tool, receiver) },
		func(c *Call) bool { return c.isUnanswered() && isLone && (!c.calledAPI || !naming.MayLookUp(c.Tool)) },
		func(c *Call) bool {
			return c.isUnanswered() && !c.calledAPI && !naming.IsWritingVerb(naming.FirstWord(c.Tool))
		},
	} {
		if found := those(sender.Calls, fits); found != nil {
			return found
		}
	}
	return nil
}

func those(calls []*Call, fits func(*Call) bool) (found []*Call) {
	for _, c := range calls {
		if fits(c) {
			found = append(found, c)
		}
	}
	return found
}

// findUserTurns notes what the user said before each turn.
func (r *Reader) findUserTurns() {
	var previous *Turn // the last that was not within a tool
	for _, t := range r.work {
		before := t.Previous
		if t.Caller == "" {
			before, previous = previous, t
		} else if t.opens {
			continue // Its input is the caller's words.
		}
		if text := LastUserText(r.Tools.newsOf(t)); text != "" && r.followsUser(t, before) {
			t.said = text
		}
	}
}

// followsUser reports whether the user spoke between two turns. A program that merely passes one agent's answer on
// to the next puts it in the user's role, or adds no turn of the user's after it.
func (r *Reader) followsUser(t, previous *Turn) bool {
	if previous == nil {
		return true
	}
	if r.Tools.IsMidway(previous) {
		return false
	}
	input := t.Request.Messages
	return t.Agent == previous.Agent || input[len(input)-1].Role == chat.User && t.repeats(previous)
}

// repeats reports whether a turn's input holds an earlier turn's answer as the model's own.
func (t *Turn) repeats(earlier *Turn) bool {
	answer := chat.Spoken(earlier.text())
	return slices.ContainsFunc(t.Request.Messages, func(m chat.Message) bool {
		return m.Role == chat.Assistant && strings.Contains(m.Text, answer)
	})
}

// LastUserText returns the text of the last message in the user's role, or "".
func LastUserText(messages []chat.Message) string {
	if i := lastIndex(messages, func(m chat.Message) bool { return m.Role == chat.User }); i >= 0 {
		return messages[i].Text
	}
	return ""
}
