package session

import (
	"slices"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// takeResults gives the open calls their results from a turn's news. What its own agent fetched is then no news.
func (p *planner) takeResults(t *turn) {
	// Ids need not be unique, and the latest results belong to the latest calls.
	for i, m := range slices.Backward(t.news) {
		result, isResult := m, m.Role == chat.Result
		if m.Role == chat.User || m.Role == chat.Assistant {
			result, isResult = chat.ResultInText(m.Text)
		}
		if !isResult {
			continue
		}
		at := p.openCallOf(result, t.Agent)
		if at < 0 {
			continue
		}
		c := p.open[at]
		c.result = &result
		p.open = slices.Delete(p.open, at, at+1)
		if c.agent == t.Agent && !t.opens && !c.passesOn() && !naming.IsQuestionTool(c.Tool) {
			t.news[i] = chat.Message{}
		}
	}
	t.news = slices.DeleteFunc(t.news, func(m chat.Message) bool { return m.Role == "" })
	p.open = slices.DeleteFunc(p.open, func(c *toolCall) bool { return c.agent == t.Agent && !p.OnlyNewInput })
}

// openCallOf returns the index of the open call that a result belongs to, or -1.
func (p *planner) openCallOf(result chat.Message, agent string) int {
	for i, c := range slices.Backward(p.open) {
		switch {
		case c.ID != "" && result.ID != "":
			if c.ID == result.ID {
				return i
			}
		case result.Tool == c.Tool, result.Tool == "" && c.agent == agent:
			return i
		}
	}
	return -1
}

// findHistory notes the calls in a turn's news that no turn made. They come from an earlier trace if the turn opens,
// and otherwise from a model call that is missing.
func (p *planner) findHistory(t *turn) error {
	var history []*toolCall
	for _, m := range t.news {
		switch {
		case m.Role == chat.Result:
			isOwner := func(c *toolCall) bool { return c.result == nil && (c.ID == m.ID || m.ID == "") }
			if i := slices.IndexFunc(history, isOwner); i >= 0 {
				history[i].result = &m
			}
		case m.Role != chat.Call || NamesHandoff(m.Tool) || slices.ContainsFunc(p.byTool[m.Tool], isCall(m)):
		case !t.opens || p.ranUnasked(m):
			return ErrGap
		default:
			history = append(history, &toolCall{Message: m, agent: t.Agent})
		}
	}
	for _, c := range history {
		p.byTool[c.Tool] = append(p.byTool[c.Tool], c)
	}
	t.history = history
	return nil
}

// ranUnasked reports whether the session has the run of a call, although it has no model call that asked for it.
func (p *planner) ranUnasked(m chat.Message) bool {
	unasked := p.early
	if len(p.turns) > 0 {
		unasked = p.turns[len(p.turns)-1].unasked
	}
	return slices.ContainsFunc(unasked, func(c *toolCall) bool {
		return isCall(m)(c) || c.Tool == m.Tool && c.ID == "" && c.Text == ""
	})
}

// isCall returns a test for whether a call is the one that m repeats.
func isCall(m chat.Message) func(*toolCall) bool {
	return func(c *toolCall) bool {
		return c.Tool == m.Tool && (c.ID != "" && c.ID == m.ID || value.Equal(c.Content(), m.Content()))
	}
}
