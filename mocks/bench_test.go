package mocks_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"example.com/baton/mocks"
)

// BenchmarkHandler measures one call without its socket.
func BenchmarkHandler(b *testing.B) {
	for _, row := range []struct{ name, method, target, body string }{
		{"get", "GET", "/v1/invoices/inv_1", ""},
		{"list", "GET", "/v1/invoices?customer_id=cus_1", ""},
		{"create", "POST", "/v1/refunds", refund},
	} {
		b.Run(row.name, func(b *testing.B) {
			server, err := mocks.Start(billing, invoices)
			if err != nil {
				b.Fatal(err)
			}
			defer server.Close()
			handler, body := server.Handler(mocks.Caller{}), strings.NewReader(row.body)
			r := httptest.NewRequest(row.method, row.target, body)
			r.Header = http.Header{"Authorization": {"Bearer key"}, "Content-Type": {"application/json"}}
			b.ReportAllocs()
			for b.Loop() {
				body.Reset(row.body)
				w := httptest.NewRecorder()
				handler.ServeHTTP(w, r)
				if w.Code >= http.StatusBadRequest {
					b.Fatal(w.Body)
				}
			}
		})
	}
}
