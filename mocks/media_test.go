package mocks_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/trace"
)

func TestAccept(t *testing.T) {
	api := load(t, `
openapi: 3.0.3
paths:
  /notes/{id}:
    get:
      responses:
        200:
          content:
            application/json: {schema: &note {properties: {id: {type: string}, text: {type: string}}}}
            application/vnd.api+json:
              schema: {properties: {data: {properties: {id: {type: string}, attributes: {properties: {text: {}}}}}}}
            application/pdf: {schema: {type: string, format: binary}}
            application/xml: {schema: *note}`)
	const plain, wrapped = `200 {"id":"n1","text":"Hi"}`, `200 {"data":{"attributes":{"text":"Hi"},"id":"n1"}}`
	for _, row := range []struct{ accept, media, answer string }{
		{"*/*", "application/json", plain},
		{"application/vnd.api+json", "application/vnd.api+json", wrapped},
		{"application/json;q=0.5, application/vnd.api+json", "application/vnd.api+json", wrapped},
		{"application/json;q=0, application/pdf;q=0, application/*", "application/vnd.api+json", wrapped},
		{"application/pdf", "application/pdf", "200 filler"},
		{"application/xml, */*;q=0.1", "application/json", plain},
		{"image/png", "application/json", plain},
		{"not a media type", "application/json", plain},
		{"application/xml", "application/json", "406 "},
	} {
		t.Run(row.accept, func(t *testing.T) {
			c, server := serve(t, api, "/notes: [{id: n1, text: Hi}]")
			c.Expect(c.send("GET /notes/n1", "Accept", row.accept)).To(HavePrefix(row.answer))
			c.Expect(c.header.Get("Content-Type")).To(Equal(row.media))
			c.Expect(server.Journal()[0].Fault == trace.Unserved).To(Equal(row.answer == "406 "))
		})
	}
}

func TestCompressedBodies(t *testing.T) {
	var gzipped, deflated, huge bytes.Buffer
	for w, text := range map[io.WriteCloser]string{
		gzip.NewWriter(&gzipped):  refund,
		zlib.NewWriter(&deflated): refund,
		gzip.NewWriter(&huge):     refund + strings.Repeat(" ", 16<<20),
	} {
		_, err := io.WriteString(w, text)
		NewWithT(t).Expect(errors.Join(err, w.Close())).To(Succeed())
	}
	for _, row := range []struct {
		name, encoding, body, answer string
		fault                        trace.Fault
	}{
		{"gzip", "gzip", gzipped.String(), `^201 .*4900`, ""},
		{"deflate", "Deflate", deflated.String(), `^201 .*4900`, ""},
		{"identity", "identity", refund, `^201 .*4900`, ""},
		{"not compressed after all", "gzip", refund, `^400 .*gzip`, trace.Invalid},
		{"cut short", "gzip", gzipped.String()[:gzipped.Len()-4], `^400`, trace.Invalid},
		{"too large once it is decompressed", "gzip", huge.String(), `^413`, trace.Invalid},
		{"an encoding that the mock lacks", "br", "x", `^415`, trace.Unserved},
	} {
		t.Run(row.name, func(t *testing.T) {
			c, server := start(t, billing, invoices)
			c.Expect(c.send("POST /refunds "+row.body, "Content-Encoding", row.encoding)).To(MatchRegexp(row.answer))
			c.Expect(server.Journal()[0].Fault).To(Equal(row.fault))
		})
	}
}
