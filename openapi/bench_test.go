package openapi_test

import (
	"flag"
	"testing"

	"example.com/baton/openapi"
	"github.com/getkin/kin-openapi/openapi3"
)

var description = flag.String("description", "billing.yaml", "the OpenAPI 3 file that BenchmarkLoad reads")

// BenchmarkLoad sets loading, with and without resolving every operation, beside kin-openapi's own loader.
func BenchmarkLoad(b *testing.B) {
	for _, name := range []string{"index", "resolve-all"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				d, err := openapi.Load(*description)
				if err != nil {
					b.Fatal(err)
				}
				for _, op := range d.Operations() {
					if name == "resolve-all" {
						op.Spec()
					}
				}
			}
		})
	}
	b.Run("kin-openapi", func(b *testing.B) {
		for b.Loop() {
			if _, err := openapi3.NewLoader().LoadFromFile(*description); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkRouteAndDecode(b *testing.B) {
	d := requests(b)
	for _, c := range []struct{ name, line, headers, body string }{
		{"item", "GET /simple/41", "", ""},
		{"query", "GET /query?limit=5&status=open", "", ""},
		{"json", "POST /orders", asJSON, `{"name":"a","items":[{"sku":"b","quantity":2}]}`},
		{"form", "POST /orders", asForm, "name=a&items[0][sku]=b&items[0][quantity]=2"},
	} {
		b.Run(c.name, func(b *testing.B) {
			r, body := newRequest(c.line, c.headers), []byte(c.body)
			b.ReportAllocs()
			for b.Loop() {
				m := d.Route(r.Method, r.URL.Path)
				if in := m.Operation.Decode(r, m.Params, body); in.Problems != nil {
					b.Fatal(in.Problems)
				}
			}
		})
	}
}
