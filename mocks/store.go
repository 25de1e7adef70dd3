package mocks

import (
	"strconv"

	"example.com/baton/internal/value"
)

// A store holds the records of one mock: those of its seed, and its own changes. The mock's lock guards it.
type store struct {
	seed   *Seed
	tables map[*collection]*table
}

// table returns the records that c keeps.
func (s *store) table(c *collection) *table {
	if t := s.tables[c]; t != nil {
		return t
	}
	t := &table{base: s.seed.tables[c]}
	if t.base != nil {
		t.minter = t.base.minter
	}
	if s.tables == nil {
		s.tables = map[*collection]*table{}
	}
	s.tables[c] = t
	return t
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
