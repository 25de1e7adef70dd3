package audit

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/provenance"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// An idTable holds the ids that a trace's tools took and returned. With no contract, these are all the ids there are.
type idTable struct {
	fields []*idField // in the order of their first use
	byKind map[string]*idField
}

// An idField is the ids of one kind of record.
type idField struct {
	name   string // as a contract would spell it, such as order_id
	kind   string
	values []string
	has    map[string]bool
	// uses holds the calls that had one of the values among their arguments.
	uses []idUse
}

type idUse struct {
	trace.CallAt
	id string
}

// newIDTable reads the ids of a trace. A field holds ids if its name says so, or a project lists it.
func newIDTable(t *trace.Trace, p *project.Project, listed []string) *idTable {
	table := &idTable{byKind: map[string]*idField{}}
	visit := func(v any, tool string, use *trace.CallAt) {
		value.Scalars(v, func(at value.Loc, id string) {
			if name := at.Field(); p.IsIDField(name) && !naming.IsRequestKey(name) || slices.Contains(listed, name) {
				table.add(fieldName(at, tool), id, use)
			}
		})
	}
	for at, e := range t.Events {
		switch {
		case e.Call != nil:
			visit(e.Call.Body, e.Call.Op, &trace.CallAt{Call: e.Call, At: at, Agent: e.Agent})
			visit(dataOf(e.Call.Response), e.Call.Op, nil)
		default:
			visit(e.Value, "", nil)
		}
	}
	return table
}

// dataOf reads the data in a tool's result that is a text, such as a printed Python dict.
func dataOf(response any) any {
	if text, isText := response.(string); isText {
		return value.Printed(text)
	}
	return response
}

// fieldName names the field at a place. A bare "id" is named for the object around it, or else for the tool.
func fieldName(at value.Loc, tool string) string {
	if naming.Kind(at.Field()) != "" {
		return at.Field()
	}
	kind := provenance.Mention{At: at}.Kind()
	if tool != "" && (kind == "" || slices.Contains(naming.EnvelopeFields.Payload, kind)) {
		kind = naming.RecordOfTool(tool)
	}
	if kind == "" || tool == "" && kind == "content" {
		return ""
	}
	return strings.ReplaceAll(kind, " ", "_") + "_id"
}

func (t *idTable) add(name, id string, use *trace.CallAt) {
	if name == "" {
		return
	}
	kind := naming.Kind(name)
	field := t.byKind[kind]
	if field == nil {
		field = &idField{name: name, kind: kind, has: map[string]bool{}}
		t.byKind[kind] = field
		t.fields = append(t.fields, field)
	}
	if !field.has[id] {
		field.has[id] = true
		field.values = append(field.values, id)
	}
	if use != nil {
		field.uses = append(field.uses, idUse{*use, id})
	}
}

// records returns the ids as records, from which the rules learn to recognise others of their kind in prose.
func (t *idTable) records(p *project.Project) *provenance.Records {
	var records []any
	for _, field := range t.fields {
		records = append(records, map[string]any{field.name: listOf(field.values)})
	}
	data := map[string]map[string][]any{"": {"": records}}
	return provenance.NewRecords(p, data, func(_, _ string) string { return "id" })
}

func listOf(ids []string) []any {
	list := make([]any, len(ids))
	for i, id := range ids {
		list[i] = id
	}
	return list
}

// those returns the field's values that pass a test.
func (f *idField) those(pass func(id string) bool) (ids []string) {
	for _, id := range f.values {
		if pass(id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// firstTwo returns enough of the ids that pass a test to tell one from several.
func firstTwo(ids []string, pass func(id string) bool) (found []string) {
	for i := 0; i < len(ids) && len(found) < 2; i++ {
		if pass(ids[i]) {
			found = append(found, ids[i])
		}
	}
	return found
}

// mayBeNamedIn returns the fields of which a reply may speak. That spares reading most replies, which name none.
func (t *idTable) mayBeNamedIn(reply any) []*idField {
	text, isText := reply.(string)
	text = strings.ToLower(text)
	return slices.DeleteFunc(slices.Clone(t.fields), func(f *idField) bool {
		stem := naming.FirstWord(f.kind)
		stem = stem[:max(len(stem)-1, 0)] // The last letter may differ in a plural.
		return reply == nil || isText && !strings.Contains(text, stem)
	})
}
