package mocks

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// act performs a write that is no plain create, update or delete. What it does to its record is read
// from its name: /void sets a status of void or voided, and /delete deletes.
func (x *exchange) act() {
	verb, sent := firstWord(x.at.word), x.inputs()[0]
	r, ok := x.subject(sent)
	switch {
	case !ok:
	case among(verb, "preview validate calculate estimate simulate") || r == nil && !x.answersWith(x.store):
		x.answer(x.standIn(sent))
	case r == nil:
		x.answer(x.insert(sent, nil))
	case among(squash(x.at.word), "delete remove destroy"):
		x.discard(r)
	default:
		r = x.transition(x.change(r, x.actionFields(r, sent)))
		if !x.answersWith(x.store) && !x.at.holdsRecords() {
			x.parent = r
			r = x.standIn(sent)
		}
		x.answer(r)
	}
}

// subject returns the record that an action is about: the one in its path, else the one whose id is in
// its body. It is nil if there is none, and ok is false if the call was refused.
func (x *exchange) subject(sent map[string]any) (r *record, ok bool) {
	if x.at.above == nil && !x.at.holdsRecords() {
		return x.parent, true
	}
	name := spelt(slices.Sorted(maps.Keys(sent)), x.store.schema().id, x.store.noun+"id")
	if name == "" || !x.store.many() || among(firstWord(x.at.word), "create add import new") {
		return nil, true
	}
	id := value.Text(sent[name])
	if r = x.m.table(x.store).find(id, nil); r == nil {
		x.refuseUnknown(x.store, name, id)
	}
	return r, r != nil
}

// actionFields returns the part of a request that an action writes into its record. The amount of
// POST /invoices/{id}/refund must not become the invoice's, so a field that has a value stays, unless
// the action is an edit or is named after the field.
func (x *exchange) actionFields(r *record, sent map[string]any) map[string]any {
	verb, record := firstWord(x.at.word), x.store.schema().record
	edits := x.op.Method != http.MethodPost || among(verb, "update set change edit modify revise rename move transfer assign")
	fields := maps.Clone(sent)
	maps.DeleteFunc(fields, func(name string, _ any) bool {
		unset := r.fields[name] == nil && record != nil && !slices.Contains(record.Required, name)
		return record.Field(name) == nil || !edits && !unset && !strings.HasPrefix(squash(name), squash(x.at.word))
	})
	return fields
}

// transition moves r to the state, and raises the flag, that the action's name stands for.
func (x *exchange) transition(r *record) *record {
	record, patch := x.store.schema().record, map[string]any{}
	outcomes := outcomesOf(x.at.word, x.store.noun)
	if x.op.Method == http.MethodDelete {
		return r
	}
	if name := statusField(record); name != "" {
		for _, outcome := range slices.Backward(outcomes) {
			for _, option := range record.Field(name).Options() {
				if squash(value.Text(option)) == outcome {
					patch[name] = option
				}
			}
		}
	}
	for _, outcome := range outcomes {
		if name := spelt(record.Names(), outcome, "is"+outcome); record.Field(name).Is("boolean") {
			patch[name] = true
		}
	}
	r = r.with(merged(r.fields, patch))
	x.m.table(x.store).put(r.row, r)
	return r
}

// outcomesOf lists the states that an action may lead to, likeliest first: cancel gives canceled.
func outcomesOf(action, noun string) []string {
	words := slices.DeleteFunc(naming.Words(action), func(w string) bool { return among(w, "mark as set "+noun) })
	verb := strings.Join(words, "")
	if verb == "" {
		return nil
	}
	last := len(verb) - 1
	outcomes := []string{verb + "d", verb + "ed", verb + verb[last:] + "ed", verb[:last] + "ied", verb}
	switch verb {
	case "pay":
		return append(outcomes, "paid")
	case "send":
		return append(outcomes, "sent")
	case "activate", "reactivate", "resume", "enable", "restore", "unarchive":
		return append(outcomes, "active")
	case "deactivate", "disable":
		return append(outcomes, "inactive")
	case "reopen", "finalize":
		return append(outcomes, "open")
	}
	return outcomes
}
