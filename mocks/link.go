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
		mayLink := name == c.hint.Parent || !namesRecordItself(name, c, own)
		if name != "" && mayLink && !slices.Contains(l.fields, name) {
			l.fields = append(l.fields, name)
		}
	}
	return l
}

// namesRecordItself reports whether a field is about a record of c, although its parent's parameter has the same
// name. Under /projects/{name}/labels, the field name is the label's.
func namesRecordItself(field string, c *collection, own *recordSchema) bool {
	if naming.Pick([]string{field}, naming.RecordFields.ChosenKey...) != "" && naming.Squash(field) != c.parent.noun {
		return true
	}
	// A record that is the only one of its parent, as its settings are, may well have the parent's id as its own.
	return field == own.id && (naming.Squash(field) == "id" || c.param != "") || field == own.key
}

// parentIDs returns the ids that r gives for its parent.
func (l link) parentIDs(r *record) []string {
	ids := l.read(r.fields)
	if r.parent == l.to && (ids == nil || r.unlinked) {
		return append(ids, r.parentID)
	}
	if ids != nil {
		return ids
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

// set writes the parent's id into the field that the record's shape declares for it, and reports whether it could.
func (l link) set(fields map[string]any, record *shape.Shape, id string) bool {
	for _, name := range l.fields {
		field := record.Field(name)
		if field == nil || field.Is("array") {
			continue
		}
		switch v, fits := (shape.Filler{Trust: true}).Fit(field, name, id); {
		case fits:
			fields[name] = v
		case field.Field("id") != nil:
			fields[name] = map[string]any{"id": id}
		default:
			return false
		}
		return true
	}
	return false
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
