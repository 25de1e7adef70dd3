package mocks

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
	"example.com/baton/mocks/internal/shape"
)

// Names of parameters, squashed.
const (
	searchNames  = "q query search searchterm searchtext searchkey searchquery term keyword keywords text filter where"
	wrapperNames = "filter filters where query criteria"
	// displayWords start the names of parameters that change how records are shown, not which.
	displayWords = "expand include includes included with fields select embed format raw pretty locale lang language view audit api version"
)

// queryPlan is what the parameters of a read mean.
type queryPlan struct {
	declared map[string]*shape.Shape
	inPath   []string        // parameters of a search that stand in its path
	partial  map[string]bool // parameters that match any part of a text
	optional []string        // query parameters that are unused when empty (allowEmptyValue)
	implied  *condition      // the status in a path such as /invoices/overdue
	paging   paging
}

func (p *plan) planQuery() queryPlan {
	q := queryPlan{declared: map[string]*shape.Shape{}, partial: map[string]bool{}}
	if p.kind != lists && p.kind != finds {
		return q
	}
	spec, steps := p.op.Spec(), stepsOf(p.op.Path)
	searching := p.at.searches() && firstWord(p.at.word) == "search" || saysPartial(spec.Summary+" "+p.op.ID)
	add := func(name, description string, s *shape.Shape) {
		q.declared[name] = s
		q.partial[name] = saysPartial(description) || searching && among(lastWord(name), "name title subject description")
	}
	q.inPath = steps[len(steps)-1].params
	for _, ref := range spec.Parameters {
		if param := ref.Value; param.In == "query" || slices.Contains(q.inPath, param.Name) {
			add(param.Name, param.Description, p.api.shapes.Of(param.Schema))
			if param.AllowEmptyValue && param.In == "query" {
				q.optional = append(q.optional, param.Name)
			}
		}
	}
	for _, name := range p.body.Names() {
		add(name, p.body.Field(name).Description, p.body.Field(name))
	}
	if record := p.store.schema().record; p.at != p.store {
		for _, option := range record.Field(statusField(record)).Options() {
			if squash(value.Text(option)) == squash(p.at.word) {
				q.implied = &condition{field: []string{statusField(record)}, operator: "eq", want: option}
			}
		}
	}
	q.paging = planPaging(q.declared, p.store.schema().record)
	return q
}

func saysPartial(description string) bool {
	words := naming.Words(description)
	return !slices.ContainsFunc(words, func(w string) bool { return among(w, "exact exactly") }) &&
		slices.ContainsFunc(words, func(w string) bool {
			return among(w, "search contain contains containing partial substring fuzzy")
		})
}

// filters returns a test for each condition in the arguments, and warns of those it cannot apply.
func (x *exchange) filters(arguments map[string]any) (tests []func(*record) bool) {
	var conditions []condition
	if x.query.implied != nil {
		conditions = append(conditions, *x.query.implied)
	}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		if arguments[name] == "" && slices.Contains(x.query.optional, name) {
			continue
		}
		if _, declared := x.query.declared[name]; !declared {
			x.ignore(name, "the description does not declare it")
		} else if !x.query.paging.uses(name) {
			conditions = append(conditions, x.conditions(name, keysOf(name), arguments[name])...)
		}
	}
	for _, c := range conditions {
		tests = append(tests, func(r *record) bool { return x.passes(r, c) })
	}
	return tests
}

func (x *exchange) ignore(param, reason string) {
	if !among(firstWord(param), displayWords) {
		x.api.warn(fmt.Sprintf("%s ignored the parameter %s: %s", x.name, value.Short(param), reason))
		x.setHeader("Baton-Ignored", strings.TrimPrefix(x.header.Get("Baton-Ignored")+", "+url.QueryEscape(param), ", "))
	}
}

// keysOf splits filter[created][gte] or address.city into its keys.
func keysOf(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("[].", r) })
}

// conditions reads one argument, which stands under keys within the parameter param.
func (x *exchange) conditions(param string, keys []string, v any) (conditions []condition) {
	if object, ok := v.(map[string]any); ok {
		for _, key := range slices.Sorted(maps.Keys(object)) {
			conditions = append(conditions, x.conditions(param, slices.Concat(keys, keysOf(key)), object[key])...)
		}
		return conditions
	}
	if v == nil || len(keys) == 0 {
		return nil
	}
	c, ok := x.resolve(param, keys, x.sampleFields)
	switch text, isText := v.(string); {
	case ok && c.field == nil && isText:
		return x.search(param, text)
	case ok:
		c.want = v
		return []condition{c}
	case x.api.isID(keys[len(keys)-1]):
		// No record holds such an id. To return them all would vouch for an id that may be invented.
		x.api.warn(fmt.Sprintf("%s found nothing for %s: no record has such a field", x.name, value.Short(param)))
		return []condition{{field: keys, operator: "eq", want: v}}
	}
	x.ignore(param, "it names no field of "+x.store.path+"; map it under filters")
	return nil
}

