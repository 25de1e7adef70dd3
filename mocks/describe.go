package mocks

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

// Describe returns, for people to read, what is inferred about each collection and each of its operations.
// It resolves the whole description.
func (a *API) Describe() string {
	byTarget := map[*collection][]*plan{}
	for _, op := range a.description.Operations() {
		p := a.plans[op]()
		byTarget[p.target] = append(byTarget[p.target], p)
	}
	byPath := func(x, y *collection) int { return cmp.Compare(x.path, y.path) }
	var out strings.Builder
	for _, c := range slices.SortedFunc(maps.Keys(byTarget), byPath) {
		fmt.Fprintln(&out, describeCollection(c))
		for _, p := range byTarget[c] {
			fmt.Fprintf(&out, "  %-6s  %s %s (%s)\n", p.kind, p.op.Method, p.op.Path, p.op.ID)
			for _, note := range describePlan(p) {
				fmt.Fprintf(&out, "          %s\n", note)
			}
		}
	}
	return out.String()
}

func describeCollection(c *collection) string {
	own := c.schema()
	if own.id == "" {
		return c.path + ": no id"
	}
	text := fmt.Sprintf("%s: id in %s, minted like %s", c.path, own.id, value.Text(newMinter(c, nil).nth(1)))
	if own.key != "" {
		text += ", also found by " + own.key
	}
	return text
}

// describePlan returns a line for each thing that is inferred about an operation, besides its kind.
func describePlan(p *plan) (notes []string) {
	var filters, paging, ignored, checked []string
	for _, name := range slices.Sorted(maps.Keys(p.query.declared)) {
		c, isFilter := fieldResolver{plan: p}.condition(name, keysOf(name))
		switch {
		case p.query.paging.uses(name):
			paging = append(paging, name)
		case isFilter:
			field := cmp.Or(strings.Join(c.field, "."), "any field")
			filters = append(filters, fmt.Sprintf("%s (%s %s)", name, field, c.operator))
		case !isDisplayParam(name):
			ignored = append(ignored, name)
		}
	}
	for _, name := range p.input.shape.Names() {
		ref := p.api.referenceOf(name)
		if p.write && ref.namedAsID && ref.targets != nil && name != p.target.schema().id {
			checked = append(checked, name+" in "+ref.targets[0].path)
		}
	}
	add := func(label string, items ...string) {
		if text := strings.Join(items, ", "); text != "" {
			notes = append(notes, label+" "+text)
		}
	}
	add("records at", p.output.String())
	if p.job != nil {
		add("polled at", p.job.poll.Path)
	}
	add("filters", filters...)
	add("pages by", paging...)
	add("no declared field for", ignored...)
	add("checks", checked...)
	return notes
}
