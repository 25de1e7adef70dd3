package mocks

import "cmp"

// A presenter gives an exchange its response, in the shape that the description declares.
type presenter struct {
	x     *exchange
	store *store
}

// records succeeds with records of c.
func (pr presenter) records(c *collection, records ...*record) {
	p, seed := pr.x.plan, pr.store.seed
	shown := make([]any, len(records))
	for i, r := range records {
		if p.write {
			// A write's response is shown once, so a cached view would only take up memory.
			shown[i] = seed.render(c, r, p.output.shape)
		} else {
			shown[i] = seed.view(c, r, p.output.shape)
		}
	}
	pr.success(shown, nil)
}

// page succeeds with one page of a list.
func (pr presenter) page(pg page) {
	p := pr.x.plan
	shown := make([]any, pg.end-pg.start)
	for i, r := range pg.records[pg.start:pg.end] {
		shown[i] = pr.store.seed.view(p.target, r, p.output.shape)
	}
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
	case len(p.output.keys) == 0:
		x.call.Response = shown[0]
		return
	}
	filler := pr.store.seed.filler(p.name)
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

// refusal answers with the error schema that the operation declares for the status, or else with a plain one.
func (pr presenter) refusal(r *refusal) {
	x := pr.x
	if r.fault != "" {
		x.call.Fault, x.call.Problem = r.fault, r.message
	}
	var declared response
	if x.plan != nil {
		declared = x.plan.api.contents.failure(x.plan.op, r.status)
	}
	x.call.Status, x.media = r.status, cmp.Or(declared.media, jsonType)
	if isJSON(x.media) {
		x.call.Response = r.body(declared.shape, pr.store.seed.filler(""))
	} else {
		x.call.Response = r.message
	}
}
