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
}

func isJSON(media string) bool { return strings.Contains(media, "json") }

// contents reads the bodies that one description's operations declare. The zero value is ready for use.
type contents struct{ shapes shape.Set }

// request returns the shape of the operation's request body. It is nil if there is no body, or no operation.
func (c *contents) request(op *openapi.Operation) *shape.Shape {
	if op == nil || op.Spec().RequestBody == nil {
		return nil
	}
	_, s := c.choose(op.Spec().RequestBody.Value.Content)
	return s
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
	r := response{status: status}
	if ref := cmp.Or(responses.Status(status), responses.Default()); ref != nil && status != http.StatusNoContent {
		r.media, r.shape = c.choose(ref.Value.Content)
	}
	return r
}

// failure returns the error response that op declares for a status. Where that has no body, the body of
// another of its errors serves.
func (c *contents) failure(op *openapi.Operation, status int) response {
	var declared response
	for _, candidate := range []int{
		status, http.StatusBadRequest, http.StatusNotFound, http.StatusUnprocessableEntity, http.StatusUnauthorized,
	} {
		if declared.media == "" {
			declared = c.response(op, candidate)
		}
	}
	return declared
}

// mediaPreference orders media types by the first of these texts that they hold.
var mediaPreference = []string{jsonType, "json", "*/*", "urlencoded", ""}

// choose picks one of a body's media types, JSON if there is one.
func (c *contents) choose(content openapi3.Content) (media string, s *shape.Shape) {
	if len(content) == 0 {
		return "", nil
	}
	rank := func(media string) int {
		return slices.IndexFunc(mediaPreference, func(part string) bool { return strings.Contains(media, part) })
	}
	media = slices.MinFunc(slices.Sorted(maps.Keys(content)), func(x, y string) int { return rank(x) - rank(y) })
	return concreteMedia(media), c.shapes.Of(content[media].Schema)
}

// concreteMedia replaces the wildcard of a declared media type, which no response may carry.
func concreteMedia(media string) string {
	if media == "*/*" || media == "application/*" {
		return jsonType
	}
	return strings.ReplaceAll(media, "*", "plain")
}
