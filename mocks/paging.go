package mocks

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
	"example.com/baton/mocks/internal/shape"
)

// paging names the parameters that choose and order a page. Each is nil if the operation lacks it.
type paging struct {
	limit, offset, page, cursor, after, before, sort, direction *pageParam
}

// A pageParam is a parameter, or a field of one that is an object, as size is of page[size].
type pageParam struct {
	name, field string
	shape       *shape.Shape
}

func planPaging(declared map[string]*shape.Shape, record *shape.Shape) paging {
	names := &naming.PageParams
	var candidates []*pageParam
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		s := declared[name]
		if names.Group[name] {
			for _, field := range s.Names() {
				candidates = append(candidates, &pageParam{name, field, s.Field(field)})
			}
		}
		// A parameter that is named after a field, such as a shirt's size, is a filter.
		if len(s.Names()) == 0 && (record.Field(name) == nil || names.NeverFilter[name]) {
			candidates = append(candidates, &pageParam{name, "", s})
		}
	}
	find := func(usual naming.Set) *pageParam {
		for _, p := range candidates {
			isDate := p.shape != nil && strings.HasPrefix(p.shape.Format, "date")
			if usual.HasName(p.name+p.field) && !isDate {
				return p
			}
		}
		return nil
	}
	return paging{
		limit: find(names.Limit), offset: find(names.Offset), page: find(names.Page),
		cursor: find(names.Cursor), after: find(names.After), before: find(names.Before),
		sort: find(names.Sort), direction: find(names.Direction),
	}
}

// uses reports whether a parameter pages or sorts, and so is no filter.
func (p paging) uses(name string) bool {
	all := []*pageParam{p.limit, p.offset, p.page, p.cursor, p.after, p.before, p.sort, p.direction}
	return slices.ContainsFunc(all, func(p *pageParam) bool { return p != nil && p.name == name })
}

// firstPage is 0 where the description says that pages count from there, else 1.
func (p paging) firstPage() int {
	if p.page.defaultText() == "0" {
		return 0
	}
	return 1
}

// text returns the parameter's argument, or "". It may be called on nil, as may the other methods.
func (p *pageParam) text(arguments map[string]any) string {
	if p == nil {
		return ""
	}
	v := arguments[p.name]
	if object, ok := v.(map[string]any); ok {
		v = object[p.field]
	}
	return commaSeparated(v)
}

// commaSeparated returns a value as text, with commas between the items of a list. It returns "" for nil.
func commaSeparated(v any) string {
	if v == nil {
		return ""
	}
	list, isList := v.([]any)
	if !isList {
		return value.Text(v)
	}
	items := make([]string, len(list))
	for i, item := range list {
		items[i] = value.Text(item)
	}
	return strings.Join(items, ",")
}

// defaultText returns the parameter's declared default, or "".
func (p *pageParam) defaultText() string {
	if p == nil || p.shape == nil {
		return ""
	}
	return commaSeparated(p.shape.Default)
}

func (p *pageParam) valueOrDefault(arguments map[string]any) string {
	return cmp.Or(p.text(arguments), p.defaultText())
}

// count returns the parameter's argument, else its default, else 0.
func (p *pageParam) count(arguments map[string]any) int {
	n, _ := strconv.ParseInt(p.valueOrDefault(arguments), 10, 32)
	return int(max(n, 0))
}
