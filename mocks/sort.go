package mocks

import (
	"cmp"
	"slices"
	"strings"

	"example.com/baton/internal/naming"
)

// A sortKey is one field that a list is ordered by.
type sortKey struct {
	field      []string // nil for the order in which the records were made
	descending bool
}

// sortRecords puts records in the order that the arguments ask for, or else in the declared default order.
func sortRecords(records []*record, q query) {
	keys := sortKeysOf(q)
	if keys == nil {
		return
	}
	slices.SortStableFunc(records, func(a, b *record) int {
		for _, key := range keys {
			order := cmp.Compare(a.row, b.row)
			if key.field != nil {
				order = compare(q.valueAt(a, key.field), q.valueAt(b, key.field))
			}
			if key.descending {
				order = -order
			}
			if order != 0 {
				return order
			}
		}
		return 0
	})
}

// sortKeysOf reads values such as -created, created:desc, created[DESC], "status,name asc" and newest. The direction
// may stand in a parameter of its own, and the field may be left out, which means the time of creation.
func sortKeysOf(q query) (keys []sortKey) {
	params := q.x.plan.query.paging
	by, direction := params.sort, params.direction
	if by == nil {
		// A parameter such as order names the field too, where no other does.
		by, direction = direction, nil
	}
	terms := by.valueOrDefault(q.arguments)
	defaultDirection := direction.valueOrDefault(q.arguments)
	if terms == "" && defaultDirection == "" {
		return nil
	}
	_, descendsByDefault, _ := naming.SortTerm(defaultDirection)
	for term := range strings.SplitSeq(terms, ",") {
		name, descending, hasDirection := naming.SortTerm(term)
		if !hasDirection {
			descending = descendsByDefault
		}
		if name == "" && len(keys) > 0 {
			keys[len(keys)-1].descending = descending // As in created,desc.
			continue
		}
		field, ok := sortField(q, name)
		if ok {
			keys = append(keys, sortKey{field, descending})
		} else if by.text(q.arguments) != "" {
			q.ignore(by.name, "it names no field of "+q.x.plan.target.path)
		}
	}
	// Records that tie, as those do whose time of creation is filler, follow the order of their making.
	if len(keys) > 0 && naming.RecordFields.CreatedTime.HasName(lastField(keys[0].field)) {
		keys = append(keys, sortKey{descending: keys[0].descending})
	}
	return keys
}

// sortField returns the field that a term names. With no name it is the time of creation, or nil if records have none.
func sortField(q query, name string) (field []string, ok bool) {
	names := q.x.plan.target.schema().record.Names()
	if name != "" {
		field = q.fields.field([]string{name}, names)
		if field != nil || !naming.RecordFields.CreatedTime.HasName(name) {
			return field, field != nil
		}
	}
	if i := slices.IndexFunc(names, naming.RecordFields.CreatedTime.HasName); i >= 0 {
		return []string{names[i]}, true
	}
	return nil, true
}
