package mocks

import (
	"fmt"
	"net/http"
	"strconv"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
	"example.com/baton/mocks/internal/shape"
)

// A store holds the records of one mock: those of its seed, and its own changes. The mock's lock guards it.
type store struct {
	seed   *Seed
	base   shape.Filler // all of its fillers but their salt
	tables map[*collection]*table
	madeUp map[string]bool // the ids that were filled into responses, and name no record
}

// maxMadeUpIDs bounds what a mock that serves for a long time remembers of its filler.
const maxMadeUpIDs = 100_000

func newStore(seed *Seed, plain bool) *store {
	s := &store{seed: seed, base: seed.filler, tables: map[*collection]*table{}, madeUp: map[string]bool{}}
	s.base.Made, s.base.Plain = s.noteMadeUp, plain
	return s
}

// filler returns what completes this mock's responses. The ids that it makes up depend on salt.
func (s *store) filler(salt string) shape.Filler { return s.base.Salted(salt) }

func (s *store) noteMadeUp(id string) {
	if len(s.madeUp) < maxMadeUpIDs {
		s.madeUp[id] = true
	}
}

// unknownID refuses a call whose argument field names no record of c. If the mock itself made that id up to
// complete a response, the fault is the mock's.
func (s *store) unknownID(c *collection, field, id string) *refusal {
	refused := &refusal{status: http.StatusNotFound, fault: trace.NotFound, field: field}
	if s.madeUp[id] && s.table(c.home()).rowOf(id) < 0 {
		refused.fault = trace.Unserved
		refused.message = fmt.Sprintf("No record in %s has the id %s, which the mock made up to complete a response.",
			c.path, value.Short(id))
		return refused
	}
	refused.message = fmt.Sprintf("No record in %s has the id %s. Check %s.", c.path, value.Short(id), field)
	return refused
}

// table returns the records that c keeps.
func (s *store) table(c *collection) *table {
	if t := s.tables[c]; t != nil {
		return t
	}
	t := &table{base: s.seed.tables[c], key: c.schema().key}
	if t.base != nil {
		t.minter = t.base.minter
	}
	s.tables[c] = t
	return t
}

// add stores a new record of c. If its path names it by a key that nobody has chosen, it is given one.
func (s *store) add(c *collection, r *record) {
	if own := c.schema(); own.key != "" && r.fields[own.key] == nil {
		r.fields[own.key] = mintKey(own, r.id)
	}
	s.table(c).add(r)
}

// mint returns an id for a new record of c, which no record and no seeded reference has.
func (s *store) mint(c *collection) any {
	t := s.table(c)
	if t.minter == nil {
		t.minter = newMinter(c, nil)
	}
	for try := 0; ; try++ {
		t.minted++
		id := t.minter.nth(t.minted)
		if text := value.Text(id); !s.seed.ids[text] && t.find(text, nil) == nil {
			return id
		}
		if try > len(s.seed.ids)+t.size() {
			// The description allows no more ids. It is better to break it than to repeat one.
			return value.Text(id) + strconv.Itoa(t.minted)
		}
	}
}

// allowsPrefix reports whether an id may stand in a path that is only a prefix, such as /tenants/{id}. It must be
// one that the seed has used there. If the seed has used none, any id will do.
func (s *store) allowsPrefix(c *collection, id string) bool {
	known := s.seed.parentIDs[c]
	return c.isPrefixOnly() && (known[id] || len(known)+s.table(c.home()).size() == 0)
}
