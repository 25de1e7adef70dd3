package report

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

var (
	//go:embed html/page.html
	htmlPage string
	//go:embed html/style.css
	htmlStyle string
	//go:embed html/*.js
	htmlScripts embed.FS
)

// chunkSize is how many cases' details are packed together. The page unpacks a chunk only when one
// of its cases is opened, so a large run loads as fast as its list of names.
const chunkSize = 100

// writeHTML writes the report as one page that needs no network.
//
// Whatever an agent said reaches the page as packed data, and the script only ever makes text of it.
// The page's content security policy allows that one script and no request.
func writeHTML(w io.Writer, r *result.Report) error {
	var script strings.Builder
	for _, name := range []string{"dom", "address", "overview", "sequence", "case", "search", "list", "app"} {
		text, err := htmlScripts.ReadFile("html/" + name + ".js")
		if err != nil {
			return err
		}
		script.Write(text)
	}
	// Package html/template is not used, because it keeps the linker from dropping unused methods from the binary.
	overview := overviewOf(r)
	top, bottom, _ := strings.Cut(htmlPage, "{{data}}")
	fill := strings.NewReplacer(
		"{{headline}}", html.EscapeString(overview.Headline),
		"{{style}}", htmlStyle,
		"{{script}}", script.String(),
		"{{style digest}}", digest(htmlStyle),
		"{{script digest}}", digest(script.String()),
	)
	fmt.Fprint(w, fill.Replace(top), pack(overview))
	for chunk := range slices.Chunk(r.Cases, chunkSize) {
		fmt.Fprint(w, pack(each(chunk, func(c *result.Result) caseView { return viewOf(r, c) })))
	}
	_, err := fill.WriteString(w, bottom)
	return err
}

// pack gives an element that holds v as JSON, gzipped, in base64 that needs no escaping in an attribute.
func pack(v any) string {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	_, _ = zip.Write(value.JSON(v)) // a bytes.Buffer takes everything
	_ = zip.Close()
	return `<data value="` + base64.RawURLEncoding.EncodeToString(packed.Bytes()) + "\"></data>\n"
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.StdEncoding.EncodeToString(sum[:])
}
