package mocks

import (
	"cmp"

	"example.com/baton/internal/value"
)

// A presenter gives an exchange its response, in the shape that the description declares.
type presenter struct {
	x     *exchange
	store *store
}

// records succeeds with records of c.
func (pr presenter) records(c *collection, records ...*record) { pr.success(pr.show(c, records), nil) }

// show returns records of c as the response holds them.
func (pr presenter) show(c *collection, records []*record) []any {
	p := pr.x.plan
	shown := make([]any, len(records))
	for i, r := range records {
		if p.write {
			// A write's response is shown once, so a cached view would only take up memory.
			shown[i] = pr.store.render(c, r, p.output.shape)
		} else {
			shown[i] = pr.store.view(c, r, p.output.shape)
		}
	}
	return shown
}

// page succeeds with one page of a list.
func (pr presenter) page(pg page) {
	shown := pr.show(pr.x.plan.target, pg.records[pg.start:pg.end])
	pr.x.size += 16 * len(shown) // The journal holds only a reference to each view.
	if pg.hasMore() {
		pr.x.setHeader("Link", "<"+pg.nextURL()+`>; rel="next"`)
	}
	pr.success(shown, &pg)
}

// success puts finished records into their envelope, which also describes their page if one is given.
func (pr presenter) success(shown []any, pg *page) {
	x, p := pr.x, pr.x.plan
	x.call.Status, x.media = p.success.status, p.success.media
	switch {
	case x.media == "":
		return
	case p.outputsFile:
		x.call.Response = pr.store.filler(p.name).Make(p.success.shape, "")
		return
	case len(p.output.keys) == 0:
		x.call.Response = shown[0]
		return
	}
	filler := pr.store.filler(p.name)
	body := wrap(filler, p.success.shape, p.output.keys, shown)
	if envelope, ok := body.(map[string]any); ok {
		for name, v := range p.successFields {
			if _, set := envelope[name]; !set {
				envelope[name] = v
			}
		}
		if pg != nil {
			pg.describe(p.success.shape, envelope)
		}
	}
	x.call.Response, _ = filler.Fit(p.success.shape, "", body)
}

// put sets one place in the response that was given, and completes the objects that lead to it.
func (pr presenter) put(keys []string, v any) {
	x, p := pr.x, pr.x.plan
	if p.outputsFile {
		return
	}
	filler := pr.store.filler(p.name)
	filler.Trust = true // The rest of the response is finished.
	if body, fits := filler.Fit(p.success.shape, "", replacedAt(x.call.Response, keys, v)); fits {
		x.call.Response = body
	}
}

// replacedAt returns a copy of body that has v under a slot's keys. A list on the way gets just that one item.
func replacedAt(body any, keys []string, v any) any {
	switch {
	case len(keys) == 0:
		return v
	case keys[0] == eachItem:
		var first any
		if list := value.AsList(body); len(list) > 0 {
			first = list[0]
		}
		return []any{replacedAt(first, keys[1:], v)}
	}
	return value.Set(body, value.Loc{keys[0]}, replacedAt(value.AsObject(body)[keys[0]], keys[1:], v))
}

// refusal answers with the error schema that the operation declares for the status, or else with a plain one.
func (pr presenter) refusal(r *refusal) {
	x := pr.x
	if r.fault != "" {
		x.call.Fault, x.call.Problem = r.fault, r.message
	}
	var declared response
	if x.plan != nil {
		declared = x.plan.api.contents.failure(x.plan.op, r.status, x.plan.success.media)
	}
	x.call.Status, x.media = r.status, cmp.Or(declared.media, jsonType)
	if isJSON(x.media) {
		x.call.Response = r.body(declared.shape, pr.store.filler(""))
	} else {
		x.call.Response = r.message
	}
}
