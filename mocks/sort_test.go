package mocks_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestTheOrderOfAList(t *testing.T) {
	const records = "/items: [{id: b, rank: 2, group: x}, {id: c, rank: 3, group: w}, {id: a, rank: 1, group: x}]"
	byDefault := func(value string) string { return "{type: string, default: '" + value + "'}" }
	for _, row := range []struct{ name, params, query, want string }{
		{"none", "?sort=string", "", "bca"},
		{"a default", "?sort=" + byDefault("-rank"), "", "cba"},
		{"an argument wins over the default", "?sort=" + byDefault("-rank"), "sort=rank", "abc"},
		{"a default direction", "?sort=string ?direction=" + byDefault("desc"), "sort=rank", "cba"},
		{"a term's own direction wins", "?sort=string ?direction=" + byDefault("desc"), "sort=rank:asc", "abc"},
		{"a direction alone is about the time of creation", "?order=" + byDefault("desc"), "", "acb"},
		{"order may name the field", "?order=" + byDefault("rank desc"), "", "cba"},
		{"a word for the order", "?sort=" + byDefault("newest"), "", "acb"},
		{"a default that names no field", "?sort=" + byDefault("relevance"), "", "bca"},
		{"two fields", "?sort=string", "sort=-group,rank", "abc"},
		{"a direction after a comma", "?sort=string", "sort=rank,desc", "cba"},
	} {
		t.Run(row.name, func(t *testing.T) {
			api := describe(t, "GET /items "+row.params+" > 200 [{id: string, rank: integer, group: string}]")
			c, _ := serve(t, api, records)
			c.expect("GET /items?"+row.query, `"`+strings.Join(strings.Split(row.want, ""), `".*"`)+`"`)
			c.Expect(api.Warnings()).To(BeEmpty())
		})
	}
}
