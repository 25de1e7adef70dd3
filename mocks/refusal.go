package mocks

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/mocks/internal/shape"
)

// A refusal is an error response before it takes the description's form.
type refusal struct {
	status    int
	fault     trace.Fault // empty for an error that a stub asks for
	field     string      // the argument at fault, if that is known
	message   string
	codeWords []string // words to look for in the API's error codes, before those for the status
}

// maxErrorDepth is how far down in an error body its fields are filled.
const maxErrorDepth = 4

// body returns the refusal as a value of the declared shape, or in a plain form if that shape says nothing.
func (r *refusal) body(declared *shape.Shape, filler shape.Filler) any {
	if declared == nil || declared.Type == "" && len(declared.Names()) == 0 {
		return map[string]any{"error": map[string]any{"code": r.code(), "message": r.message}}
	}
	if body, fits := filler.Fit(declared, "", r.fill(declared, "error", 0)); fits {
		return body
	}
	return filler.Make(declared, "")
}

// code returns the status in words, as in "not_found".
func (r *refusal) code() string { return strings.Join(naming.Words(http.StatusText(r.status)), "_") }

// fill returns what belongs in a field of an error body, which it knows by its name. It returns nil for a field
// that it does not know.
func (r *refusal) fill(s *shape.Shape, name string, depth int) any {
	word, fields := strings.TrimPrefix(naming.Squash(name), "error"), &naming.ErrorFields
	isMessage := word == "" || fields.Message[word]
	switch {
	case depth > maxErrorDepth:
		return nil
	case s.Is("array") && isMessage:
		if item := r.fill(s.Items(), name, depth+1); item != nil {
			return []any{item}
		}
		return nil
	case len(s.Names()) > 0 && isMessage:
		return r.fillObject(s, depth)
	case s.Is("integer") && fields.StatusCode[word]:
		return number(r.status)
	case !s.Is("string"):
		return nil
	case len(s.Options()) > 0 && (isMessage || fields.Category[word]):
		return bestOption(s, slices.Concat(r.codeWords, naming.ErrorCodeWords(r.status)), "")
	case isMessage:
		return r.message
	case fields.Code[word]:
		return r.code()
	case word == "status":
		return strconv.Itoa(r.status)
	case word == "title":
		return http.StatusText(r.status)
	case fields.Parameter[word] && r.field != "":
		return r.field
	}
	return nil
}

func (r *refusal) fillObject(s *shape.Shape, depth int) map[string]any {
	object := map[string]any{}
	for _, name := range s.Names() {
		if v := r.fill(s.Field(name), name, depth+1); v != nil {
			object[name] = v
		}
	}
	return object
}
