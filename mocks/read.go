package mocks

import (
	"maps"
	"net/http"
	"slices"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A reader answers an operation that changes nothing.
type reader struct{ location }

func (rd reader) read() *refusal {
	switch rd.plan.kind {
	case kindList:
		return rd.list()
	case kindFind:
		return rd.findOne()
	}
	r, refused := rd.addressed()
	if refused == nil {
		rd.answer(r)
	}
	return refused
}

func (rd reader) list() *refusal {
	q := newQuery(rd.x, rd.store)
	records, _ := rd.matching(q)
	sortRecords(records, q)
	pg, refused := paginate(records, q)
	if refused != nil {
		return refused
	}
	rd.x.call.Listed = new(len(records))
	presenter{rd.x, rd.store}.page(pg)
	return nil
}

// findOne answers a read whose response is no list: a count, a lookup by a filter, or a singleton.
func (rd reader) findOne() *refusal {
	p, q := rd.plan, newQuery(rd.x, rd.store)
	if p.endpoint.isStatusOfParent() && rd.table().size() == 0 && rd.parent != nil && !rd.parent.seeded {
		// The job was started through this mock, and so has succeeded.
		fields := mergePatch(rd.parent.fields, jobState(p.output.shape, true))
		presenter{rd.x, rd.store}.records(p.endpoint.parent.home(), rd.parent.with(fields))
		return nil
	}
	records, filtered := rd.matching(q)
	isCount := p.endpoint.isSearch() && !hasID(p.target, p.output.shape)
	switch {
	case isCount:
		rd.x.call.Listed = new(len(records))
		fields := map[string]any{}
		page{x: rd.x, records: records, end: len(records)}.describe(p.output.shape, fields)
		rd.answer(&record{fields: fields})
	case len(records) > 0:
		rd.x.call.Listed = new(len(records))
		rd.answer(records[0])
	case filtered && rd.canFindNothing():
		rd.x.call.Listed = new(0)
		problem := "No record in " + p.target.path + " matches the request."
		return &refusal{status: http.StatusNotFound, fault: trace.NotFound, message: problem}
	default:
		rd.answer(rd.placeholder(q.arguments))
	}
	return nil
}

// canFindNothing reports whether the operation is a lookup that may fail. If it is not, as for a report or for
// settings that nobody seeded, its response is made up.
func (rd reader) canFindNothing() bool {
	p := rd.plan
	if !p.target.isPlural() && rd.table().size() == 0 {
		return false
	}
	return p.declares(http.StatusNotFound) || p.target.param != "" && hasID(p.target, p.output.shape)
}

// matching returns the records under the parent that pass every filter, and whether there was any filter.
func (rd reader) matching(q query) (records []*record, filtered bool) {
	conditions, belongs := q.conditions(), rd.belongs(rd.plan.endpoint)
	for r := range rd.candidates().all() {
		if q.meetsAll(r, conditions) && (belongs == nil || belongs(r)) {
			records = append(records, r)
		}
	}
	return records, len(conditions) > 0
}

// candidates returns the collection's records. If it has none, those that the parent embeds serve instead,
// so that /invoices/{id}/lines gives the lines that were seeded inside the invoice.
func (rd reader) candidates() *table {
	if t := rd.table(); t.size() > 0 || rd.parent == nil {
		return t
	}
	p, parentFields := rd.plan, rd.parent.fields
	embedded := parentFields[naming.Pick(slices.Sorted(maps.Keys(parentFields)), p.endpoint.word)]
	objects := slices.Concat(objectsAt(embedded, "data", eachItem), objectsAt(embedded, eachItem))
	if objects == nil {
		objects = objectsAt(embedded)
	}
	t := &table{}
	for _, fields := range objects {
		r := &record{fields: fields, seeded: true, parent: p.endpoint.parent.home(), parentID: rd.parentID}
		if id := fields[p.target.schema().id]; id != nil {
			r.id = value.Text(id)
		}
		t.add(r)
	}
	return t
}
