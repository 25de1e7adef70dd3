package mocks

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// inputs returns the records that the request holds, and at least one.
func (x *exchange) inputs() []map[string]any {
	if objects := x.input.unwrap(x.call.Body); objects != nil {
		return objects
	}
	return []map[string]any{nil}
}

// settable reports whether a field of the request becomes a field of the record. One that only the
// request declares, such as a password or an option, does not.
func (p *plan) settable(name string) bool {
	sent, own := p.input.shape.Field(name), p.store.schema()
	if sent != nil && sent.ReadOnly {
		return false
	}
	return sent == nil || name == own.id || own.record.Field(name) != nil || p.reply.shape.Field(name) != nil ||
		len(own.record.Names()) == 0
}

// idIn returns the id that the client gives a new record, or nil.
func (p *plan) idIn(sent map[string]any) any {
	own := p.store.schema()
	if id := sent[own.id]; p.input.shape.Field(own.id) != nil && p.settable(own.id) && !value.Blank(id) {
		return id
	}
	return nil
}

func (x *exchange) chosenID() string {
	if id := x.idIn(x.inputs()[0]); id != nil && x.api.referenceOf(x.store.schema().id).foreign(x.store) == nil {
		return value.Text(id)
	}
	return ""
}

func (x *exchange) create() {
	inputs, t := x.inputs(), x.m.table(x.store)
	chosen := map[string]bool{}
	for _, sent := range inputs {
		if id := x.idIn(sent); id != nil {
			if text := value.Text(id); chosen[text] || t.find(text, x.under(x.store)) != nil {
				problem := fmt.Sprintf("A record in %s already has the id %s.", x.store.path, value.Short(id))
				x.refuse(http.StatusConflict, trace.Conflict, x.store.schema().id, problem)
				return
			}
			chosen[value.Text(id)] = true
		}
	}
	records := make([]*record, len(inputs))
	for i, sent := range inputs {
		records[i] = x.insert(sent, x.idIn(sent))
	}
	if x.store.param != "" && x.at.param != "" && x.success.media == "" {
		path, _, _ := strings.Cut(x.call.URL, "?")
		x.setHeader("Location", x.api.description.BasePath+strings.TrimSuffix(path, "/")+"/"+url.PathEscape(records[0].id))
	}
	x.answer(records...)
}

// insert adds a record with the given id, or with a minted one if that is nil.
func (x *exchange) insert(sent map[string]any, id any) *record {
	own := x.store.schema()
	r := &record{fields: make(map[string]any, len(sent)+len(x.initial)+1)}
	maps.Copy(r.fields, x.initial)
	for name, v := range sent {
		if x.settable(name) {
			r.fields[name] = v
		} else {
			r.sent = sent
		}
	}
	if x.parentID != "" && x.link.to != nil {
		r.owner, r.ownerID = x.link.to, x.parentID
		x.link.set(r.fields, own.record, x.parentID)
	}
	x.inherit(r.fields)
	if own.id != "" {
		if id == nil {
			id = x.m.mint(x.store)
		}
		r.id, r.fields[own.id] = value.Text(id), id
	}
	if own.key != "" && r.fields[own.key] == nil {
		r.fields[own.key] = id
	}
	x.m.table(x.store).add(r, own.key)
	if x.call.Created == "" && x.api.referenceOf(own.id).foreign(x.store) == nil {
		x.call.Created = r.id
	}
	return r
}

// inherit takes the required ids and the currency that a request leaves out from the records that it
// names, so that a refund of an invoice belongs to that invoice's customer and not to filler.
func (x *exchange) inherit(fields map[string]any) {
	own := x.store.schema()
	if own.record == nil {
		return
	}
	for _, name := range own.record.Required {
		if _, set := fields[name]; set || name == own.id || !x.api.isID(name) && !strings.HasPrefix(name, "currency") {
			continue
		}
		for _, r := range append(x.named, x.parent) {
			if r != nil && r.fields[name] != nil {
				fields[name] = r.fields[name]
			}
		}
	}
}

func (x *exchange) update() {
	t, own := x.m.table(x.store), x.store.schema()
	upserts := x.store.hint.Upsert || x.hasStatus(http.StatusCreated) && x.op.Method != http.MethodPatch && x.at.ops["POST"] == nil ||
		x.hasStatus(http.StatusCreated) && x.op.Method == http.MethodPut
	if upserts && x.pathID() != "" && t.find(x.pathID(), x.under(x.at)) == nil {
		sent, id := x.inputs()[0], x.call.Path[x.idParam]
		if own.key != "" {
			sent, id = merged(sent, map[string]any{own.key: id}), nil
		}
		x.answer(x.insert(sent, id))
		x.call.Status = x.declares(http.StatusCreated, x.success.status)
		return
	}
	if r := x.addressed(); r != nil {
		x.answer(x.change(r, x.inputs()[0]))
	}
}