// sampleFields returns the fields that records hold, declared or not.
func (x *exchange) sampleFields() []string {
	names := map[string]bool{}
	for r := range x.m.table(x.store).all() {
		for _, fields := range []map[string]any{r.fields, r.sent} {
			for name := range fields {
				names[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// resolve finds the field and the operator that a parameter stands for. A search of all fields has no field.
func (p *plan) resolve(param string, keys []string, undeclared func() []string) (condition, bool) {
	if hint := cmp.Or(p.at.hint.Filters[param], p.store.hint.Filters[param]); hint != "" {
		field, operator, _ := strings.Cut(hint, " ")
		return condition{field: strings.Split(field, "."), operator: cmp.Or(operator, "eq")}, true
	}
	if len(keys) > 1 && among(squash(keys[0]), wrapperNames) {
		keys = keys[1:]
	}
	record := p.store.schema().record
	for _, names := range []func() []string{record.Names, undeclared} {
		for _, reading := range readingsOf(keys) {
			if reading.field = p.fieldFor(reading.field, names()); reading.field != nil {
				if reading.operator == "eq" && p.query.partial[param] && !p.api.isID(param) && len(record.Field(reading.field[0]).Options()) == 0 {
					reading.operator = "contains"
				}
				return reading, true
			}
		}
		if len(keys) == 1 && among(squash(keys[0]), searchNames) {
			return condition{operator: "contains"}, true
		}
	}
	return condition{}, false
}

// readingsOf lists the ways to read a parameter as a field and an operator: created[gte], created_after,
// min_total. The plain reading comes first, so a field named valid_from is found as it is.
func readingsOf(keys []string) []condition {
	last := len(keys) - 1
	if operator := operatorOf(squash(keys[last])); operator != "" && last > 0 {
		return []condition{{field: keys[:last], operator: operator}}
	}
	readings := []condition{{field: keys, operator: "eq"}}
	words := naming.Words(keys[last])
	add := func(operator string, rest []string) {
		if operator = operatorOf(operator); operator != "" {
			readings = append(readings, condition{field: append(slices.Clone(keys[:last]), strings.Join(rest, "_")), operator: operator})
		}
	}
	if n := len(words); n > 2 {
		add(words[n-2]+words[n-1], words[:n-2])
	}
	if n := len(words); n > 1 {
		add(words[n-1], words[:n-1])
		add(words[0], words[1:])
	} else if n == 1 && among(words[0], "since until from to") {
		add(words[0], []string{"created"})
	}
	return readings
}

// fieldFor returns the place in a record that keys name, given the record's own fields; or nil.
func (p *plan) fieldFor(keys, names []string) []string {
	own, key := p.store.schema(), squash(keys[0])
	one := strings.TrimSuffix(key, "s")
	wanted := []string{keys[0], one, key + "s", key + "id", one + "id", key + "at", key + "on", key + "date", key + "cents"}
	if one == p.store.noun+"id" || one == "id" {
		wanted = append(wanted, own.id)
	}
	wanted = append(wanted, strings.TrimSuffix(one, "id"), strings.TrimPrefix(key, p.store.noun), strings.TrimSuffix(key, "es"))
	if name := spelt(names, wanted...); name != "" {
		return append([]string{name}, keys[1:]...)
	}
	for _, outer := range own.record.Names() { // attributes.name, or the city of address_city
		inner := own.record.Field(outer).Names()
		rest, prefixed := strings.CutPrefix(key, squash(outer))
		if name := spelt(inner, rest); name != "" && (prefixed || among(outer, "attributes properties fields")) {
			return append([]string{outer, name}, keys[1:]...)
		}
	}
	return nil
}

// valueAt returns a record's field as a response would show it, or the whole record for no field.
func (x *exchange) valueAt(r *record, field []string) any {
	if field == nil {
		return r.fields
	}
	v, ok := r.fields[field[0]]
	if !ok {
		v, ok = r.sent[field[0]]
	}
	if own := x.store.schema().record; !ok && own.Field(field[0]) != nil {
		shown, _ := x.m.seed.show(x.store, r, own).(map[string]any)
		v = shown[field[0]]
	}
	for _, key := range field[1:] {
		object, _ := v.(map[string]any)
		v = object[key]
	}
	return v
}
