package mocks

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A query is the arguments of one list or search, read as conditions on records.
type query struct {
	x         *exchange
	store     *store
	fields    fieldResolver
	arguments map[string]any // the URL's query, the body, and a search's path parameters
}

func newQuery(x *exchange, s *store) query {
	p := x.plan
	q := query{x: x, store: s, fields: fieldResolver{p, s.table(p.target)}, arguments: x.call.Query}
	if body := value.AsObject(x.call.Body); body != nil || len(p.query.inPath) > 0 {
		q.arguments = mergePatch(x.call.Query, body)
		for _, name := range p.query.inPath {
			q.arguments[name] = x.call.Path[name]
		}
	}
	return q
}

// conditions returns what a record must meet, and warns of each argument that cannot be applied.
func (q query) conditions() (conditions []condition) {
	planned := &q.x.plan.query
	if planned.implied != nil {
		conditions = append(conditions, *planned.implied)
	}
	for _, name := range slices.Sorted(maps.Keys(q.arguments)) {
		_, declared := planned.declared[name]
		unused := q.arguments[name] == "" && slices.Contains(planned.allowEmpty, name)
		switch {
		case !declared:
			q.ignore(name, "the description does not declare it")
		case !unused && !planned.paging.uses(name):
			conditions = append(conditions, q.conditionsOf(name, keysOf(name), q.arguments[name])...)
		}
	}
	return conditions
}

// conditionsOf reads one argument, which stands under keys within the parameter param.
func (q query) conditionsOf(param string, keys []string, v any) (conditions []condition) {
	if object, ok := v.(map[string]any); ok {
		for _, key := range slices.Sorted(maps.Keys(object)) {
			conditions = append(conditions, q.conditionsOf(param, slices.Concat(keys, keysOf(key)), object[key])...)
		}
		return conditions
	}
	if v == nil || len(keys) == 0 {
		return nil
	}
	p := q.x.plan
	c, ok := q.fields.condition(param, keys)
	switch text, isText := v.(string); {
	case ok && c.field == nil && isText:
		return q.search(param, text)
	case ok:
		c.want = v
		return []condition{c}
	case p.api.isID(keys[len(keys)-1]):
		// No record holds such an id. To return them all would vouch for an id that may be invented.
		p.api.warnings.add("%s found nothing for %s: no record has such a field", p.name, value.Short(param))
		return []condition{{field: keys, operator: "eq", want: v}}
	}
	q.ignore(param, "it names no field of "+p.target.path+"; map it under filters")
	return nil
}

// clausePattern matches `field:"text"`, `-total>5` and `name eq 'text'`, with an "or" in front if there is one.
var clausePattern = value.Pattern(`(?i)(\bor\s+)?(-?)([\w.]+(?:\[[^]]*\])?)` +
	`(?:\s*(>=|<=|!=|<>|==|[:~=<>])\s*|\s+(eq|ne|gt|ge|lt|le|like)\s+)` +
	`("[^"]*"|'[^']*'|[^\s()]+)`)

// search reads a text query. A clause that names a field tests that field, and each other word must stand somewhere.
func (q query) search(param, text string) []condition {
	p, alternatives := q.x.plan, [][]condition{nil}
	rest := clausePattern().ReplaceAllStringFunc(text, func(clause string) string {
		parts := clausePattern().FindStringSubmatch(clause)
		or, negated, name, operator, want := parts[1], parts[2], parts[3], parts[4]+parts[5], parts[6]
		keys := keysOf(strings.NewReplacer(`"`, "", `'`, "").Replace(name))
		var field []string
		if len(keys) > 0 {
			field = q.fields.field(keys, append(q.fields.storedFields(), p.target.schema().record.Names()...))
		}
		if field == nil {
			p.api.warnings.add("%s searched for %s as text: %s names no such field", p.name, value.Short(clause), param)
			return clause
		}
		operator = naming.FilterOperator(strings.ToLower(operator))
		if negated != "" {
			operator = "ne"
		}
		if or != "" {
			alternatives = append(alternatives, nil)
		}
		last := &alternatives[len(alternatives)-1]
		*last = append(*last, condition{field: field, operator: operator, want: strings.Trim(want, `"'`)})
		return ""
	})
	conditions := []condition{{anyOf: alternatives}}
	for word := range strings.FieldsSeq(rest) {
		word = strings.Trim(word, `"'()`)
		if !strings.EqualFold(word, "and") {
			conditions = append(conditions, condition{operator: "contains", want: []any{word}})
		}
	}
	return conditions
}

// ignore says, in a warning and in a header of the response, that a parameter had no effect.
func (q query) ignore(param, reason string) {
	if isDisplayParam(param) {
		return
	}
	p := q.x.plan
	p.api.warnings.add("%s ignored the parameter %s: %s", p.name, value.Short(param), reason)
	const header = "Baton-Ignored"
	q.x.setHeader(header, strings.TrimPrefix(q.x.header.Get(header)+", "+url.QueryEscape(param), ", "))
}

func (q query) meetsAll(r *record, conditions []condition) bool {
	for _, c := range conditions {
		if !q.meets(r, c) {
			return false
		}
	}
	return true
}

func (q query) meets(r *record, c condition) bool {
	if c.anyOf != nil {
		return slices.ContainsFunc(c.anyOf, func(all []condition) bool { return q.meetsAll(r, all) })
	}
	return c.holds(q.valueAt(r, c.field))
}

// valueAt returns a record's field as a response would show it, or the whole record for no field.
func (q query) valueAt(r *record, field []string) any {
	if field == nil {
		return r.fields
	}
	v, ok := r.fields[field[0]]
	if !ok {
		v, ok = r.sent[field[0]]
	}
	if target := q.x.plan.target; !ok && target.schema().record.Field(field[0]) != nil {
		v = value.AsObject(q.store.view(target, r, target.schema().record))[field[0]]
	}
	return fieldAt(v, field[1:])
}
