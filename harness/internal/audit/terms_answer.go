package audit

import (
	"slices"
	"strings"
	"unicode"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// deriveForAnswers states the ids that an agent had been given by the time of each answer, since each turn of a
// conversation adds to what it holds.
func (d *deriver) deriveForAnswers(pass *Pass) {
	end := 0
	for _, answer := range pass.Handoff.Receiver {
		end = max(end, answer.RepliedAt)
	}
	everGiven := map[*idField][]string{} // Most ids never are, and need no search at each answer.
	for _, answer := range pass.Handoff.Receiver {
		isHandoff := func(other *Pass) bool { return other.Handoff.Sender == answer && !other.Handoff.IsAnswerToo }
		if slices.ContainsFunc(d.Passes, isHandoff) {
			continue
		}
		for _, field := range d.table.mayBeNamedIn(answer.Reply) {
			if _, isKnown := everGiven[field]; !isKnown {
				everGiven[field] = d.given(pass, field, end)
			}
			id := d.soleID(answer, field, everGiven[field])
			if id != "" && d.asksFor(answer, field) && !d.userLacks(answer, field, id) {
				pass.Handoff.Held = append(pass.Handoff.Held, trace.HeldID{Answer: answer, Field: field.name, ID: id})
				pass.Missed = append(pass.Missed, field.name)
			}
		}
	}
}

// soleID returns the one id of a field that an agent had been given before it answered, and that was still good. It
// returns "" where a question may be about another record: there were several, or a call with this one has failed or
// has done its work, or an earlier turn dealt with this one of the several that the agent has seen.
func (d *deriver) soleID(answer *trace.Delivery, field *idField, among []string) string {
	given := firstTwo(among, func(id string) bool { return d.memories.WasGiven(answer.Agent, id, answer.RepliedAt) })
	// A plain word, such as the id "simple" of a kind of room, stands in any prompt.
	if len(given) != 1 || !strings.ContainsFunc(given[0], func(r rune) bool { return !unicode.IsLower(r) }) {
		return ""
	}
	isKnown := func(id string) bool { return d.memories.Source(answer.Agent, id, answer.RepliedAt) >= 0 }
	isSpent := func(use idUse) bool {
		if use.At >= answer.RepliedAt || use.id != given[0] {
			return false
		}
		hasMovedOn := use.At < answer.GivenAt && len(firstTwo(field.values, isKnown)) > 1
		return use.Write || hasMovedOn || foundNothing(use.Call)
	}
	if slices.ContainsFunc(field.uses, isSpent) {
		return ""
	}
	return given[0]
}

// foundNothing reports whether a call failed or came back empty. A lookup says "not found" as a write does.
func foundNothing(call *trace.Call) bool {
	refusal, _ := transcript.Tools{}.Failure(chat.Message{Text: value.Text(call.Response)}, true)
	return call.Fault != "" || refusal != "" || value.Blank(call.Response)
}

// userLacks reports whether a turn since the one that gave an id speaks of such an id without giving it, as "I don't
// have that order number" does. The talk is then of another record.
func (d *deriver) userLacks(answer *trace.Delivery, field *idField, id string) bool {
	for _, e := range slices.Backward(d.Trace.Events[:answer.RepliedAt]) {
		text, isText := e.Value.(string)
		switch {
		case e.Kind != trace.Given || e.Agent != answer.Agent:
		case value.Contains(e.Value, id):
			return false
		case isText && reply.Read(text).AsksFor(reply.IDTopic(field.name)):
			return true
		}
	}
	return false
}
