package mocks

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
	"example.com/baton/mocks/internal/shape"
)

// minter makes ids that look like a collection's own. The nth id depends only on the description, the
// seed and n, and not on what was sent, so that a run with reworded text mints the same ones.
type minter struct {
	c      *collection
	field  *shape.Shape // of the id in a record
	stem   string       // what every id starts with
	tail   string       // the rest of a sample, if it is not a counter
	width  int          // of a counter
	last   uint64       // the highest counter in the seed
	offset uint64       // keeps the counters of different collections apart, and away from small amounts
}

func newMinter(c *collection, seeded *table) *minter {
	own := c.schema()
	m := &minter{c: c, field: cmp.Or(own.record.Field(own.id), own.param)}
	sample := m.sample(seeded)
	m.stem = strings.TrimRight(sample, "0123456789")
	if m.width = len(sample) - len(m.stem); m.width == 0 || m.width > 18 || len(m.stem) > len(naming.Prefix(sample))+4 {
		m.stem, m.width = naming.Prefix(sample), 0
		m.tail = sample[len(m.stem):]
	}
	if c.hint.Prefix != "" {
		m.stem = c.hint.Prefix
	}
	if m.width == 0 && (len(m.tail) < 8 || !strings.ContainsAny(m.tail, "0123456789")) && m.stem != "" {
		m.width = 4 // too short, or too much like a word, to be imitated
	}
	for r := range seeded.all() {
		if n, err := strconv.ParseUint(strings.TrimPrefix(r.id, m.stem), 10, 63); err == nil {
			m.last = max(m.last, n)
		}
	}
	m.offset = 100 + uint64(shape.NewRandom(c.path).Below(400))
	if m.stem == "" {
		m.offset *= 137
	}
	return m
}

// sample returns an id to imitate: a seeded one, an example, or one made from the collection's name.
func (m *minter) sample(seeded *table) string {
	for r := range seeded.all() {
		if strings.ContainsAny(r.id, "0123456789") && !strings.HasPrefix(r.id, "filler") || naming.Prefix(r.id) != "" {
			return r.id
		}
	}
	for _, s := range []*shape.Shape{m.field, m.c.schema().param} {
		if s != nil && s.Example != nil && strings.ContainsAny(value.Text(s.Example), "0123456789_") {
			return value.Text(s.Example)
		}
	}
	if _, ok := m.typed("a"); !ok && !m.field.Is("string") || m.c.schema().param.Is("integer") {
		return "1"
	}
	noun := []rune(cmp.Or(m.c.noun, "id"))
	return string(noun[:min(3, len(noun))]) + "_1000"
}

// nth returns the nth id, from 1. Imitation yields to the description's patterns and bounds.
func (m *minter) nth(n int) any {
	if m.width > 0 {
		for _, counter := range []uint64{m.last + m.offset + uint64(n), m.last + uint64(n)} {
			digits := strconv.FormatUint(counter, 10)
			if id, ok := m.typed(m.stem + strings.Repeat("0", max(0, m.width-len(digits))) + digits); ok {
				return id
			}
		}
	}
	random := shape.NewRandom(m.c.path, strconv.Itoa(n))
	if id, ok := m.typed(m.stem + random.Like(m.tail)); ok && m.tail != "" {
		return id
	}
	var first any
	for _, s := range []*shape.Shape{m.field, m.c.schema().param} {
		if s == nil {
			continue
		}
		made := s.Random(random)
		if id, ok := m.typed(value.Text(made)); ok {
			return id
		}
		first = cmp.Or(first, made)
	}
	return cmp.Or(first, any(random.Letters(12)))
}

// typed returns text as a record holds it, and whether both the record and the path allow it.
func (m *minter) typed(text string) (any, bool) {
	id, ok := shape.Filler{}.Fit(m.field, "", text)
	if own := m.c.schema(); ok && own.key == "" && own.param != m.field {
		_, ok = shape.Filler{}.Fit(own.param, "", text)
	}
	if _, isNumber := id.(json.Number); isNumber && value.Text(id) != text {
		return id, false
	}
	return id, ok
}

// mint returns a new id for a record of c.
func (m *Mock) mint(c *collection) any {
	t := m.table(c)
	if t.minter == nil {
		t.minter = newMinter(c, nil)
	}
	for try := 0; ; try++ {
		t.minted++
		id := t.minter.nth(t.minted)
		if text := value.Text(id); !m.seed.ids[text] && t.find(text, nil) == nil {
			return id
		}
		if try > len(m.seed.ids)+t.size() { // The description allows no more ids: break it rather than repeat one.
			return value.Text(id) + strconv.Itoa(t.minted)
		}
	}
}
