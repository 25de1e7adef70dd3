package mocks

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"example.com/baton/mocks/internal/shape"
	"example.com/baton/openapi"
)

const jsonType = "application/json"

// A response is one declared answer of an operation.
type response struct {
	status int
	media  string // empty when there is no body
	shape  *shape.Shape

	content openapi3.Content // all its media types
	headers []string         // the sorted names of its headers
}

func isJSON(media string) bool { return strings.Contains(media, "json") }

// contents reads the bodies that one description's operations declare. The zero value is ready for use.
type contents struct{ shapes shape.Set }

// request returns the shape of the operation's request body. It is nil if there is no body, or no operation.
func (c *contents) request(op *openapi.Operation) *shape.Shape {
	if op == nil || op.Spec().RequestBody == nil {
		return nil
	}
	return c.preferred(response{content: op.Spec().RequestBody.Value.Content}).shape
}

// success returns the response with the lowest status below 400 that op declares. It is empty for a nil op.
func (c *contents) success(op *openapi.Operation) response {
	if op == nil {
		return response{}
	}
	for _, key := range slices.Sorted(maps.Keys(op.Spec().Responses.Map())) {
		status, _ := strconv.Atoi(strings.ReplaceAll(strings.ToUpper(key), "X", "0"))
		if status >= http.StatusOK && status < http.StatusBadRequest && status != http.StatusNotModified {
			return c.response(op, status)
		}
	}
	return c.response(op, http.StatusOK)
}

// response returns what op declares for a status, by its number, its range or the default.
func (c *contents) response(op *openapi.Operation, status int) response {
	responses := op.Spec().Responses
	ref := cmp.Or(responses.Status(status), responses.Default())
	if ref == nil {
		return response{status: status}
	}
	r := response{status: status, headers: slices.Sorted(maps.Keys(ref.Value.Headers))}
	if status != http.StatusNoContent {
		r.content = ref.Value.Content
	}
	return c.preferred(r)
}

// failure returns the error response that op declares for a status. Where that has no body, the body of
// another of its errors serves. It is in the given media type, if that is declared.
func (c *contents) failure(op *openapi.Operation, status int, media string) response {
	var declared response
	for _, candidate := range []int{
		status, http.StatusBadRequest, http.StatusNotFound, http.StatusUnprocessableEntity, http.StatusUnauthorized,
	} {
		if declared.media == "" {
			declared = c.response(op, candidate)
		}
	}
	if declared.content[media] != nil && isJSON(media) {
		return c.inMedia(declared, media)
	}
	return declared
}

// mediaPreference orders media types by the first of these texts that they hold.
var mediaPreference = []string{jsonType, "json", "*/*", "urlencoded", ""}

// preferred returns r in the best of its media types, JSON if there is one.
func (c *contents) preferred(r response) response {
	if len(r.content) == 0 {
		return r
	}
	rank := func(media string) int {
		return slices.IndexFunc(mediaPreference, func(part string) bool { return strings.Contains(media, part) })
	}
	byRank := func(x, y string) int { return rank(x) - rank(y) }
	return c.inMedia(r, slices.MinFunc(slices.Sorted(maps.Keys(r.content)), byRank))
}

// inMedia returns r in one of its declared media types.
func (c *contents) inMedia(r response, media string) response {
	r.media, r.shape = concreteMedia(media), c.shapes.Of(r.content[media].Schema)
	return r
}

// concreteMedia replaces the wildcard of a declared media type, which no response may carry.
func concreteMedia(media string) string {
	if media == "*/*" || media == "application/*" {
		return jsonType
	}
	return strings.ReplaceAll(media, "*", "plain")
}
