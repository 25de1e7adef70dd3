package transcript

import (
	"cmp"
	"maps"
	"slices"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

// endCalls gives the open calls their results from a turn's request, and ends those of its own agent.
func (r *Reader) endCalls(t *Turn) {
	t.results = map[int]*Call{}
	for _, c := range r.open {
		if c.wasPassedOver {
			c.takeLateResult(t)
			continue
		}
		isOwn := c.turn.Agent == t.Agent
		c.takeResult(t.Request.Messages, t.results)
		if c.result == nil && isOwn {
			c.takeUnnamedResult(t.Request.Messages, t.results)
		}
		if c.result != nil || c.run != nil && !c.run.HandsOver || isOwn {
			c.endedBy = cmp.Or(c.endedBy, t)
		}
		c.wasPassedOver = isOwn && c.result == nil && !r.onlyNewInput
	}
	if t.Previous != nil && t.Previous == r.Turns[len(r.Turns)-1] {
		for _, c := range t.Previous.Calls {
			c.agentWentOn = true
		}
	}
	r.open = slices.DeleteFunc(r.open, func(c *Call) bool {
		return c.result != nil || c.wasPassedOver && (c.ID == "" || slices.ContainsFunc(t.Request.Messages, c.hasID))
	})
}

// takeLateResult gives a call its result after all, if a request of its agent has that under the call's own id. The
// request that passed it over was then part of another run of the agent, side by side with this one.
func (c *Call) takeLateResult(t *Turn) {
	if c.turn.Agent != t.Agent || !slices.ContainsFunc(t.Request.Messages, c.hasID) {
		return
	}
	if c.takeResult(t.Request.Messages, t.results); c.result != nil {
		c.endedBy = t
	}
}

// answeredTurn returns the turn of the same agent for which the request brings a late result, or nil.
func (t *Turn) answeredTurn() *Turn {
	for _, i := range slices.Backward(slices.Sorted(maps.Keys(t.results))) {
		if c := t.results[i]; c.turn.Agent == t.Agent && c.wasPassedOver {
			return c.turn
		}
	}
	return nil
}

// Brings reports whether the turn's request is the first to show the result of a call.
func (t *Turn) Brings(c *Call) bool {
	return slices.Contains(slices.Collect(maps.Values(t.results)), c)
}

// is reports whether m, in a later request, is this call.
func (c *Call) is(m chat.Message) bool {
	return m.Role == chat.Call && m.Tool == c.Tool && (c.hasID(m) || value.Equal(m.Content(), c.Content()))
}

func (c *Call) hasID(m chat.Message) bool { return c.ID != "" && m.ID == c.ID }

// takeResult looks for the call's result among the messages that are not taken yet. A framework may have given the
// call another id, so it goes by the call's own copy in the messages if there is one.
func (c *Call) takeResult(messages []chat.Message, taken map[int]*Call) {
	at := lastIndex(messages, func(m chat.Message) bool { return c.hasID(m) && c.is(m) })
	if at < 0 {
		at = lastIndex(messages, c.is)
	}
	id := c.ID
	if at >= 0 {
		id = messages[at].ID
	}
	for i := at + 1; i < len(messages); i++ {
		m := messages[i]
		fitsTool := m.Tool == "" || m.Tool == c.Tool
		fitsID := m.ID == id && id != "" || at >= 0 && (m.ID == "" || id == "")
		if m.Role == chat.Result && fitsTool && fitsID && taken[i] == nil {
			c.result, taken[i] = &m, c
			return
		}
	}
}

// takeUnnamedResult looks for a result that no id ties to its call, among what follows the model's last words. That
// includes the results of the plain-text protocol, which may be added to those very words.
func (c *Call) takeUnnamedResult(messages []chat.Message, taken map[int]*Call) {
	for i := max(lastIndex(messages, chat.Message.IsModels), 0); i < len(messages); i++ {
		m, isResult := messages[i], messages[i].Role == chat.Result
		if m.Role == chat.User || m.Role == chat.Assistant {
			m, isResult = chat.ResultInText(m.Text)
		}
		fits := c.hasID(m) || (m.ID == "" || c.ID == "") && (m.Tool == "" || m.Tool == c.Tool)
		if isResult && fits && taken[i] == nil {
			c.result, taken[i] = &m, c
			return
		}
	}
}

func lastIndex[T any](items []T, fits func(T) bool) int {
	for i, item := range slices.Backward(items) {
		if fits(item) {
			return i
		}
	}
	return -1
}

// findHistory notes the calls in a turn's news that no turn made. They come from an earlier trace if the turn opens,
// and otherwise from a model call that is missing.
func (r *Reader) findHistory(t *Turn) error {
	taken := map[int]*Call{}
	for _, i := range t.news {
		m := t.Request.Messages[i]
		isKnown := func(c *Call) bool { return c.is(m) }
		switch {
		case m.Role != chat.Call || NamesHandoff(m.Tool) || slices.ContainsFunc(r.byTool[m.Tool], isKnown):
		case !t.opens || r.ranUnasked(m):
			return ErrGap
		default:
			c := &Call{Message: m}
			c.takeResult(t.Request.Messages, taken)
			t.history = append(t.history, c)
		}
	}
	for _, c := range t.history {
		r.byTool[c.Tool] = append(r.byTool[c.Tool], c)
	}
	return nil
}

// ranUnasked reports whether the session has the run of a call, although it has no model call that asked for it.
func (r *Reader) ranUnasked(m chat.Message) bool {
	unasked := r.early
	if n := len(r.Turns); n > 1 {
		unasked = r.Turns[n-2].unasked
	}
	return slices.ContainsFunc(unasked, func(c *Call) bool {
		return c.is(m) || c.Tool == m.Tool && c.ID == "" && c.Text == ""
	})
}