// change stores a new version of r. Its id stays, and so does its key.
func (x *exchange) change(r *record, sent map[string]any) *record {
	own, old := x.store.schema(), r.fields
	if steps, ok := x.call.Body.([]any); ok && x.op.Method == http.MethodPatch {
		sent = patched(old, steps)
	}
	fixed := func(name string) bool { return name == own.id || name == own.key || !x.settable(name) }
	patch := maps.Clone(sent)
	maps.DeleteFunc(patch, func(name string, _ any) bool { return fixed(name) })
	if x.replaces() {
		old = maps.Clone(old)
		maps.DeleteFunc(old, func(name string, _ any) bool {
			return x.input.shape.Field(name) != nil && !fixed(name) && !slices.Contains(x.link.fields, name)
		})
	}
	fields := merged(old, patch)
	for name := range patch {
		// A seeded record is served on trust, so what an agent puts into one is fitted now.
		if v, ok := x.m.seed.filler(r.id).Fit(own.record.Field(name), name, fields[name]); ok {
			fields[name] = v
		} else if fields[name] = r.fields[name]; fields[name] == nil || patch[name] == nil {
			delete(fields, name)
		}
	}
	r = r.with(fields)
	x.m.table(x.store).put(r.row, r)
	return r
}

// replaces reports whether the request is the whole record. A PUT whose fields are all optional is not.
func (p *plan) replaces() bool {
	s := p.input.shape
	return p.op.Method == http.MethodPut && p.kind != acts && s != nil && (len(s.Required) > 0 || s == p.store.schema().record)
}

// patched turns the add, replace and remove steps of a JSON Patch (RFC 6902) on objects into a merge patch.
func patched(fields map[string]any, steps []any) map[string]any {
	patch := map[string]any{}
	for _, step := range (slot{keys: []string{""}}).unwrap(steps) {
		pointer, _ := step["path"].(string)
		if !among(value.Text(step["op"]), "add replace remove") || !strings.HasPrefix(pointer, "/") {
			continue
		}
		keys := strings.Split(pointer[1:], "/")
		into := patch
		for i, key := range keys {
			key = strings.NewReplacer("~1", "/", "~0", "~").Replace(key)
			if list, isList := fields[key].([]any); isList && i == 0 && len(keys) == 2 && keys[1] == "-" {
				patch[key] = append(slices.Clip(list), step["value"])
				break
			}
			if i == len(keys)-1 {
				into[key] = step["value"]
				break
			}
			if _, isObject := into[key].(map[string]any); !isObject {
				into[key] = map[string]any{}
			}
			into[key] = maps.Clone(into[key].(map[string]any))
			into = into[key].(map[string]any)
		}
	}
	return patch
}

// only returns the record of a path that has just one, or nil.
func (x *exchange) only() *record {
	under := x.under(x.at)
	for r := range x.m.table(x.store).all() {
		if under == nil || under(r) {
			return r
		}
	}
	return nil
}

func (x *exchange) set() {
	// Where the path is a view of a whole collection, each POST adds to it.
	if r := x.only(); r != nil && (x.store == x.at || x.success.status != http.StatusCreated) {
		x.answer(x.change(r, x.inputs()[0]))
	} else {
		x.answer(x.insert(x.inputs()[0], nil))
	}
}

func (x *exchange) remove() {
	if x.idParam == "" {
		x.discard(x.only())
	} else if r := x.addressed(); r != nil {
		x.discard(r)
	}
}

// discard deletes r, if there is one, and answers with its last state.
func (x *exchange) discard(r *record) {
	if r == nil {
		x.answer(x.standIn(nil))
		return
	}
	x.m.table(x.store).put(r.row, nil)
	fields := maps.Clone(r.fields)
	if as := x.reply.shape; len(as.Names()) > 0 {
		maps.DeleteFunc(fields, func(name string, _ any) bool { return as.Field(name) == nil && name != x.store.schema().id })
		if len(x.reply.keys) == 0 && !x.answersWith(x.store) {
			maps.Copy(fields, x.succeeded)
		}
		if name := spelt(as.Names(), "deleted", "is_deleted"); as.Field(name).Is("boolean") {
			fields[name] = true
		}
	}
	x.answer(r.with(fields))
}
