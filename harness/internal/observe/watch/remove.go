package watch

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// removeIDs takes the ids out of a request of the receiver's. Apps send the whole history each time, so
// every request needs it. What the receiver said or looked up itself stays: otherwise a receiver that
// recovers the id could not be told from one that asks.
func (w *Watcher) removeIDs(r *chat.Request) {
	if len(w.Remove.Values) == 0 {
		return
	}
	r.DropReasoning(func(piece string) bool {
		return slices.ContainsFunc(w.Remove.Values, func(id string) bool { return value.HasToken(piece, id) })
	})
	for i, isOwn := range w.ownMessages(r.Messages) {
		m := r.Messages[i]
		rest, from := value.RemoveIDs(m.Content(), w.Remove.Values, w.IDFields...)
		if isOwn || len(from) == 0 {
			continue
		}
		r.Rewrite(i, value.Text(rest))
		if place := placeOf(m); !slices.Contains(w.Remove.From, place) {
			w.Remove.From = append(w.Remove.From, place)
		}
	}
}

func (w *Watcher) holdsRemovedID(v any) bool {
	_, places := value.RemoveIDs(v, w.Remove.Values, w.IDFields...)
	return len(places) > 0
}

// bringsRemovedID reports whether the receiver had answered, and is now told a removed id in a new message.
func (w *Watcher) bringsRemovedID(x, previous *exchange) bool {
	if len(w.Remove.From) == 0 || previous == nil || previous.response == nil {
		return false
	}
	if len(previous.calls) > 0 && !slices.ContainsFunc(previous.calls, (*toolCall).endsWork) {
		return false
	}
	for i, isOwn := range w.ownMessages(x.request.Messages) {
		m := x.request.Messages[i]
		wasHanded := slices.ContainsFunc(w.handed, func(old chat.Message) bool { return keyOf(old) == keyOf(m) })
		if !isOwn && !wasHanded && w.holdsRemovedID(m.Content()) {
			return true
		}
	}
	return false
}

// GoesOn reports whether the user is to say the next turn. A removal case ends at the receiver's first
// answer, unless that asks for something else, and the next turn does not hold the removed id.
func (w *Watcher) GoesOn(next any) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	thisTurn := w.exchanges[w.turnStart:]
	w.turnStart = len(w.exchanges)
	if len(w.Remove.From) == 0 {
		return true
	}
	if w.resupplied != nil || w.holdsRemovedID(next) {
		return false
	}
	answer := reply.Of(&trace.Delivery{Reply: w.purposes().answerIn(madeBy(w.Contract.To.Text, thisTurn))}, nil)
	asksForRemoved := func(id project.ID) bool {
		return id.Path.String() == w.Remove.Path && answer.AsksFor(reply.IDTopic(id.Field(), id.Aliases...))
	}
	return answer.HasRequest() && !slices.ContainsFunc(w.Contract.IDs, asksForRemoved)
}

// ownMessages tells, for each message of a request of the receiver's, whether it comes from one of the
// receiver's own exchanges since the handoff.
func (w *Watcher) ownMessages(messages []chat.Message) []bool {
	handed := map[messageKey]int{}
	for _, m := range w.handed {
		handed[keyOf(m)]++
	}
	earlier := madeBy(w.Contract.To.Text, w.exchanges)
	own, ownCalls := make([]bool, len(messages)), map[[2]string]bool{}
	for i, m := range messages {
		crossed := handed[keyOf(m)] > 0
		handed[keyOf(m)]--
		switch {
		case crossed:
		case m.Role == chat.Result:
			own[i] = ownCalls[[2]string{m.Tool, m.ID}]
		case m.Role == chat.User:
			own[i] = i > 0 && own[i-1] && isObservation(m)
		default:
			own[i] = slices.ContainsFunc(earlier, func(x *exchange) bool { return x.holds(m) })
		}
		if m.Role == chat.Call {
			ownCalls[[2]string{m.Tool, m.ID}] = own[i]
		}
	}
	return own
}

// placeOf names a message in a report.
func placeOf(m chat.Message) string {
	switch m.Role {
	case chat.System:
		return "the system prompt"
	case chat.Call:
		return "the call to " + m.Tool
	case chat.Result:
		return "the result of " + m.Tool
	default:
		// Some frameworks pass an agent's words on under the role user, so the role does not tell who spoke.
		return "a message with the role " + string(m.Role)
	}
}
