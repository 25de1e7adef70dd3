package openapi

import (
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"example.com/baton/internal/schemas"
	"example.com/baton/internal/value"
)

// Request is a call's arguments as JSON values, typed by the description as far as they allow, even
// when they are invalid. A map with nothing in it is nil.
type Request struct {
	Path   map[string]any
	Query  map[string]any // with the undeclared names too, as text
	Header map[string]any // only the declared ones, under their described names
	Body   any            // nil when there is none; text when it cannot be decoded

	Problems    []string // how the request breaks the description, a sentence each
	Unsupported bool     // the operation takes no body of this media type, which HTTP answers with 415
}

// Decode reads and checks a request. params are those of its [Match], and body is all of its body.
//
// An empty path parameter is no problem here: it is an id that names no record. Nor is an undeclared
// query parameter, or a readOnly field. Defaults are not filled in, so the result is what was sent.
func (o *Operation) Decode(r *http.Request, params map[string]string, body []byte) Request {
	d := o.decoder()
	var in Request
	query := d.readQuery(r.URL.RawQuery, &in)
	for _, p := range d.parameters {
		var v any
		f := p.find(r, params, query)
		if f != nil {
			v = p.typed(f)
			if values := in.values(p.In); values != nil {
				*values = with(*values, p.Name, v)
			}
		}
		in.Problems = append(in.Problems, p.check(v, f != nil)...)
	}
	for name, f := range query {
		if !d.inQuery(name) {
			in.Query = with(in.Query, name, f.typed(nil))
		}
	}
	d.readBody(r.Header.Get("Content-Type"), body, &in)
	return in
}

// Check is [Operation.Decode] for arguments that are JSON values already, such as a tool call's. It
// returns them with Problems set. The body is held to the operation's JSON body, or else to its form.
func (o *Operation) Check(in Request) Request {
	d := o.decoder()
	in.Problems = nil
	for _, p := range d.parameters {
		if values := in.values(p.In); values != nil {
			v, given := (*values)[p.Name]
			in.Problems = append(in.Problems, p.check(v, given)...)
		}
	}
	switch {
	case in.Body == nil && d.bodyRequired:
		in.Problems = append(in.Problems, bodyIsRequired)
	case in.Body != nil && len(d.media) > 0:
		in.Problems = append(in.Problems, d.media[0].check(in.Body)...)
	}
	return in
}

// values returns the map for the parameters in a place, or nil for cookies, which are only checked.
func (r *Request) values(place string) *map[string]any {
	switch place {
	case openapi3.ParameterInPath:
		return &r.Path
	case openapi3.ParameterInQuery:
		return &r.Query
	case openapi3.ParameterInHeader:
		return &r.Header
	}
	return nil
}

// A decoder is what one operation needs to read requests, worked out once.
type decoder struct {
	parameters   []*parameter
	media        []*media // the best for a tool call first
	bodyRequired bool
}

type parameter struct {
	*openapi3.Parameter
	method    *openapi3.SerializationMethod
	shape     schemas.List
	validator *validator
	subject   subject
	asJSON    bool // its content is described as JSON
}

// ignoredHeaders are those that OpenAPI says to ignore as parameters. Media types and security schemes describe them.
var ignoredHeaders = []string{"accept", "content-type", "authorization"}

func (o *Operation) newDecoder() *decoder {
	d, spec, validators := new(decoder), o.Spec(), &o.description.validators
	for _, ref := range spec.Parameters {
		p := ref.Value
		if p.In == openapi3.ParameterInHeader && slices.Contains(ignoredHeaders, strings.ToLower(p.Name)) {
			continue
		}
		method, _ := p.SerializationMethod() // It fails only for a place that resolving has dropped.
		d.parameters = append(d.parameters, &parameter{
			Parameter: p,
			method:    method,
			shape:     schemas.Possible(p.Schema),
			validator: validators.get(p.Schema.Value, view{isRequest: true}),
			subject:   subject{whole: p.In + " parameter " + p.Name, named: true},
			asJSON:    hasJSON(p.Content),
		})
	}
	if body := spec.RequestBody; body != nil {
		d.media = newMedia(body.Value.Content, validators)
		d.bodyRequired = body.Value.Required && len(d.media) > 0
	}
	return d
}

func hasJSON(content openapi3.Content) bool {
	for name := range content {
		if isJSON(baseMediaType(name)) {
			return true
		}
	}
	return false
}

// inQuery reports whether the operation declares a query parameter of this name.
func (d *decoder) inQuery(name string) bool {
	return slices.ContainsFunc(d.parameters, func(p *parameter) bool {
		return p.Name == name && p.In == openapi3.ParameterInQuery
	})
}

// readQuery returns the query's fields, by name.
func (d *decoder) readQuery(encoded string, in *Request) map[string]*field {
	if encoded == "" {
		return nil
	}
	var query field
	if problem := query.addEncoded(encoded, d.inQuery); problem != "" {
		in.Problems = append(in.Problems, "in the query, "+problem)
	}
	for _, p := range d.parameters {
		if p.In == openapi3.ParameterInQuery && p.Content == nil && isSpread(p.method, p.shape) {
			query.gather(p.Name, p.shape, d.inQuery)
		}
	}
	return query.members
}

// isSpread reports whether a value is an object whose fields are each written under their own name.
func isSpread(method *openapi3.SerializationMethod, shape schemas.List) bool {
	return method.Style == openapi3.SerializationForm && method.Explode && shape.Allows("object")
}

// find returns what the request holds for p, or nil.
func (p *parameter) find(r *http.Request, params map[string]string, query map[string]*field) *field {
	switch p.In {
	case openapi3.ParameterInPath:
		return &field{values: []any{p.withoutMarks(params[p.Name])}}
	case openapi3.ParameterInHeader:
		if lines := r.Header.Values(p.Name); lines != nil {
			written := strings.Join(lines, ",")
			if p.shape.Allows("array") {
				written = strings.ReplaceAll(written, ", ", ",")
			}
			return &field{values: []any{written}}
		}
	case openapi3.ParameterInCookie:
		if cookie, err := r.Cookie(p.Name); err == nil {
			return &field{values: []any{unescape(cookie.Value)}}
		}
	case openapi3.ParameterInQuery:
		return query[p.Name]
	}
	return nil
}

// withoutMarks strips a path parameter of the punctuation of the label and matrix styles.
func (p *parameter) withoutMarks(written string) string {
	switch p.method.Style {
	case openapi3.SerializationLabel:
		return strings.TrimPrefix(written, ".")
	case openapi3.SerializationMatrix:
		if written == ";"+p.Name {
			return ""
		}
		if p.method.Explode && p.shape.Allows("object") {
			return strings.TrimPrefix(written, ";")
		}
		return strings.TrimPrefix(strings.ReplaceAll(written, ";"+p.Name+"=", ";"), ";")
	}
	return written
}

func (p *parameter) typed(f *field) any {
	if p.Content == nil {
		return f.split(p.shape, delimiter(p.method), p.method.Explode).typed(p.shape)
	}
	if p.asJSON && len(f.values) == 1 {
		if v, err := value.ParseJSON([]byte(text(f.values[0]))); err == nil {
			return v
		}
	}
	return f.typed(p.shape)
}

func (p *parameter) check(v any, given bool) []string {
	switch {
	case !given && p.Required:
		return []string{p.subject.whole + " is required"}
	case !given, v == "" && (p.AllowEmptyValue || p.In == openapi3.ParameterInPath):
		return nil
	}
	return p.validator.check(v, p.subject)
}
