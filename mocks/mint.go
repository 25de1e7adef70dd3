package mocks

import (
	"cmp"
	"strconv"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
	"example.com/baton/mocks/internal/shape"
)

const (
	digits = "0123456789"
	// maxCounterWidth is the number of digits that always fits an int64.
	maxCounterWidth = 18
)

// A minter makes ids that look like a collection's own. The nth id depends only on the description, the
// seed and n, and not on what was sent, so that a run with reworded text mints the same ones.
type minter struct {
	c      *collection
	field  *shape.Shape // of the id in a record
	stem   string       // what every id starts with
	width  int          // of the counter that follows the stem; 0 if ids hold no counter
	tail   string       // what follows the stem in a sample that holds no counter
	last   uint64       // the highest counter in the seed
	offset uint64       // keeps the counters of different collections apart, and away from small amounts
}

func newMinter(c *collection, seeded *table) *minter {
	own := c.schema()
	m := &minter{c: c, field: cmp.Or(own.record.Field(own.id), own.param)}
	m.imitate(m.sample(seeded))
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

// imitate takes a sample apart into a stem, and either a counter or a tail.
func (m *minter) imitate(sample string) {
	prefix := naming.Prefix(sample)
	m.stem = strings.TrimRight(sample, digits)
	m.width = len(sample) - len(m.stem)
	// The last digits of a long random id are no counter.
	if m.width == 0 || m.width > maxCounterWidth || len(m.stem) > len(prefix)+4 {
		m.stem, m.width, m.tail = prefix, 0, sample[len(prefix):]
	}
	m.stem = cmp.Or(m.c.hint.Prefix, m.stem)
	// A tail that is short, or much like a word, gives way to a counter.
	if m.width == 0 && m.stem != "" && (len(m.tail) < 8 || !strings.ContainsAny(m.tail, digits)) {
		m.width = 4
	}
}

// sample returns an id to imitate: a seeded one, an example, or one made from the collection's name.
func (m *minter) sample(seeded *table) string {
	for r := range seeded.all() {
		isNumbered := strings.ContainsAny(r.id, digits) && !strings.HasPrefix(r.id, "filler")
		if isNumbered || naming.Prefix(r.id) != "" {
			return r.id
		}
	}
	param, created := m.c.schema().param, m.c.schema().createdID
	for _, s := range []*shape.Shape{m.field, param} {
		if s != nil && s.Example != nil && strings.ContainsAny(value.Text(s.Example), digits+"_") {
			return value.Text(s.Example)
		}
	}
	_, takesLetters := m.typed("a")
	if !takesLetters && !m.field.Is("string") || param.Is("integer") || created.Is("integer") {
		return "1"
	}
	noun := []rune(cmp.Or(m.c.noun, "id"))
	return string(noun[:min(3, len(noun))]) + "_1000"
}

// nth returns the nth id, from 1. Imitation yields to the description's patterns and bounds.
func (m *minter) nth(n int) any {
	if m.width > 0 {
		for _, counter := range []uint64{m.last + m.offset + uint64(n), m.last + uint64(n)} {
			text := strconv.FormatUint(counter, 10)
			if id, ok := m.typed(m.stem + strings.Repeat("0", max(0, m.width-len(text))) + text); ok {
				return id
			}
		}
	}
	random := shape.NewRandom(m.c.path, strconv.Itoa(n))
	if id, ok := m.typed(m.stem + random.Like(m.tail)); ok && m.tail != "" {
		return id
	}
	var first any
	for _, s := range []*shape.Shape{m.field, m.c.schema().param, m.c.schema().createdID} {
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

// typed returns a text as a record holds it, and whether the record, the path and a create's response allow it.
func (m *minter) typed(text any) (any, bool) {
	fits := func(s *shape.Shape) bool {
		_, ok := shape.Filler{}.Fit(s, "", text)
		return ok
	}
	own := m.c.schema()
	id, ok := shape.Filler{}.Fit(m.field, "", text)
	isRespelt := value.IsNumber(id) && value.Text(id) != text
	return id, ok && !isRespelt && (own.key != "" || fits(own.param)) && fits(own.createdID)
}

// mintKey returns the key of a record whose client chose none. It is the id, if the key's schemas allow that.
func mintKey(own *recordSchema, id string) any {
	field := cmp.Or(own.record.Field(own.key), own.param)
	key, fitsField := shape.Filler{}.Fit(field, own.key, id)
	_, fitsPath := shape.Filler{}.Fit(own.param, own.key, id)
	switch {
	case !fitsField:
		return field.Random(shape.NewRandom(id))
	case !fitsPath:
		return own.param.Random(shape.NewRandom(id))
	}
	return key
}
