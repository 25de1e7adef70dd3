package report

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	_ "embed" // the page, its style and its script
	"encoding/base64"
	"html/template"
	"io"
	"slices"

	"example.com/baton/harness/internal/engine"
	"example.com/baton/internal/value"
)

var (
	//go:embed html/page.html
	htmlPage string
	//go:embed html/style.css
	htmlStyle string
	//go:embed html/dom.js
	htmlDOM string
	//go:embed html/overview.js
	htmlOverviewJS string
	//go:embed html/case.js
	htmlCaseJS string
	//go:embed html/app.js
	htmlApp string
)

// chunkSize is how many cases' details are packed together. The page unpacks a chunk only when one
// of its cases is opened, so a large run loads as fast as its list of names.
const chunkSize = 100

// writeHTML writes the report as one page that needs no network.
//
// Whatever an agent said reaches the page as packed data, and the script only ever makes text of it.
// The page's content security policy allows that one script and no request.
func writeHTML(w io.Writer, r *engine.Report) error {
	page, err := template.New("page").Parse(htmlPage)
	if err != nil {
		return err
	}
	overview := overviewOf(r)
	packs := func(yield func(string) bool) {
		if !yield(pack(overview)) {
			return
		}
		for chunk := range slices.Chunk(r.Cases, chunkSize) {
			if !yield(pack(each(chunk, func(c *engine.Result) caseView { return viewOf(r, c) }))) {
				return
			}
		}
	}
	script := htmlDOM + htmlOverviewJS + htmlCaseJS + htmlApp
	return page.Execute(w, map[string]any{
		"Headline": overview.Headline,
		"Packs":    packs,
		// Whole elements, because the template would strip their comments and so change their digests.
		"Style":        template.HTML("<style>" + htmlStyle + "</style>"),
		"Script":       template.HTML(`<script type="module">` + script + "</script>"),
		"StyleDigest":  digest(htmlStyle),
		"ScriptDigest": digest(script),
	})
}

// pack gives v as JSON, gzipped, in base64 that needs no escaping in an attribute.
func pack(v any) string {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	_, _ = zip.Write(value.JSON(v)) // a bytes.Buffer takes everything
	_ = zip.Close()
	return base64.RawURLEncoding.EncodeToString(packed.Bytes())
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.StdEncoding.EncodeToString(sum[:])
}
