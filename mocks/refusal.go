package mocks

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
	"example.com/baton/mocks/internal/shape"
)

// refusal is an error response before it takes the description's form.
type refusal struct {
	status         int
	field, message string
	words          string // that an error code for it may hold, likeliest first
}

func (x *exchange) refuse(status int, fault trace.Fault, field, problem string) {
	x.call.Fault, x.call.Problem = fault, problem
	words := codeWords(status)
	if fault == trace.Conflict && x.call.Key != "" && field == x.keyHeader {
		words = "idempotency " + words
	}
	x.fail(refusal{status, field, problem, words})
}

func codeWords(status int) string {
	switch status {
	case http.StatusUnauthorized:
		return "unauthorized unauthenticated authentication auth invalidrequest request"
	case http.StatusForbidden:
		return "forbidden permission denied scope authoriz invalidrequest request"
	case http.StatusNotFound:
		return "notfound missing invalidrequest request invalid"
	case http.StatusConflict:
		return "conflict duplicate exists invalidrequest request invalid"
	case http.StatusTooManyRequests:
		return "ratelimit toomany limit api"
	}
	if status >= http.StatusInternalServerError {
		return "unavailable internal server api"
	}
	return "invalidrequest badrequest validation invalid request"
}

// fail answers with the error schema that the operation declares for the status. Where it declares
// nothing, that of another of its errors serves, and then a plain one.
func (x *exchange) fail(r refusal) {
	declared := x.errorResponse(r.status)
	x.call.Status, x.media = r.status, cmp.Or(declared.media, jsonType)
	var body any
	if declared.shape == nil || declared.shape.Type == "" && len(declared.shape.Names()) == 0 || !declared.isJSON() {
		body = map[string]any{"error": map[string]any{"code": r.code(), "message": r.message}}
	} else {
		filler := x.m.seed.filler("")
		var fits bool
		if body, fits = filler.Fit(declared.shape, "", r.fill(declared.shape, "error", 0)); !fits {
			body = filler.Make(declared.shape, "")
		}
	}
	if x.call.Response = body; !strings.Contains(x.media, "json") {
		x.call.Response = r.message
	}
}

func (x *exchange) errorResponse(status int) response {
	if x.plan == nil {
		return response{}
	}
	declared := x.api.responseOf(x.op, status)
	for _, other := range []int{http.StatusBadRequest, http.StatusNotFound, http.StatusUnprocessableEntity, http.StatusUnauthorized} {
		if declared.media == "" {
			declared = x.api.responseOf(x.op, other)
		}
	}
	return declared
}

func (r refusal) code() string { return strings.Join(naming.Words(http.StatusText(r.status)), "_") }

// fill returns what belongs in a field of an error body, knowing the field by its name; or nil.
func (r refusal) fill(s *shape.Shape, name string, depth int) any {
	word := strings.TrimPrefix(squash(name), "error")
	tells := among(word, "s message messages msg detail details description summary reason text") || word == ""
	switch {
	case depth > 4:
		return nil
	case s.Is("array") && tells:
		if item := r.fill(s.Items(), name, depth+1); item != nil {
			return []any{item}
		}
	case len(s.Names()) > 0 && (tells || depth == 0):
		return r.fillObject(s, depth)
	case s.Is("integer") && among(word, "status statuscode httpstatus httpstatuscode code"):
		return number(r.status)
	case !s.Is("string"):
	case len(s.Options()) > 0 && (tells || among(word, "code type status category")):
		return bestOption(s, r.words, "")
	case tells:
		return r.message
	case among(word, "code type typename name"):
		return r.code()
	case word == "status":
		return strconv.Itoa(r.status)
	case word == "title":
		return http.StatusText(r.status)
	case among(word, "param parameter field") && r.field != "":
		return r.field
	}
	return nil
}

func (r refusal) fillObject(s *shape.Shape, depth int) map[string]any {
	object := map[string]any{}
	for _, name := range s.Names() {
		if v := r.fill(s.Field(name), name, depth+1); v != nil {
			object[name] = v
		}
	}
	return object
}

// bestOption returns the value of an enum that holds the earliest of some words, else its first value.
// With no enum it returns otherwise.
func bestOption(s *shape.Shape, words, otherwise string) any {
	options := s.Options()
	for word := range strings.FieldsSeq(words) {
		if i := slices.IndexFunc(options, func(o any) bool { return strings.Contains(squash(value.Text(o)), word) }); i >= 0 {
			return options[i]
		}
	}
	return append(options, otherwise)[0]
}
