package mocks

import (
	"iter"
	"maps"
	"net/http"
	"slices"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// arguments returns all that a read was asked: its query, its body, and a search's path parameters.
func (x *exchange) arguments() map[string]any {
	body, _ := x.call.Body.(map[string]any)
	if body == nil && len(x.query.inPath) == 0 {
		return x.call.Query
	}
	arguments := merged(x.call.Query, body)
	for _, name := range x.query.inPath {
		arguments[name] = x.call.Path[name]
	}
	return arguments
}

// matching returns the records under the parent that pass every filter, and whether there was any filter.
func (x *exchange) matching(arguments map[string]any) (records []*record, filtered bool) {
	tests := x.filters(arguments)
	filtered = len(tests) > 0
	if under := x.under(x.at); under != nil {
		tests = append(tests, under)
	}
	for r := range x.candidates() {
		if !slices.ContainsFunc(tests, func(passes func(*record) bool) bool { return !passes(r) }) {
			records = append(records, r)
		}
	}
	return records, filtered
}

// candidates yields the collection's records. If it has none, those that the parent embeds stand in,
// so that /invoices/{id}/lines serves the lines that were seeded inside the invoice.
func (x *exchange) candidates() iter.Seq[*record] {
	t := x.m.table(x.store)
	if t.size() > 0 || x.parent == nil {
		return t.all()
	}
	embedded := x.parent.fields[spelt(slices.Sorted(maps.Keys(x.parent.fields)), x.at.word)]
	objects := slices.Concat(slot{keys: []string{"data", ""}}.unwrap(embedded), slot{keys: []string{""}}.unwrap(embedded))
	if objects == nil {
		objects = slot{}.unwrap(embedded)
	}
	t = &table{}
	for _, fields := range objects {
		r := &record{fields: fields, seeded: true, owner: x.at.parent.home(), ownerID: x.parentID}
		if id := fields[x.store.schema().id]; id != nil {
			r.id = value.Text(id)
		}
		t.add(r, "")
	}
	return t.all()
}

func (x *exchange) list() {
	arguments := x.arguments()
	records, _ := x.matching(arguments)
	x.sort(records, arguments)
	page, ok := x.paginate(records, arguments)
	if !ok {
		return
	}
	x.call.Listed = new(len(records))
	shown := make([]any, page.end-page.start)
	x.size += 16 * len(shown) // The records themselves are shared.
	for i, r := range records[page.start:page.end] {
		shown[i] = x.m.seed.show(x.store, r, x.reply.shape)
	}
	if page.more() {
		x.setHeader("Link", "<"+page.nextURL()+`>; rel="next"`)
	}
	x.succeed(shown, func(envelope map[string]any) { page.describe(x.success.shape, envelope, "", 0) })
}

// findOne answers a read whose response is no list: a lookup by a filter, a singleton, or a count.
func (x *exchange) findOne() {
	records, filtered := x.matching(x.arguments())
	counts := x.at.searches() && !x.store.hasID(x.reply.shape)
	switch {
	case counts:
		x.call.Listed = new(len(records))
		fields := map[string]any{}
		page{x: x, records: records, end: len(records)}.describe(x.reply.shape, fields, "", 0)
		x.answer(&record{fields: fields})
	case len(records) > 0:
		x.call.Listed = new(len(records))
		x.answer(records[0])
	case filtered && (x.store.many() || x.m.table(x.store).size() > 0) && x.findsByFilter():
		x.call.Listed = new(0)
		x.refuse(http.StatusNotFound, trace.NotFound, "", "No record in "+x.store.path+" matches the request.")
	default:
		x.answer(x.standIn(x.arguments()))
	}
}

// findsByFilter reports whether finding nothing is an answer that the operation can give.
func (x *exchange) findsByFilter() bool {
	return x.hasStatus(http.StatusNotFound) || x.store.param != "" && x.store.hasID(x.reply.shape)
}

// standIn makes up the response of a call that has no record of its own, from what the call knows:
// the fields of its parent and of its request.
func (x *exchange) standIn(request map[string]any) *record {
	fields, as := map[string]any{}, x.reply.shape
	for _, name := range as.Names() {
		if v, ok := request[name]; ok {
			fields[name] = v
		} else if x.parent != nil && x.parent.fields[name] != nil && squash(name) != "id" {
			fields[name] = x.parent.fields[name]
		} else if v, ok := x.succeeded[name]; ok && len(x.reply.keys) == 0 {
			fields[name] = v
		}
	}
	if x.at.parent != nil {
		x.at.linkFrom(x.at).set(fields, as, x.parentID)
	}
	return &record{fields: fields}
}
