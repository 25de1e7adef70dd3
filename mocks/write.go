package mocks

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A writer performs an operation that changes records.
type writer struct {
	location
	named []*record // the records that the request refers to
}

func (w writer) write() *refusal {
	switch w.plan.kind {
	case kindCreate:
		return w.create()
	case kindUpdate:
		return w.update()
	case kindSet:
		w.set()
		return nil
	case kindDelete:
		return w.delete()
	}
	return action{w}.perform()
}

// sent returns the first record that the request holds, or nil.
func (w writer) sent() map[string]any { return w.plan.inputs(w.x.call.Body)[0] }

func (w writer) create() *refusal {
	p, inputs := w.plan, w.plan.inputs(w.x.call.Body)
	if refused := w.checkChosenIDs(inputs); refused != nil {
		return refused
	}
	records := make([]*record, len(inputs))
	for i, sent := range inputs {
		if r := w.toAttach(sent); r != nil {
			records[i] = w.attach(r)
		} else {
			records[i] = w.insert(sent, p.chosenID(sent))
		}
	}
	if p.setsLocation {
		name := records[0].pathName(p.target)
		w.x.setHeader("Location", strings.TrimSuffix(w.x.path(), "/")+"/"+url.PathEscape(name))
	}
	w.answer(records...)
	for field, keys := range p.receipts {
		if len(records) == 1 {
			presenter{w.x, w.store}.put(keys, records[0].fields[field])
		}
	}
	return nil
}

// checkChosenIDs refuses a create if an id that the client chose is taken, or stands twice in the request.
func (w writer) checkChosenIDs(inputs []map[string]any) *refusal {
	target, chosen := w.plan.target, map[string]bool{}
	for _, sent := range inputs {
		id := w.plan.chosenID(sent)
		if id == nil || w.toAttach(sent) != nil {
			continue
		}
		text := value.Text(id)
		if chosen[text] || w.table().find(text, w.belongs(target)) != nil {
			return &refusal{
				status: http.StatusConflict, fault: trace.Conflict, field: target.schema().id,
				message: fmt.Sprintf("A record in %s already has the id %s.", target.path, value.Short(id)),
			}
		}
		chosen[text] = true
	}
	return nil
}

// toAttach returns the record that a create names in order to put it under the parent, or nil if it makes a new one.
func (w writer) toAttach(sent map[string]any) *record {
	p := w.plan
	if !p.attaches() {
		return nil
	}
	id := value.Text(p.chosenKeyValue(sent))
	if p.target == p.endpoint {
		// Each parent has records of its own, so only one that is there already can be meant.
		return w.table().find(id, w.belongs(p.endpoint))
	}
	return w.table().find(id, nil)
}

// attach puts a stored record under the parent, besides wherever else it lies.
func (w writer) attach(r *record) *record {
	attached := r.with(r.fields)
	attached.attachedTo = append(slices.Clip(r.attachedTo), w.attachment())
	w.table().put(r.row, attached)
	return attached
}

func (w writer) attachment() recordKey { return recordKey{home: w.plan.link.to, id: w.parentID} }

// insert adds a record with the given id, or with a minted one if that is nil.
func (w writer) insert(sent map[string]any, id any) *record {
	p, own := w.plan, w.plan.target.schema()
	r := &record{fields: make(map[string]any, len(sent)+len(p.initial)+1)}
	maps.Copy(r.fields, p.initial)
	for name, v := range sent {
		if p.isStored(name) {
			r.fields[name] = v
		} else {
			r.sent = sent
		}
	}
	if w.parentID != "" && p.link.to != nil {
		r.setParent(p.link, own.record, w.parentID)
	}
	w.inherit(r.fields)
	if own.id != "" {
		if id == nil {
			id = w.store.mint(p.target)
		}
		r.id = value.Text(id)
		r.fields[own.id] = id
	}
	if own.key != "" && r.fields[own.key] == nil {
		r.fields[own.key] = p.chosenKeyValue(sent)
	}
	w.store.add(p.target, r)
	if w.x.call.Created == "" && p.hasOwnIDs() {
		w.x.call.Created = r.id
	}
	return r
}

