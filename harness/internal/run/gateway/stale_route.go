package gateway

import (
	"cmp"
	"slices"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// misrouted returns a stop if the recording gives a request's work to another agent, or has ended it. own is the
// request's stand-in, or nil.
func (p *player) misrouted(c *call, key requestKey, own *exchange) *trace.Stop {
	if c.request == nil {
		return nil
	}
	if agent := cmp.Or(p.replaced(c, key, own), p.addressee(c, key), p.bypassed(c, key, own)); agent != "" {
		stop := &trace.Stop{InPlaceOf: agent, Problem: "the recording gives this work to " + agent}
		last := p.lastWork()
		calls := (&chat.Response{Messages: last.said}).Calls()
		if last.agent == c.agent && calls != nil && slices.ContainsFunc(c.messages(), isResultOf(calls[0])) {
			stop.KeptBy = callTo(agent, calls)
		}
		return stop
	}
	if own == nil && p.goesRound(c, key) {
		return &trace.Stop{GoesRound: true, Problem: "in the recording its work has ended"}
	}
	return nil
}

func isResultOf(call chat.Message) func(chat.Message) bool {
	return func(m chat.Message) bool { return m.Role == chat.Result && m.Tool == call.Tool }
}

// callTo returns the tool among some calls that is named for an agent, or else the last.
func callTo(agent string, calls []chat.Message) string {
	for _, m := range calls {
		if naming.MayStartAgent(m.Tool, naming.Unqualified(agent)) {
			return m.Tool
		}
	}
	return calls[len(calls)-1].Tool
}

// goesRound reports whether an agent that has just answered is set to the same work again, with that answer as its only
// news. A review or a retry would bring other words, and a step that reformats the answer other settings.
func (p *player) goesRound(c *call, key requestKey) bool {
	if len(p.past) == 0 || p.latest.key.head != key.head || p.latest.key.prompt() != key.prompt() {
		return false
	}
	last := p.past[len(p.past)-1]
	answer := p.answerIn(last.said)
	_, turnAt := p.latestInput()
	return answer != nil && !last.isSideCall && last.at > turnAt &&
		value.Contains(p.contentsOf(c.messages()), answer) &&
		len(p.newTexts(slices.Concat(last.sent, last.said), c.messages())) == 0
}

// dueAgent returns the listed agent whose recorded call is the next to be made, or "".
func (p *player) dueAgent(c *call) string {
	for _, e := range p.recording.exchanges {
		if e.isLeftOver() && e.key.head.agent != c.listener.Agent {
			return e.key.head.agent
		}
	}
	return ""
}

// bypassed returns the agent whose work was due, if a listed agent's request shows that the code has passed it over.
// It returns "" where that agent may only be slower, as one is that runs side by side.
func (p *player) bypassed(c *call, key requestKey, own *exchange) string {
	due := p.dueAgent(c)
	if due == "" || due == c.agent || c.agent == c.listener.Agent {
		return ""
	}
	last := p.lastWork()
	isOwnLeftOver := func(e *exchange) bool { // The project may have given the agent another name.
		return e.isLeftOver() && (e.key.head.agent == c.agent || e.key.prompt() == key.prompt())
	}
	handsOver := func(m chat.Message) bool { return naming.HandsOverTo(m.Tool, naming.Unqualified(due)) }
	switch {
	case own != nil && p.buildsOn(own, due, c), last.agent == c.agent && slices.ContainsFunc(last.said, handsOver):
		return due
	case slices.ContainsFunc(p.recording.exchanges, isOwnLeftOver):
		return ""
	case last.agent == c.agent && p.answerIn(last.said) != nil: // It may have been given a further step of its own.
		return ""
	}
	return due
}

// lastWork returns the latest call that a listed agent has made. It is zero if there is none.
func (p *player) lastWork() pastCall {
	for _, past := range slices.Backward(p.past) {
		if !past.isSideCall {
			return past
		}
	}
	return pastCall{}
}

// buildsOn reports whether a recorded request holds an answer that an agent has yet to give, and that c lacks.
func (p *player) buildsOn(e *exchange, agent string, c *call) bool {
	then, now := p.contentsOf(e.key.conversation(nil)), p.contentsOf(c.messages())
	earlier := p.recording.exchanges[:slices.Index(p.recording.exchanges, e)]
	return slices.ContainsFunc(earlier, func(work *exchange) bool {
		answer := p.answerIn(requestKey{messages: work.says}.conversation(nil))
		return work.isLeftOver() && work.key.head.agent == agent && answer != nil &&
			value.Contains(then, answer) && !value.Contains(now, answer)
	})
}

// replaced returns the agent of the recording's next exchange, if that is another one and the request takes over its
// work. It returns "" for a call that may have been added beside the agents, as a guardrail is.
func (p *player) replaced(c *call, key requestKey, own *exchange) string {
	i := slices.IndexFunc(p.recording.exchanges, (*exchange).isLeftOver)
	if i < 0 {
		return ""
	}
	next := p.recording.exchanges[i].key
	isListed := c.agent != c.listener.Agent
	goesOn := len(p.past) > 0 && p.past[len(p.past)-1].agent == c.agent && isListed
	if next.head.agent == c.agent || next.prompt() == key.prompt() || goesOn || !isListed && !canWork(c.request) {
		return ""
	}
	history := key.history()
	if own == nil && p.lexicon.wordsOf(history...).likeness(p.lexicon.wordsOf(next.history()...)) >= most ||
		own != nil && slices.Equal(history, next.history()) && !slices.Equal(history, own.key.history()) {
		return next.head.agent
	}
	return ""
}

// addressee returns another agent that has yet to be sent the very messages of a request, if the request's own agent
// was never sent them. That one need not be the next, since siblings begin in any order.
func (p *player) addressee(c *call, key requestKey) (agent string) {
	if c.agent == c.listener.Agent || !canWork(c.request) {
		return ""
	}
	history := key.history()
	for _, e := range p.recording.exchanges {
		switch {
		case !slices.Equal(e.key.history(), history):
		case e.key.head.agent == c.agent, e.key.prompt() == key.prompt():
			return ""
		case e.isLeftOver() && e.key.head.agent != c.listener.Agent:
			agent = e.key.head.agent
		}
	}
	return agent
}

// canWork reports whether a request offers a tool that is more than the form of its answer.
func canWork(r *chat.Request) bool {
	isForced := len(r.Tools) == 1 && r.Settings["tool_choice"] != nil && r.Settings["tool_choice"] != "auto"
	return !isForced && slices.ContainsFunc(r.Tools, func(t chat.Tool) bool { return !naming.IsAnswerTool(t.Name) })
}
