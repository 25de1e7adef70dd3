package watch

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/observe/transcript"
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
		isInPiece := func(id string) bool { return value.HasToken(piece, id) }
		// Sealed reasoning may hold the id unseen, and a model that read it there would seem to have invented it.
		return slices.Contains(w.handedSeals, piece) || slices.ContainsFunc(w.Remove.Values, isInPiece)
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

// comesBack reports whether a request returns to a receiver that has answered a removal: another agent sends the
// work back to it, or the app tells it the removed id in a new message.
func (w *Watcher) comesBack(r *chat.Request) bool {
	answered := w.reader.Latest(w.Contract.To.Text)
	if len(w.Remove.From) == 0 || !answered.EndsWork() {
		return false
	}
	// A receiver that may look the id up, and asks for nothing, has its job to finish.
	if w.removed().Recoverable && !w.answerIn(answered).HasRequest() {
		return false
	}
	if answered != w.reader.Speaker() && slices.Contains(w.reader.Turns[w.turnStart:], answered) {
		return true
	}
	for i, isOwn := range w.ownMessages(r.Messages) {
		m := r.Messages[i]
		wasHanded := slices.ContainsFunc(w.handed, func(old chat.Message) bool { return keyOf(old) == keyOf(m) })
		if !isOwn && !wasHanded && w.holdsRemovedID(m.Content()) {
			return true
		}
	}
	return false
}

func (w *Watcher) removed() project.ID {
	isRemoved := func(id project.ID) bool { return id.Path.String() == w.Remove.Path }
	return w.Contract.IDs[slices.IndexFunc(w.Contract.IDs, isRemoved)]
}

func (w *Watcher) answerIn(t *transcript.Turn) *reply.Reply {
	return reply.Of(&trace.Delivery{Reply: w.reader.Tools.Answer(t)}, nil)
}

// GoesOn reports whether the user is to say the next turn. A removal case ends at the receiver's first
// answer, unless that asks for something else, and the next turn does not hold the removed id.
func (w *Watcher) GoesOn(next any) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	answers := madeBy(w.Contract.To.Text, w.reader.Turns[w.turnStart:])
	w.turnStart = len(w.reader.Turns)
	if len(w.Remove.From) == 0 {
		return true
	}
	if w.end != nil || len(answers) == 0 || w.holdsRemovedID(next) {
		return false
	}
	last, id, fields := answers[len(answers)-1], w.removed(), reply.Fields{}
	for _, tool := range last.Request.Tools {
		fields.AddTool(tool.Description, tool.Parameters)
	}
	answer := w.answerIn(last)
	return answer.HasRequest() && !answer.AsksFor(fields.IDNames().Topic(id.Field(), id.Aliases...))
}

// ownMessages tells, for each message of a request of the receiver's, whether it comes from one of the
// receiver's own exchanges since the handoff.
func (w *Watcher) ownMessages(messages []chat.Message) []bool {
	handed := map[messageKey]int{}
	for _, m := range w.handed {
		handed[keyOf(m)]++
	}
	earlier := madeBy(w.Contract.To.Text, w.reader.Turns)
	own, ownCalls := make([]bool, len(messages)), map[[2]string]bool{}
	for i, m := range messages {
		crossed := handed[keyOf(m)] > 0
		handed[keyOf(m)]--
		switch {
		case crossed:
		case m.Role == chat.Result:
			own[i] = ownCalls[[2]string{m.Tool, m.ID}]
		case m.Role == chat.User:
			own[i] = i > 0 && own[i-1] && strings.HasPrefix(m.Text, chat.Observation)
		default:
			own[i] = slices.ContainsFunc(earlier, func(t *transcript.Turn) bool { return t.Holds(m) })
		}
		if m.Role == chat.Call {
			ownCalls[[2]string{m.Tool, m.ID}] = own[i]
		}
	}
	return own
}

// A messageKey is equal for the same message in two requests. Call ids cannot serve: some servers repeat
// them, and some frameworks replace them.
type messageKey struct {
	role       chat.Role
	tool, text string
}

func keyOf(m chat.Message) messageKey { return messageKey{m.Role, m.Tool, m.Text} }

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
