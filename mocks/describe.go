package mocks

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

// Describe tells, for people, what is inferred about each collection and each of its operations.
// It resolves the whole description.
func (a *API) Describe() string {
	byStore := map[*collection][]*plan{}
	for _, op := range a.description.Operations() {
		p := a.plans[op]()
		byStore[p.store] = append(byStore[p.store], p)
	}
	var out strings.Builder
	for _, c := range slices.SortedFunc(maps.Keys(byStore), func(x, y *collection) int { return cmp.Compare(x.path, y.path) }) {
		fmt.Fprintln(&out, c.describe())
		for _, p := range byStore[c] {
			fmt.Fprintf(&out, "  %-6s  %s %s (%s)\n", p.kind, p.op.Method, p.op.Path, p.op.ID)
			for _, note := range p.notes() {
				fmt.Fprintf(&out, "          %s\n", note)
			}
		}
	}
	return out.String()
}

func (c *collection) describe() string {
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

func (p *plan) notes() (notes []string) {
	add := func(label string, items []string) {
		if len(items) > 0 {
			notes = append(notes, label+" "+strings.Join(items, ", "))
		}
	}
	if len(p.reply.keys) > 0 {
		keys := slices.Clone(p.reply.keys)
		for i, key := range keys {
			keys[i] = cmp.Or(key, "[*]")
		}
		add("records at", []string{strings.ReplaceAll(strings.Join(keys, "."), ".[", "[")})
	}
	var filters, paging, ignored, checked []string
	for _, name := range slices.Sorted(maps.Keys(p.query.declared)) {
		c, ok := p.resolve(name, keysOf(name), func() []string { return nil })
		switch {
		case p.query.paging.uses(name):
			paging = append(paging, name)
		case ok:
			filters = append(filters, fmt.Sprintf("%s (%s %s)", name, cmp.Or(strings.Join(c.field, "."), "any field"), c.operator))
		case !among(firstWord(name), displayWords):
			ignored = append(ignored, name)
		}
	}
	for _, name := range p.input.shape.Names() {
		if ref := p.api.referenceOf(name); p.write && ref.sure && ref.targets != nil && name != p.store.schema().id {
			checked = append(checked, name+" in "+ref.targets[0].path)
		}
	}
	add("filters", filters)
	add("pages by", paging)
	add("no declared field for", ignored)
	add("checks", checked)
	return notes
}