// inherit takes the required ids and the currency that a request leaves out from the records that it
// names, so that a refund of an invoice belongs to that invoice's customer and not to filler.
func (w writer) inherit(fields map[string]any) {
	own := w.plan.target.schema()
	if own.record == nil {
		return
	}
	for _, name := range own.record.Required {
		if _, isSet := fields[name]; isSet || name == own.id {
			continue
		}
		if !w.plan.api.isID(name) && !strings.HasPrefix(name, "currency") {
			continue
		}
		for _, r := range append(w.named, w.parent) {
			if r != nil && r.fields[name] != nil {
				fields[name] = r.fields[name]
			}
		}
	}
}

func (w writer) update() *refusal {
	p := w.plan
	r, refused := w.addressed()
	if refused == nil {
		w.answer(w.change(r, w.sent()))
		return nil
	}
	if !p.upserts() || w.x.pathID() == "" {
		return refused
	}
	sent, id := w.sent(), w.x.call.Path[p.idParam]
	if key := p.target.schema().key; key != "" {
		// The path names the record by its key, so its id is still the mock's to mint.
		sent = mergePatch(sent, map[string]any{key: id})
		id = nil
	}
	w.answer(w.insert(sent, id))
	w.x.call.Status = p.firstDeclared(http.StatusCreated, p.success.status)
	return nil
}

// change stores a new version of r, with the fields that were sent. Its id stays, and it never loses its key.
func (w writer) change(r *record, sent map[string]any) *record {
	p, own, kept := w.plan, w.plan.target.schema(), r.fields
	if steps, ok := w.x.call.Body.([]any); ok && p.op.Method == http.MethodPatch {
		sent = fromJSONPatch(r.fields, steps)
	}
	isFixed := func(name string) bool {
		return name == own.id || name == own.key && value.Blank(sent[name]) || !p.isStored(name)
	}
	patch := maps.Clone(sent)
	maps.DeleteFunc(patch, func(name string, _ any) bool { return isFixed(name) })
	if p.replaces() {
		kept = maps.Clone(kept)
		maps.DeleteFunc(kept, func(name string, _ any) bool {
			return p.input.shape.Field(name) != nil && !isFixed(name) && !slices.Contains(p.link.fields, name)
		})
	}
	fields := mergePatch(kept, patch)
	for name := range patch {
		// A seeded record is served on trust, so what an agent puts into one is fitted now.
		switch fitted, fits := w.store.filler(r.id).Fit(own.record.Field(name), name, fields[name]); {
		case fits:
			fields[name] = fitted
		case r.fields[name] != nil && patch[name] != nil:
			fields[name] = r.fields[name]
		default:
			delete(fields, name)
		}
	}
	return w.table().update(r, fields)
}

// set changes the only record of a path, or makes it.
func (w writer) set() {
	// Where the path is a view of a whole collection, each request that is answered with 201 adds to it.
	adds := w.plan.target != w.plan.endpoint && w.plan.success.status == http.StatusCreated
	if r := w.singleton(); r != nil && !adds {
		w.answer(w.change(r, w.sent()))
	} else {
		w.answer(w.insert(w.sent(), nil))
	}
}

func (w writer) delete() *refusal {
	if w.plan.idParam == "" {
		w.remove(w.singleton())
		return nil
	}
	r, refused := w.addressed()
	if refused == nil {
		w.remove(r)
	}
	return refused
}

// remove deletes r, if there is one, and answers with its last state.
func (w writer) remove(r *record) {
	if r == nil {
		w.answer(w.placeholder(nil))
		return
	}
	if here := w.attachment(); slices.Contains(r.attachedTo, here) && w.plan.target != w.plan.endpoint {
		// To take a role from a group leaves the role itself.
		detached := r.with(r.fields)
		detached.attachedTo = slices.DeleteFunc(slices.Clone(r.attachedTo), func(k recordKey) bool { return k == here })
		w.table().put(r.row, detached)
	} else {
		w.table().put(r.row, nil)
	}
	p, fields := w.plan, maps.Clone(r.fields)
	if as := p.output.shape; len(as.Names()) > 0 {
		idField := p.target.schema().id
		maps.DeleteFunc(fields, func(name string, _ any) bool { return as.Field(name) == nil && name != idField })
		if len(p.output.keys) == 0 && !p.outputsRecord {
			maps.Copy(fields, p.successFields)
		}
		if name := naming.Pick(as.Names(), naming.RecordFields.Deleted...); as.Field(name).Is("boolean") {
			fields[name] = true
		}
	}
	w.answer(r.with(fields))
}
