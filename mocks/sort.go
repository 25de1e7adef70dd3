package mocks

import (
	"slices"
	"strings"

	"example.com/baton/internal/naming"
)

// sortRecords orders records by an argument such as -created, created:desc or created[DESC].
func sortRecords(records []*record, q query) {
	p := q.x.plan
	by, direction := p.query.paging.sort.text(q.arguments), p.query.paging.direction.text(q.arguments)
	if by == "" {
		return
	}
	by, _, _ = strings.Cut(by, ",")
	descending := strings.HasPrefix(by, "-") || naming.PageParams.Descending[naming.LastWord(by+" "+direction)]
	words := slices.DeleteFunc(naming.Words(by), func(word string) bool { return naming.PageParams.OrderWord[word] })
	field := q.fields.field([]string{strings.Join(words, "_")}, p.target.schema().record.Names())
	if field == nil {
		q.ignore(p.query.paging.sort.name, "it names no field of "+p.target.path)
		return
	}
	slices.SortStableFunc(records, func(a, b *record) int {
		if descending {
			a, b = b, a
		}
		return compare(q.valueAt(a, field), q.valueAt(b, field))
	})
}
