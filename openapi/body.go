package openapi

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/baton/internal/schemas"
	"example.com/baton/internal/value"
	"github.com/getkin/kin-openapi/openapi3"
)

const (
	jsonMedia      = "application/json"
	formMedia      = "application/x-www-form-urlencoded"
	multipartMedia = "multipart/form-data"

	bodyIsRequired = "the body is required"
)

// media is one media type that an operation takes.
type media struct {
	name      string // may hold wildcards, as in "application/*+json"
	encoding  map[string]*openapi3.Encoding
	shape     schemas.List
	spread    []string // the fields of a form that are objects, and whose own fields stand beside them
	validator *validator
}

// baseMediaType returns a media type in lower case and without its parameters.
func baseMediaType(contentType string) string {
	name, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(name))
}

func isJSON(name string) bool {
	return strings.HasSuffix(name, "/json") || strings.HasSuffix(name, "+json")
}

func isForm(name string) bool { return name == formMedia || name == multipartMedia }

// newMedia returns the media types of a body: JSON, then forms, then the others, then those with wildcards.
func newMedia(content openapi3.Content, validators *validators) []*media {
	var all []*media
	for name, described := range sorted(content) {
		m := &media{
			name:      baseMediaType(name),
			encoding:  described.Encoding,
			shape:     schemas.Possible(described.Schema),
			validator: validators.get(described.Schema.Value, view{isRequest: true}),
		}
		if m.name == formMedia {
			m.spread = m.spreadFields()
		}
		all = append(all, m)
	}
	rank := func(m *media) int {
		kinds := []bool{m.name == jsonMedia, isJSON(m.name), isForm(m.name), true}
		return slices.Index(kinds, true) + len(kinds)*strings.Count(m.name, "*")
	}
	slices.SortStableFunc(all, func(a, b *media) int { return rank(a) - rank(b) })
	return all
}

// spreadFields lists the required fields first, as they have the first claim on a name that two objects share.
func (m *media) spreadFields() []string {
	var names []string
	for _, s := range m.shape {
		names = append(names, s.Required...)
	}
	return slices.DeleteFunc(distinct(append(names, m.shape.FieldNames()...)), func(name string) bool {
		field := m.shape.Field(name)
		return !isSpread(m.encoding[name].SerializationMethod(), field) || len(field.FieldNames()) == 0
	})
}

func (m *media) check(body any) []string { return m.validator.check(body, subject{whole: "the body"}) }

// mediaFor returns the operation's first media type that a name matches, or nil.
func (d *decoder) mediaFor(name string) *media {
	for _, m := range d.media {
		if m.name == name || m.name == "*/*" {
			return m
		}
		if fits, _ := path.Match(m.name, name); fits {
			return m
		}
	}
	return nil
}

// readBody decodes and checks a body, and puts the result into in.
func (d *decoder) readBody(contentType string, body []byte, in *Request) {
	if len(body) == 0 && !d.bodyRequired {
		return
	}
	sent := baseMediaType(contentType)
	m := d.mediaFor(sent)
	switch {
	case len(body) == 0 && (m == nil || sent != formMedia): // An empty form is a form with no fields.
		in.Problems = append(in.Problems, bodyIsRequired)
	case m == nil:
		in.Body = undescribedBody(contentType, body)
		if len(d.media) > 0 {
			in.Unsupported = true
			in.Problems = append(in.Problems, d.unsupported(sent))
		}
	default:
		v, checkable, err := m.decode(contentType, body)
		in.Body = v
		if err != nil {
			in.Problems = append(in.Problems, err.Error())
		} else if checkable {
			in.Problems = append(in.Problems, m.check(v)...)
		}
	}
}

func (d *decoder) unsupported(got string) string {
	var names []string
	for _, m := range d.media {
		names = append(names, m.name)
	}
	return fmt.Sprintf("the Content-Type header must be %s, not %s", either(distinct(names)), value.Short(got))
}

// undescribedBody decodes a body that no schema applies to, so that the ids in it are still seen.
func undescribedBody(contentType string, body []byte) any {
	if v, err := value.ParseJSON(body); err == nil {
		return v
	}
	v, _, _ := new(media).decode(contentType, body)
	return v
}

// decode returns a body as a JSON value. One in another notation, such as XML, stays text that cannot be checked.
func (m *media) decode(contentType string, body []byte) (v any, checkable bool, err error) {
	var form field
	switch name := baseMediaType(contentType); {
	case isJSON(name):
		v, err = value.ParseJSON(body)
		if err != nil {
			return asText(body), false, fmt.Errorf("the body is not valid JSON: %w", err)
		}
		return v, true, nil
	case name == formMedia:
		if problem := form.addEncoded(string(body), m.shape.Declares); problem != "" {
			err = errors.New("in the body, " + problem)
		}
	case name == multipartMedia:
		if cause := form.addParts(contentType, body, m.shape.Declares); cause != nil {
			err = fmt.Errorf("the body is not valid %s: %w", name, cause)
		}
	case name == "text/plain" || m.name == "*/*":
		v, fits := typedValue(asText(body), m.shape)
		return v, fits || name == "text/plain" && !m.shape.Allows("object") && !m.shape.Allows("array"), nil
	default:
		return asText(body), false, nil
	}
	return m.typedForm(&form), true, err
}

// typedForm turns the fields of a form into the object that the media type's schema calls for.
func (m *media) typedForm(form *field) map[string]any {
	for _, name := range m.spread {
		form.gather(name, m.shape.Field(name), m.shape.Declares)
	}
	for name, f := range form.members {
		if encoding := m.encoding[name]; encoding != nil {
			if isJSON(baseMediaType(encoding.ContentType)) && encoding.Style == "" && encoding.Explode == nil {
				f.unquote()
			}
			method := encoding.SerializationMethod()
			form.members[name] = f.split(m.shape.Field(name), delimiter(method), method.Explode)
		}
	}
	return form.typedObject(m.shape)
}

// addParts adds the parts of a multipart body.
func (f *field) addParts(contentType string, body []byte, declared func(name string) bool) error {
	_, params, _ := mime.ParseMediaType(contentType)
	if params["boundary"] == "" {
		return errors.New("the Content-Type header names no boundary")
	}
	parts := multipart.NewReader(bytes.NewReader(body), params["boundary"])
	for {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF means that the body was cut short
			return nil
		} else if err != nil {
			return err
		}
		data, err := io.ReadAll(part)
		if err != nil {
			return err
		}
		var v any = asText(data)
		if isJSON(baseMediaType(part.Header.Get("Content-Type"))) && part.FileName() == "" {
			if decoded, err := value.ParseJSON(data); err == nil {
				v = parsed{decoded}
			}
		}
		f.add(part.FormName(), v, declared)
	}
}

// asText returns data as a string, or its size when it is not text.
func asText(data []byte) string {
	if utf8.Valid(data) {
		return string(data)
	}
	return fmt.Sprintf("(%d bytes)", len(data))
}
