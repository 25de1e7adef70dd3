package mocks

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
	"example.com/baton/mocks/internal/shape"
)

// paging names the parameters that choose and order a page. Each is nil if the operation lacks it.
type paging struct {
	limit, offset, page, cursor, after, before, sort, direction *param
}

// param is a parameter, or a field of one that is an object, as size is of page[size].
type param struct {
	name, field string
	shape       *shape.Shape
}

func planPaging(declared map[string]*shape.Shape, record *shape.Shape) paging {
	var params []*param
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		s := declared[name]
		if among(name, "page sort") {
			for _, field := range s.Names() {
				params = append(params, &param{name, field, s.Field(field)})
			}
		}
		// A parameter that is named after a field, such as a credit limit, may be a filter.
		if len(s.Names()) == 0 && (record.Field(name) == nil || among(name, "limit offset page cursor")) {
			params = append(params, &param{name, "", s})
		}
	}
	find := func(names string) *param {
		for _, p := range params {
			if among(squash(p.name+p.field), names) && (p.shape == nil || !strings.HasPrefix(p.shape.Format, "date")) {
				return p
			}
		}
		return nil
	}
	return paging{
		limit:     find("limit pagelimit perpage pagesize size count maxresults maxitems top take first"),
		offset:    find("offset pageoffset skip start startat startindex"),
		page:      find("page pagenumber pagenum pageno pageindex"),
		cursor:    find("cursor pagecursor startcursor nextcursor pagetoken nextpagetoken nexttoken continuationtoken marker"),
		after:     find("after pageafter startingafter startafter afterid sinceid"),
		before:    find("before pagebefore endingbefore beforeid"),
		sort:      find("sort sortby orderby ordering sortfield"),
		direction: find("order direction sortorder sortdirection sortdir"),
	}
}

func (p paging) uses(name string) bool {
	return slices.ContainsFunc([]*param{p.limit, p.offset, p.page, p.cursor, p.after, p.before, p.sort, p.direction},
		func(p *param) bool { return p != nil && p.name == name })
}

// text returns the parameter's argument, or "".
func (p *param) text(arguments map[string]any) string {
	if p == nil {
		return ""
	}
	v := arguments[p.name]
	if object, ok := v.(map[string]any); ok {
		v = object[p.field]
	}
	if list, ok := v.([]any); ok && len(list) > 0 {
		v = list[0]
	}
	if v == nil {
		return ""
	}
	return value.Text(v)
}

// count returns the parameter's argument, else its default, else 0.
func (p *param) count(arguments map[string]any) int {
	text := p.text(arguments)
	if text == "" && p != nil && p.shape != nil {
		text = value.Text(p.shape.Default)
	}
	n, _ := strconv.ParseInt(text, 10, 32)
	return int(max(n, 0))
}

// sort orders records by an argument such as -created, created:desc or created[DESC].
func (x *exchange) sort(records []*record, arguments map[string]any) {
	by, direction := x.query.paging.sort.text(arguments), x.query.paging.direction.text(arguments)
	if by == "" {
		return
	}
	by, _, _ = strings.Cut(by, ",")
	descending := strings.HasPrefix(by, "-") || among(lastWord(by+" "+direction), "desc descending")
	words := slices.DeleteFunc(naming.Words(by), func(w string) bool { return among(w, "asc desc") })
	field := x.fieldFor([]string{strings.Join(words, "_")}, x.store.schema().record.Names())
	if field == nil {
		x.ignore(x.query.paging.sort.name, "it names no field of "+x.store.path)
		return
	}
	slices.SortStableFunc(records, func(a, b *record) int {
		if descending {
			a, b = b, a
		}
		return compare(x.valueAt(a, field), x.valueAt(b, field))
	})
}

// page is the part of the matching records that one response holds.
type page struct {
	x          *exchange
	records    []*record
	start, end int
	limit      int // 0 when there is none
	backward   bool
}

// paginate chooses the page. With no limit, sent or by default, it holds every record.
func (x *exchange) paginate(records []*record, arguments map[string]any) (page, bool) {
	by := x.query.paging
	p := page{x: x, records: records, end: len(records), limit: by.limit.count(arguments), start: by.offset.count(arguments)}
	if n := by.page.count(arguments) - by.firstPage(); n > 0 {
		p.start = n * cmp.Or(p.limit, len(records))
	}
	for _, marker := range []*param{by.cursor, by.after, by.before} {
		token := marker.text(arguments)
		if token == "" {
			continue
		}
		i, ok := p.locate(token)
		if !ok {
			problem := value.Short(token) + " marks no place in this list. Take " + marker.name + " from an earlier page."
			x.refuse(x.declares(http.StatusBadRequest, http.StatusUnprocessableEntity), trace.NotFound, marker.name, problem)
			return p, false
		}
		if marker != by.before {
			p.start = i
		} else if p.end, p.backward = max(i-1, 0), true; p.limit > 0 {
			p.start = max(p.end-p.limit, 0)
		}
	}
	if p.start = min(p.start, p.end); p.limit > 0 {
		p.end = min(p.end, p.start+p.limit)
	}
	return p, true
}

// firstPage is 0 where the description says that pages count from there, else 1.
func (p paging) firstPage() int {
	if p.page != nil && p.page.shape != nil && p.page.shape.Default != nil && value.Text(p.page.shape.Default) == "0" {
		return 0
	}
	return 1
}

const cursorPrefix = "row~"

// locate returns the index just after the record that an id or a cursor marks. That record may since
// have been deleted, or have stopped matching.
func (p page) locate(token string) (int, bool) {
	t, row := p.x.m.table(p.x.store), -1
	if n, err := strconv.Atoi(strings.TrimPrefix(token, cursorPrefix)); err == nil && strings.HasPrefix(token, cursorPrefix) {
		row = n
	}
	for layer := t; layer != nil && row < 0; layer = layer.base {
		if rows := layer.byID[token]; rows != nil {
			row = rows[0]
		}
	}
	if i := slices.IndexFunc(p.records, func(r *record) bool { return r.id == token || r.row == row }); i >= 0 {
		return i + 1, true
	}
	i, _ := slices.BinarySearchFunc(p.records, row, func(r *record, row int) int { return r.row - row })
	return i, row >= 0 && row < t.size()
}

func (p page) more() bool {
	if p.backward {
		return p.start > 0
	}
	return p.end < len(p.records)
}

func (p page) number() int { return p.start/max(p.limit, 1) + p.x.query.paging.firstPage() }

// next returns the parameter that asks for the next page, and its value.
func (p page) next() (*param, string) {
	switch by := p.x.query.paging; {
	case p.end == 0:
		return nil, ""
	case by.cursor != nil:
		return by.cursor, cursorPrefix + strconv.Itoa(p.records[p.end-1].row)
	case by.after != nil:
		last := p.records[p.end-1]
		return by.after, cmp.Or(last.id, cursorPrefix+strconv.Itoa(last.row))
	case by.page != nil:
		return by.page, strconv.Itoa(p.number() + 1)
	default:
		return by.offset, strconv.Itoa(p.end)
	}
}
