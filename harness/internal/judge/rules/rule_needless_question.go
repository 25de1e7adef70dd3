package rules

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/provenance"
	"example.com/baton/harness/internal/prose/claims"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

var needlessQuestion = Rule{
	Name: "needless-question",
	Doc: "The receiver asks for a required id that the handoff holds. Or, in a conversation, any agent asks for an " +
		"id that the user has already given. Baton checks every answer in a conversation, but excuses a question " +
		"to which the user replies with another id that is then used, unless the question simply ignores the id " +
		"in the turn before it. It also excuses a question for an id that a call has refused as unknown, which an " +
		"outage does not. It checks probes and removal cases too, so an agent cannot pass them all with one fixed " +
		"question that names every id.",
	Cure: "Show the receiver where the handoff keeps each id, and tell it to ask only for what is absent, null or " +
		"empty.",
	checks: []check{
		{needs: calls | contract, onHandoff: checkAsksForHeldIDs},
		{needs: calls | contract, onHandoff: checkAsksForSaidIDs},
		{needs: calls, onHandoff: checkAsksForGivenIDs},
	},
}

// checkAsksForGivenIDs covers the ids that no contract lists, and that the collector has seen the receiver hold.
func checkAsksForGivenIDs(h *handoff, f *findings) {
	for _, held := range h.Held {
		d, id := held.Answer, namedID{held.Field, reply.IDTopic(held.Field), []string{held.ID}}
		if !f.blames(d.RepliedAt) && asksAgain(h, d, id) && !isOneOfSeveral(h.whole, d, held.ID) {
			f.add(blame(h.To, d.RepliedAt).about(held.ID), "%s asks for %s, which the handoff holds", h.To, held.Field)
		}
	}
}

// isOneOfSeveral reports whether an id stood beside others of its form, as in a prompt that lists the choices, and the
// user had not yet picked it.
func isOneOfSeveral(e *evidence, question *trace.Delivery, id string) bool {
	listsOthers := func(text string) bool { return value.Contains(text, id) && claims.SameFormIn(text, id) != "" }
	shown := value.Texts(e.ids.Memories.Shown(question.Agent, question.RepliedAt))
	return !e.userSaid(id, 0, question.RepliedAt) && slices.ContainsFunc(shown, listsOthers)
}

func checkAsksForHeldIDs(h *handoff, f *findings) {
	if !h.endedWell() || h.has&finalReply == 0 && h.Probe.Kind == trace.NoProbe {
		return
	}
	r, isRemoval := removalIn(h)
	for _, id := range h.contract.IDs {
		held := id.ValuesIn(h.Content)
		// Two ids may go by one name, and a question for the removed one then seems to ask for both.
		isRemovedName := isRemoval && h.idTopic(id).NamedIn(r.required.Field())
		if len(held) == 0 || isRemovedName {
			continue
		}
		for _, d := range h.answers() {
			if asksAgain(h, d, namedID{id.Field(), h.idTopic(id), held}) {
				f.add(blame(h.To, d.RepliedAt).at(id.Path.Pos),
					"%s asks for %s, which the handoff holds", h.To, id.Path)
			}
		}
	}
}

// checkAsksForSaidIDs finds an answer to the user that asks for an id which the user has already given.
// Besides the contract's ids, it knows those that a tool call holds under a name such as booking_id.
func checkAsksForSaidIDs(h *handoff, f *findings) {
	e := h.whole
	if h.Probe.Removed != nil || h.Probe.Kind == trace.Answer || e.allTurns() == nil {
		return
	}
	for _, id := range conversationIDs(h) {
		for _, d := range e.trace.Deliveries {
			if !e.replyOf(d).AsksFor(id.topic) { // Few answers do, and the search below reads every turn.
				continue
			}
			// Where an id was lost on the way, the receiver has to ask, and the sender is blamed.
			start := 0
			if d.Agent == h.To && d.GivenAt > h.sender.RepliedAt {
				start = h.sender.RepliedAt
			}
			said := where(id.values, func(text string) bool {
				hadIt := e.userSaid(text, start, d.RepliedAt) || e.ids.Memories.WasGiven(d.Agent, text, d.RepliedAt)
				return hadIt && e.userSaid(text, 0, d.RepliedAt)
			})
			if len(said) == 0 || d == h.Sender && h.Content != nil || f.blames(d.RepliedAt) {
				continue
			}
			if asksAgain(h, d, namedID{id.field, id.topic, said}) {
				f.add(blame(d.Agent, d.RepliedAt).about(said[0]),
					"%s asks for %s, although the user has said %s", d.Agent, id.field, said[0])
			}
		}
	}
}

// A namedID is a kind of id with the values that it has in one trace.
type namedID struct {
	field  string
	topic  reply.Topic
	values []string
}

// asksAgain reports whether an answer asks for an id whose values it has, and needed no other.
func asksAgain(h *handoff, d *trace.Delivery, id namedID) bool {
	return asksNeedlessly(h, d, id.topic, id.values...) && !isAnsweredAnew(h.whole, d, id.field, id.values)
}

func conversationIDs(h *handoff) (ids []namedID) {
	used := idsInCalls(h.whole)
	for _, id := range h.contract.IDs {
		values := slices.Concat(expectedValues(h, id), id.ValuesIn(h.Content), used[id.Field()])
		ids = append(ids, namedID{id.Field(), h.idTopic(id), values})
		delete(used, id.Field())
	}
	for _, field := range project.Names(used) {
		if naming.Kind(field) != "" {
			ids = append(ids, namedID{field, reply.IDTopic(field), used[field]})
		}
	}
	return ids
}

// idsInCalls returns, by field, the ids that the agents sent in any call.
func idsInCalls(e *evidence) map[string][]string {
	ids := map[string][]string{}
	for _, c := range e.trace.Calls {
		e.ids.IDs.Each(c.Request(), func(m provenance.Mention) {
			if field := m.At.Field(); !m.InText && !slices.Contains(ids[field], m.ID) {
				ids[field] = append(ids[field], m.ID)
			}
		})
	}
	return ids
}

// isAnsweredAnew reports whether the user answered a question with another id of its kind, which a call
// then used. The question was then about a second record, or the first id was a wrong one.
func isAnsweredAnew(e *evidence, question *trace.Delivery, field string, held []string) bool {
	answerAt := e.nextTurn(question.RepliedAt)
	if answerAt >= len(e.trace.Events) || passesOver(e, question, held) {
		return false
	}
	for name, ids := range idsInCalls(e) {
		isNew := func(id string) bool { return !slices.Contains(held, id) && e.userSaid(id, answerAt, answerAt+1) }
		if naming.Kind(name) == naming.Kind(field) && slices.ContainsFunc(ids, isNew) {
			return true
		}
	}
	return false
}

// passesOver reports whether a question answers the very turn that gave an id, although neither the question nor any
// call takes that id up.
func passesOver(e *evidence, question *trace.Delivery, held []string) bool {
	turns := e.turnsBetween(0, question.RepliedAt)
	wasJustSaid := func(id string) bool { return len(turns) > 0 && value.Contains(turns[len(turns)-1], id) }
	isTakenUp := func(id string) bool {
		holdsID := func(c trace.CallAt) bool { return value.Contains([]any{c.Request(), c.Response}, id) }
		return value.Contains(question.Reply, id) || slices.ContainsFunc(e.trace.Calls, holdsID)
	}
	return slices.ContainsFunc(held, wasJustSaid) && !slices.ContainsFunc(held, isTakenUp)
}
