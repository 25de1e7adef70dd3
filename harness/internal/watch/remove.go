package watch

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/chat"
	"example.com/baton/internal/value"
)

// takeAway removes the ids from a request of the receiver's. Apps send the whole history each time,
// so every request needs it. What the receiver said or looked up itself stays: otherwise a
// receiver that recovers the id could not be told from one that asks.
func (w *Watcher) takeAway(r *chat.Request) {
	if len(w.Remove.Values) == 0 {
		return
	}
	r.DropReasoning(func(piece string) bool {
		return slices.ContainsFunc(w.Remove.Values, func(id string) bool { return value.HasToken(piece, id) })
	})
	for i, own := range w.own(r.Messages) {
		if own {
			continue
		}
		m := r.Messages[i]
		rest, from := value.RemoveIDs(m.Content(), w.Remove.Values, w.IDFields...)
		if len(from) == 0 {
			continue
		}
		r.Rewrite(i, value.Text(rest))
		if place := placeOf(m); !slices.Contains(w.Remove.From, place) {
			w.Remove.From = append(w.Remove.From, place)
		}
	}
}

// bringsAnswer reports whether the receiver had replied, and is now told a removed id in a new message.
func (w *Watcher) bringsAnswer(t, before *turn) bool {
	if len(w.Remove.From) == 0 || before == nil || before.response == nil || len(before.calls) > 0 && !slices.ContainsFunc(before.calls, (*toolCall).leaves) {
		return false
	}
	own := w.own(t.request.Messages)
	for i, m := range t.request.Messages {
		_, places := value.RemoveIDs(m.Content(), w.Remove.Values, w.IDFields...)
		if len(places) > 0 && !own[i] && !slices.ContainsFunc(w.handed, func(old chat.Message) bool { return samenessOf(old) == samenessOf(m) }) {
			return true
		}
	}
	return false
}

// own tells, for each message of a request of the receiver's, whether it comes from one of the
// receiver's own turns since the handoff. Call ids alone cannot tell: some servers repeat them, and
// some frameworks replace them.
func (w *Watcher) own(messages []chat.Message) []bool {
	handed := map[sameness]int{}
	for _, m := range w.handed {
		handed[samenessOf(m)]++
	}
	own, ownCalls := make([]bool, len(messages)), map[string]bool{}
	for i, m := range messages {
		crossed := handed[samenessOf(m)] > 0
		handed[samenessOf(m)]--
		switch {
		case crossed:
		case m.Role == chat.Result:
			own[i] = ownCalls[m.Tool+" "+m.ID]
		case m.Role == chat.User:
			own[i] = i > 0 && own[i-1] && observes(m)
		default:
			own[i] = w.said(m)
		}
		if m.Role == chat.Call {
			ownCalls[m.Tool+" "+m.ID] = own[i]
		}
	}
	return own
}

func observes(m chat.Message) bool { return strings.HasPrefix(m.Text, observation) }

// said reports whether m is a call or a text from an earlier response to the receiver.
func (w *Watcher) said(m chat.Message) bool {
	return slices.ContainsFunc(w.turns, func(t *turn) bool {
		return t.agent == w.Contract.To.Text && t.wrote(m)
	})
}

// wrote reports whether m, in a later request, is a part of t's response.
func (t *turn) wrote(m chat.Message) bool {
	if t.response == nil {
		return false
	}
	if m.Role == chat.Assistant {
		text := strings.TrimSpace(t.response.Text())
		spoken, _, _ := strings.Cut(m.Text, observation)
		return text != "" && strings.Contains(text, strings.TrimSpace(spoken))
	}
	return m.Role == chat.Call && slices.ContainsFunc(t.calls, func(c *toolCall) bool { return c.is(m) })
}

// sameness is what makes two messages the same from one request to the next.
type sameness struct {
	role       chat.Role
	tool, text string
}

func samenessOf(m chat.Message) sameness { return sameness{m.Role, m.Tool, m.Text} }

func placeOf(m chat.Message) string {
	switch m.Role {
	case chat.System:
		return "the system prompt"
	case chat.Call:
		return "the call to " + m.Tool
	case chat.Result:
		return "the result of " + m.Tool
	default:
		return "the " + string(m.Role) + "'s message"
	}
}
