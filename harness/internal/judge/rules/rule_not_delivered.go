package rules

import (
	"cmp"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/provenance"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

var notDelivered = Rule{
	Name: "not-delivered",
	Doc: "In an app, the sender or an agent before it had a required id, and the receiver's first model request " +
		"does not hold it. In a replay, an id that a recorded answer passes to a tool is required too. So is one " +
		"that a delegation names, in every handoff, unless the receiver has no use for it or its tools get it " +
		"by code.",
	Cure: "Look at what the framework passes on: an input filter, a history setting or a task description may " +
		"drop tool results. Put the id in the delegation's own arguments.",
	checks: []check{
		{needs: content | transcript | sendersWork, blames: theCode, onHandoff: checkDelivered},
		{blames: theCode, onTrace: func(e *evidence, f *findings) { reportLostArguments(e, f, true) }},
		{blames: theCode, onTrace: checkDelegatedIDs},
	},
}

func checkDelivered(h *handoff, f *findings) {
	memories, handedAt := h.whole.ids.Memories, h.Sender.RepliedAt
	for _, id := range h.contract.IDs {
		for _, lost := range undelivered(h, id) {
			if !h.isProvenLost(lost) {
				continue
			}
			at := memories.Source(h.From, lost, handedAt)
			if at < 0 { // It was lost on the way to the sender.
				at = memories.Source(provenance.Anyone, lost, handedAt)
			}
			holder := h.whole.trace.Events[at].Agent
			f.add(blame(holder, at, handedAt).at(id.Path.Pos).about(lost),
				"%s had the %s %s, but it did not reach %s%s", holder, id.Path, lost, h.To, inItsPlace(h, id, lost))
		}
	}
}

// inItsPlace names the other id of its kind that the receiver got instead of a lost one, if there is just one.
func inItsPlace(h *handoff, id project.ID, lost string) string {
	said, _ := messagesIn(value.Loc{project.Transcript}.In(h.Content), "user", "assistant", "call", "result")
	wanted, others := idOfKind{id: lost, kind: naming.Noun(id.Field())}, map[string]bool{}
	for _, code := range codesIn(said) {
		if wanted.isLike(idOfKind{id: code.Text, kind: code.Noun}) && !slices.Contains(h.valuesOf(id), code.Text) {
			others[code.Text] = true
		}
	}
	if len(others) != 1 {
		return ""
	}
	return ", which got " + project.Names(others)[0] + " in its place"
}

// expectedValues returns the values that an id should have, by which it is found in a transcript.
func expectedValues(h *handoff, id project.ID) (ids []string) {
	ids = slices.Clone(h.Needed[id.Path.String()])
	for _, field := range h.expect.Handoff {
		if field.Path.String() == id.Path.String() {
			ids = append(ids, value.Literals(field.Want)...)
		}
	}
	return ids
}

// neverCrossed reports whether a transcript lacks an id that the scenario gives, and that the user does not say later.
func neverCrossed(h *handoff, id project.ID) bool {
	return len(h.valuesOf(id)) < len(slices.DeleteFunc(expectedValues(h, id), h.isSaidLater))
}

// undelivered returns the values of an id that some agent had been shown, and that the transcript lacks.
func undelivered(h *handoff, id project.ID) []string {
	return slices.DeleteFunc(expectedValues(h, id), func(want string) bool {
		return slices.Contains(h.valuesOf(id), want) ||
			h.whole.ids.Memories.Source(provenance.Anyone, want, h.sender.RepliedAt) < 0
	})
}

// checkDelegatedIDs finds an id that a model passed to another agent, and that the code between them dropped.
func checkDelegatedIDs(e *evidence, f *findings) {
	for _, d := range e.trace.Delegations {
		if len(d.Given) < len(d.Arguments) {
			continue // A call started no agent, and nothing shows which.
		}
		for _, id := range delegatedIDs(e, d) {
			isRemoved := func(h *handoff) bool {
				return h.Probe.Removed != nil && slices.Contains(h.Probe.Removed.Values, id.id)
			}
			isUsed := func(c trace.CallAt) bool {
				return c.At > d.GivenAt && c.Agent == d.To && value.Contains([]any{c.Request(), c.Response}, id.id)
			}
			isLost := !value.Contains(d.Given, id.id) && !slices.ContainsFunc(e.handoffs, isRemoved) &&
				!e.ids.Memories.WasGiven(d.To, id.id, d.GivenAt+1)
			if !isLost || f.names(id.id) || e.ids.Memories.Source(d.From, id.id, d.SentAt) < 0 {
				continue
			}
			if asksForKind(e, d, id) || !slices.ContainsFunc(e.trace.Calls, isUsed) && worksWithKind(e, d, id) {
				f.add(blame(d.From, d.SentAt, d.GivenAt).about(id.id),
					"%s named %s in its delegation, but it did not reach %s", d.From, id.id, d.To)
			}
		}
	}
}

// delegatedIDs returns the ids in a delegation's fields and texts. Their kind is a noun, or empty.
func delegatedIDs(e *evidence, d trace.Delegation) (ids []idOfKind) {
	e.ids.IDs.Each(d.Arguments, func(m provenance.Mention) {
		if !m.InText && !strings.Contains(m.ID, " ") {
			ids = append(ids, idOfKind{id: m.ID, kind: naming.Noun(m.At.Field())})
		}
	})
	for _, code := range codesIn(d.Arguments) {
		if hasNoun(code) {
			ids = append(ids, idOfKind{id: code.Text, kind: code.Noun})
		} else if naming.Prefix(code.Text) != "" {
			ids = append(ids, idOfKind{id: code.Text})
		}
	}
	return ids
}

// asksForKind reports whether the receiver's first reply asks for such an id.
func asksForKind(e *evidence, d trace.Delegation, id idOfKind) bool {
	return id.kind != "" && slices.ContainsFunc(e.trace.Deliveries, func(work *trace.Delivery) bool {
		isFirst := work.Agent == d.To && work.GivenAt <= d.GivenAt && d.GivenAt < work.RepliedAt
		return isFirst && e.replyOf(work).AsksFor(reply.IDTopic(id.kind+"_id"))
	})
}

// worksWithKind reports whether the receiver was given another such id, or has a tool that takes one. Otherwise the id
// may be meant for the code, which picks a thread by it or passes on the record itself.
func worksWithKind(e *evidence, d trace.Delegation, id idOfKind) bool {
	isAlike := func(code naming.Code) bool { return id.isLike(idOfKind{id: code.Text, kind: code.Noun}) }
	takesIt := func(tool trace.Action) bool {
		fields := project.Names(value.AsObject(value.AsObject(tool.Parameters)["properties"]))
		return slices.ContainsFunc(fields, func(field string) bool {
			noun := cmp.Or(naming.Noun(field), naming.RecordOfTool(tool.Name))
			return e.ids.IDs.IsIDField(field) && (id.kind == "" || slices.Contains(naming.Nouns(noun), id.kind))
		})
	}
	return slices.ContainsFunc(codesIn(d.Given), isAlike) || slices.ContainsFunc(e.trace.Offered[d.To], takesIt)
}
