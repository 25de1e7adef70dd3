package mocks

import (
	"slices"
	"strings"

	"example.com/baton/internal/value"
	"example.com/baton/mocks/internal/shape"
)

// link is how records name one that they are nested under.
type link struct {
	to     *collection
	fields []string // the spellings of the field that holds its id
}

// linkFrom returns the link from the records of store to the parent of c.
func (c *collection) linkFrom(store *collection) link {
	parent, param := c.parent, c.parentParam
	home, own := parent.home(), store.schema()
	l := link{to: home}
	wanted := []string{
		c.hint.Parent, parent.noun + "_id", parent.noun + "Id", param, parent.noun,
		parent.noun + "_" + home.schema().id, parent.noun + "_ids",
	}
	if store == home {
		wanted = []string{c.hint.Parent, "parent_id", "parent_" + parent.noun + "_id", "parent"}
	}
	for _, name := range wanted {
		if declared := spelt(own.record.Names(), name); declared != "" {
			name = declared
		}
		if name != "" && (name != own.id || squash(name) != "id") && !slices.Contains(l.fields, name) {
			l.fields = append(l.fields, name)
		}
	}
	return l
}

// ids returns the ids that r gives for its parent.
func (l link) ids(r *record) []string {
	for _, name := range l.fields {
		if ids := idsIn(r.fields[name]); ids != nil {
			return ids
		}
	}
	if r.owner == l.to {
		return []string{r.ownerID}
	}
	for _, name := range l.fields {
		if ids := idsIn(r.sent[name]); ids != nil {
			return ids
		}
	}
	return nil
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

// set writes the parent's id into the field that the record declares for it, if there is one.
func (l link) set(fields map[string]any, of *shape.Shape, id string) {
	for _, name := range l.fields {
		field := of.Field(name)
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
