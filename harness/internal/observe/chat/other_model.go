package chat

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/baton/internal/value"
)

// AskFor makes a request ask for another model, in its body and in its path. It returns the HTTP request to pass on.
func (route Route) AskFor(model string, in *http.Request, r *Request) *http.Request {
	r.Model = model
	var fields map[string]jsontext.Value // The other fields keep their bytes, as in [Request.Body].
	if json.Unmarshal(r.raw, &fields, value.LenientJSON) == nil && fields["model"] != nil {
		fields["model"] = value.JSON(model)
		r.raw = value.JSON(fields)
	}
	if route.model == "" {
		return in
	}
	out := in.Clone(in.Context())
	segments := strings.Split(in.URL.EscapedPath(), "/")
	for i, segment := range slices.Backward(segments) {
		plain, _ := url.PathUnescape(segment) // EscapedPath is always valid.
		action, isModel := strings.CutPrefix(plain, route.model)
		if isModel && (action == "" || action[0] == ':') { // as in ":generateContent"
			segments[i] = url.PathEscape(model) + action
			break
		}
	}
	out.URL.RawPath = strings.Join(segments, "/")
	out.URL.Path, _ = url.PathUnescape(out.URL.RawPath)
	return out
}
