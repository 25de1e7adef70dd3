package mocks

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/mocks/internal/shape"
)

// A queryPlan is what the parameters of a list or a search mean. The fields of a search's body count as parameters.
type queryPlan struct {
	declared   map[string]*shape.Shape
	inPath     []string        // the parameters of a search that stand in its path
	partial    map[string]bool // the parameters that match any part of a text
	allowEmpty []string        // the parameters that are unused when they are empty
	implied    *condition      // the status in a path such as /invoices/overdue
	paging     paging
}

func planQuery(p *plan) queryPlan {
	q := queryPlan{declared: map[string]*shape.Shape{}, partial: map[string]bool{}, inPath: lastStep(p.op.Path).params}
	spec, record := p.op.Spec(), p.target.schema().record
	isTextSearch := p.endpoint.isSearch() && naming.FirstWord(p.endpoint.word) == "search" ||
		naming.SaysPartialMatch(spec.Summary+" "+p.op.ID)
	declare := func(name, description string, s *shape.Shape) {
		q.declared[name] = s
		isText := naming.RecordFields.Text[naming.LastWord(name)]
		q.partial[name] = naming.SaysPartialMatch(description) || isTextSearch && isText
	}
	for _, ref := range spec.Parameters {
		param := ref.Value
		if param.In == "query" || slices.Contains(q.inPath, param.Name) {
			declare(param.Name, param.Description, p.api.contents.shapes.Of(param.Schema))
		}
		if param.In == "query" && param.AllowEmptyValue {
			q.allowEmpty = append(q.allowEmpty, param.Name)
		}
	}
	for _, name := range p.body.Names() {
		declare(name, p.body.Field(name).Description, p.body.Field(name))
	}
	status := statusField(record)
	state := optionNamed(record.Field(status), naming.Squash(p.endpoint.word))
	if state != nil && p.endpoint != p.target {
		q.implied = &condition{field: []string{status}, operator: "eq", want: state}
	}
	q.paging = planPaging(q.declared, record)
	return q
}

// isDisplayParam reports whether a parameter changes how records are shown, and not which.
func isDisplayParam(name string) bool { return naming.FilterParams.Display[naming.FirstWord(name)] }

// keysOf splits filter[created][gte] or address.city into its keys.
func keysOf(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("[].", r) })
}

// A fieldResolver finds the field of a record that a parameter's name stands for.
type fieldResolver struct {
	plan *plan
	// records are searched for fields that the description does not declare. They may be nil.
	records *table
}

// condition returns the field and the operator for an argument that stands under keys within the parameter param.
// A search of all fields has no field.
func (f fieldResolver) condition(param string, keys []string) (condition, bool) {
	p := f.plan
	if hint := cmp.Or(p.endpoint.hint.Filters[param], p.target.hint.Filters[param]); hint != "" {
		field, operator, _ := strings.Cut(hint, " ")
		return condition{field: strings.Split(field, "."), operator: cmp.Or(operator, "eq")}, true
	}
	if len(keys) > 1 && naming.FilterParams.Wrapper.HasName(keys[0]) {
		keys = keys[1:]
	}
	if c, ok := f.conditionAmong(p.target.schema().record.Names(), param, keys); ok {
		return c, true
	}
	if len(keys) == 1 && naming.FilterParams.Search.HasName(keys[0]) {
		return condition{operator: "contains"}, true
	}
	return f.conditionAmong(f.storedFields(), param, keys)
}

// conditionAmong returns the first reading of keys that names one of the given fields.
func (f fieldResolver) conditionAmong(names []string, param string, keys []string) (condition, bool) {
	p := f.plan
	for _, reading := range readingsOf(keys) {
		reading.field = f.field(reading.field, names)
		if reading.field == nil {
			continue
		}
		isEnum := len(p.target.schema().record.Field(reading.field[0]).Options()) > 0
		if reading.operator == "eq" && p.query.partial[param] && !p.api.isID(param) && !isEnum {
			reading.operator = "contains"
		}
		return reading, true
	}
	return condition{}, false
}

// storedFields returns the names of the fields that records hold, declared or not.
func (f fieldResolver) storedFields() []string {
	names := map[string]bool{}
	for r := range f.records.all() {
		for _, fields := range []map[string]any{r.fields, r.sent} {
			for name := range fields {
				names[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// field returns the place in a record that keys name, given the names of the record's fields. It may be nil.
func (f fieldResolver) field(keys, names []string) []string {
	target := f.plan.target
	if name := naming.Pick(names, fieldSpellings(target, keys[0])...); name != "" {
		return append([]string{name}, keys[1:]...)
	}
	// The field may lie one level down, as attributes.name does, or the city of address_city.
	record := target.schema().record
	for _, outer := range record.Names() {
		rest, hasPrefix := strings.CutPrefix(naming.Squash(keys[0]), naming.Squash(outer))
		name := naming.Pick(record.Field(outer).Names(), rest)
		if name != "" && (hasPrefix || naming.RecordFields.Attributes[outer]) {
			return append([]string{outer, name}, keys[1:]...)
		}
	}
	return nil
}

// fieldSpellings lists the names of the fields of c that a parameter may mean, likeliest first.
func fieldSpellings(c *collection, param string) []string {
	key := naming.Squash(param)
	singular := strings.TrimSuffix(key, "s")
	names := []string{param, singular, key + "s", key + "id", singular + "id"}
	for _, ending := range naming.RecordFields.OmittedEnding {
		names = append(names, key+ending)
	}
	if singular == c.noun+"id" || singular == "id" {
		names = append(names, c.schema().id)
	}
	return append(names,
		strings.TrimSuffix(singular, "id"), strings.TrimPrefix(key, c.noun), strings.TrimSuffix(key, "es"))
}

// readingsOf lists the ways to read a parameter as a field and an operator: created[gte], created_after,
// min_total. The plain reading comes first, so a field named valid_from is found as it is.
func readingsOf(keys []string) []condition {
	outer, last := keys[:len(keys)-1], keys[len(keys)-1]
	if operator := naming.FilterOperator(naming.Squash(last)); operator != "" && len(outer) > 0 {
		return []condition{{field: outer, operator: operator}}
	}
	readings := []condition{{field: keys, operator: "eq"}}
	add := func(operatorWord string, fieldWords ...string) {
		if operator := naming.FilterOperator(operatorWord); operator != "" {
			field := append(slices.Clone(outer), strings.Join(fieldWords, "_"))
			readings = append(readings, condition{field: field, operator: operator})
		}
	}
	words := naming.Words(last)
	n := len(words)
	if n > 2 {
		add(words[n-2]+words[n-1], words[:n-2]...)
	}
	if n > 1 {
		add(words[n-1], words[:n-1]...)
		add(words[0], words[1:]...)
	}
	if n == 1 && naming.FilterParams.CreatedTime[words[0]] {
		add(words[0], "created")
	}
	return readings
}
