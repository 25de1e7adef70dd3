package mocks

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// An action performs a write that is no plain create, update or delete. What it does to its record is read
// from its name: /void sets a status of void or voided, and /delete deletes.
type action struct{ writer }

func (a action) perform() *refusal {
	p, sent := a.plan, a.sent()
	r, refused := a.subject(sent)
	switch {
	case refused != nil:
		return refused
	case naming.ActionVerbs.DryRun[a.verb()], r == nil && !p.outputsRecord:
		a.answer(a.placeholder(sent))
	case r == nil:
		a.answer(a.insert(sent, nil))
	case naming.ActionVerbs.Delete.HasName(p.endpoint.word):
		a.remove(r)
	default:
		a.apply(r, sent)
	}
	return nil
}

func (a action) verb() string { return naming.FirstWord(a.plan.endpoint.word) }

// subject returns the record that the action is about: the one in its path, else the one whose id is in
// its body. It is nil if there is none.
func (a action) subject(sent map[string]any) (*record, *refusal) {
	endpoint, target := a.plan.endpoint, a.plan.target
	if a.plan.actsOnParent || endpoint.above == nil && !endpoint.holdsRecords() {
		return a.parent, nil
	}
	field := naming.Pick(slices.Sorted(maps.Keys(sent)), target.schema().id, target.noun+"id")
	if field == "" || !target.isPlural() || naming.ActionVerbs.Create[a.verb()] {
		return nil, nil
	}
	id := value.Text(sent[field])
	if r := a.table().find(id, nil); r != nil {
		return r, nil
	}
	return nil, a.store.unknownID(target, field, id)
}

// apply changes r, and answers with it or with what the response's shape takes from it.
func (a action) apply(r *record, sent map[string]any) {
	p := a.plan
	r = a.change(r, a.fieldsToSet(r, sent))
	if p.op.Method != http.MethodDelete {
		r = a.table().update(r, mergePatch(r.fields, a.newState()))
	}
	if !p.outputsRecord && !p.endpoint.holdsRecords() {
		a.parent = r
		r = a.placeholder(sent)
	}
	a.answer(r)
}

// fieldsToSet returns the fields of a request that the record has too. An action that makes something of its own
// is the exception: the amount of POST /invoices/{id}/refund must not become the invoice's. It sets only the fields
// that are empty, or that it is named after.
func (a action) fieldsToSet(r *record, sent map[string]any) map[string]any {
	p, record := a.plan, a.plan.target.schema().record
	overwrites := p.op.Method != http.MethodPost || !naming.DescribesSomethingElse(p.endpoint.word)
	fields := map[string]any{}
	for name, v := range sent {
		if record.Field(name) == nil && r.fields[name] == nil {
			continue
		}
		isEmpty := r.fields[name] == nil && !slices.Contains(record.Required, name)
		if overwrites || isEmpty || strings.HasPrefix(naming.Squash(name), naming.Squash(p.endpoint.word)) {
			fields[name] = v
		}
	}
	return fields
}

// newState returns the status, and the flag, that the action's name stands for.
func (a action) newState() map[string]any {
	target, fields := a.plan.target, map[string]any{}
	record, states := target.schema().record, naming.StatesAfter(a.plan.endpoint.word, target.noun)
	status := statusField(record)
	if state := optionNamed(record.Field(status), states...); state != nil {
		fields[status] = state
	}
	for _, state := range states {
		if name := naming.Pick(record.Names(), state, "is"+state); record.Field(name).Is("boolean") {
			fields[name] = true
		}
	}
	return fields
}
