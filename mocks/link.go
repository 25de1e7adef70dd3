package mocks

import (
	"cmp"
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
	"example.com/baton/mocks/internal/shape"
)

// A link is how records name the one that they are nested under.
type link struct {
	to     *collection
	fields []string // the spellings of the field that holds the parent's id, likeliest first
}

// inferLink returns the link from the records that home keeps to the parent of c.
func inferLink(c, home *collection) link {
	l := link{to: c.parent.home()}
	noun, own := c.parent.noun, home.schema()
	wanted := []string{
		c.hint.Parent, noun + "_id", noun + "Id", c.parentParam, noun, noun + "_" + l.to.schema().id, noun + "_ids",
	}
	if home == l.to {
		wanted = []string{c.hint.Parent, "parent_id", "parent_" + noun + "_id", "parent"}
	}
	for _, name := range wanted {
		name = cmp.Or(naming.Pick(own.record.Names(), name), name)
		isOwnID := name == own.id && naming.Squash(name) == "id"
		if name != "" && !isOwnID && !slices.Contains(l.fields, name) {
			l.fields = append(l.fields, name)
		}
	}
	return l
}

// parentIDs returns the ids that r gives for its parent.
func (l link) parentIDs(r *record) []string {
	if ids := l.read(r.fields); ids != nil {
		return ids
	}
	if r.parent == l.to {
		return []string{r.parentID}
	}
	return l.read(r.sent)
}

func (l link) read(fields map[string]any) []string {
	for _, name := range l.fields {
		if ids := idsIn(fields[name]); ids != nil {
			return ids
		}
	}
	return nil
}

// set writes the parent's id into the field that the record's shape declares for it, if there is one.
func (l link) set(fields map[string]any, record *shape.Shape, id string) {
	for _, name := range l.fields {
		field := record.Field(name)
		if field == nil || field.Is("array") {
			continue
		}
		if v, ok := (shape.Filler{Trust: true}).Fit(field, name, id); ok {
			fields[name] = v
		} else if field.Field("id") != nil {
			fields[name] = map[string]any{"id": id}
		}
		return
	}
}

// idsIn reads an id, an object that has one, or a list of either.
func idsIn(v any) (ids []string) {
	switch v := v.(type) {
	case nil, bool:
		return nil
	case []any:
		for _, item := range v {
			ids = append(ids, idsIn(item)...)
		}
		return ids
	case map[string]any:
		for name, id := range v {
			if strings.EqualFold(name, "id") {
				return idsIn(id)
			}
		}
		return nil
	}
	return []string{value.Text(v)}
}
