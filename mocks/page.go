package mocks

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// cursorPrefix starts the cursors that a mock gives out. The number of a record's row follows it.
const cursorPrefix = "row~"

// A page is the part of the matching records that one response holds.
type page struct {
	x          *exchange
	records    []*record // all that match
	start, end int
	limit      int  // 0 when there is none
	backward   bool // the caller asked for what comes before a record
}

// paginate chooses the page. With no limit, sent or by default, it holds every record.
func paginate(records []*record, q query) (page, *refusal) {
	params := q.x.plan.query.paging
	p := page{
		x: q.x, records: records,
		start: params.offset.count(q.arguments), end: len(records), limit: params.limit.count(q.arguments),
	}
	if skipped := params.page.count(q.arguments) - params.firstPage(); skipped > 0 {
		p.start = skipped * cmp.Or(p.limit, len(records))
	}
	for _, marker := range []*pageParam{params.cursor, params.after, params.before} {
		token := marker.text(q.arguments)
		if token == "" {
			continue
		}
		i, ok := indexAfter(token, records, q.fields.records)
		switch {
		case !ok:
			return p, unknownCursor(q.x.plan, marker.name, token)
		case marker == params.before:
			p.endAt(max(i-1, 0))
		default:
			p.start = i
		}
	}
	p.start = min(p.start, p.end)
	if p.limit > 0 {
		p.end = min(p.end, p.start+p.limit)
	}
	return p, nil
}

// endAt makes this the page that ends just before an index.
func (p *page) endAt(index int) {
	p.end = index
	p.backward = true
	if p.limit > 0 {
		p.start = max(p.end-p.limit, 0)
	}
}

// indexAfter returns the index in records just after the record of t that an id or a cursor marks. That record may
// since have been deleted, or have stopped matching.
func indexAfter(token string, records []*record, t *table) (int, bool) {
	row := t.rowOf(token)
	if text, isCursor := strings.CutPrefix(token, cursorPrefix); isCursor {
		if n, err := strconv.Atoi(text); err == nil {
			row = n
		}
	}
	if i := slices.IndexFunc(records, func(r *record) bool { return r.id == token || r.row == row }); i >= 0 {
		return i + 1, true
	}
	i, _ := slices.BinarySearchFunc(records, row, func(r *record, row int) int { return r.row - row })
	return i, row >= 0 && row < t.size()
}

func unknownCursor(p *plan, param, token string) *refusal {
	problem := value.Short(token) + " marks no place in this list. Take " + param + " from an earlier page."
	return &refusal{status: p.invalidStatus(), fault: trace.NotFound, field: param, message: problem}
}

func (p page) hasMore() bool {
	if p.backward {
		return p.start > 0
	}
	return p.end < len(p.records)
}

func (p page) number() int { return p.start/max(p.limit, 1) + p.x.plan.query.paging.firstPage() }

// size returns how many records a full page holds, which is never 0.
func (p page) size() int { return cmp.Or(p.limit, len(p.records), 1) }

// next returns the parameter that asks for the next page, and its value.
func (p page) next() (*pageParam, string) {
	if p.end == 0 {
		return nil, ""
	}
	params, last := p.x.plan.query.paging, p.records[p.end-1]
	cursor := cursorPrefix + strconv.Itoa(last.row)
	switch {
	case params.cursor != nil:
		return params.cursor, cursor
	case params.after != nil:
		return params.after, cmp.Or(last.id, cursor)
	case params.page != nil:
		return params.page, strconv.Itoa(p.number() + 1)
	}
	return params.offset, strconv.Itoa(p.end)
}

func (p page) nextURL() string {
	_, raw, _ := strings.Cut(p.x.call.URL, "?")
	query, _ := url.ParseQuery(raw)
	switch param, token := p.next(); {
	case param == nil:
	case param.field != "":
		query.Set(param.name+"["+param.field+"]", token)
	default:
		query.Set(param.name, token)
	}
	return p.x.origin() + p.x.path() + "?" + query.Encode()
}
