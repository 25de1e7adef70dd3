package shape

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

const (
	word     = "filler" // the text that stands where nothing more is asked
	dateTime = "2025-01-01T00:00:00Z"
	unixTime = "1735689600"
	maxDepth = 10 // ends a schema that requires itself
)

// Make returns a value that fits s, for a field of the given name: its example, or else the plainest.
func (f Filler) Make(s *Shape, name string) any { return f.make(s, name, 0) }

func (f Filler) make(s *Shape, name string, depth int) any {
	if s == nil {
		return word
	}
	if v, ok := f.implied(s, name, depth); ok {
		return v
	}
	if s.Nullable && depth > 0 || s.Type == "null" || depth > maxDepth {
		return nil
	}
	if branches := s.below().branches; len(branches) > 0 {
		return f.make(slices.MinFunc(branches, func(a, b *Shape) int { return a.weight() - b.weight() }), name, depth)
	}
	for _, option := range s.Enum {
		if option != nil && s.hasType(option) {
			return option
		}
	}
	switch s.Type {
	case "object":
		return f.fitObject(s, nil, depth)
	case "array":
		return f.list(s, name, depth)
	case "boolean":
		return false
	}
	if f.IsID != nil && f.IsID(name) {
		return f.id(s, name)
	}
	if f.mayUseExample(s) {
		return s.Example
	}
	if s.Type == "integer" || s.Type == "number" {
		return s.number(name)
	}
	return s.text(name)
}

// mayUseExample reports whether s has a text or a number for an example. Real examples often break their schemas.
func (f Filler) mayUseExample(s *Shape) bool {
	text, isText := s.Example.(string)
	isFree := isText && text != "" && (f.IsSeeded == nil || !f.IsSeeded(text))
	return !f.Plain && (isFree || value.IsNumber(s.Example)) && s.Accepts(s.Example)
}

// weight orders branches so that a scalar, which cannot recurse, is chosen first.
func (s *Shape) weight() int {
	switch s.Type {
	case "null":
		return 2
	case "object", "array", "":
		return 1
	}
	return 0
}

// implied returns the value that the description itself gives a field. Real defaults are often wrong.
func (f Filler) implied(s *Shape, name string, depth int) (any, bool) {
	f.Trust = false
	if s.Default != nil && depth <= maxDepth {
		return f.fit(s, name, s.Default, depth+1)
	}
	if len(s.Enum) == 1 && s.hasType(s.Enum[0]) {
		return s.Enum[0], true
	}
	return nil, false
}

// id returns an id that names nothing and, if s allows, looks like no other.
func (f Filler) id(s *Shape, name string) (id any) {
	random := NewRandom(f.Salt, name)
	for range 20 {
		id = word + random.Letters(6)
		if !s.Accepts(id) {
			id = s.Random(random)
		}
		if f.Taken == nil || !f.Taken(value.Text(id)) {
			break
		}
	}
	if f.Made != nil {
		f.Made(value.Text(id))
	}
	return id
}

func (s *Shape) number(name string) json.Number {
	if strings.Contains(s.Format, "time") || strings.HasSuffix(name, "_at") || name == "created" {
		if s.inLimits(json.Number(unixTime)) {
			return unixTime
		}
	}
	return s.nearest(0)
}

// nearest returns a number within the limits of s that is close to n, and whole if it can be.
func (s *Shape) nearest(n float64) json.Number {
	step := cmp.Or(s.step, 1)
	if s.low != nil && n < *s.low {
		n = math.Ceil(*s.low/step) * step
	}
	if s.high != nil && n > *s.high {
		n = math.Floor(*s.high/step) * step
	}
	if s.low != nil && s.high != nil && n < *s.low {
		n = (*s.low + *s.high) / 2
	}
	return json.Number(strconv.FormatFloat(n+0, 'f', -1, 64))
}

func (s *Shape) text(name string) any {
	example, _ := s.Example.(string)
	usual := sampleOf(s.Format)
	for _, w := range slices.Backward(naming.Words(name)) {
		usual = cmp.Or(usual, sampleOf(w))
	}
	usual = cmp.Or(usual, word)
	if isNumeral(example) && usual == word {
		usual = "0" // a decimal that travels as text
	}
	padded := usual + strings.Repeat("x", max(0, s.minLength-len(usual)))
	if s.Accepts(padded) {
		return padded
	}
	return s.Random(NewRandom(name))
}

func isNumeral(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

// sampleOf returns a text of the kind that a format, or a word in a field's name, asks for.
func sampleOf(kind string) string {
	switch kind {
	case "date-time":
		return dateTime
	case "date":
		return dateTime[:10]
	case "time":
		return dateTime[11:]
	case "duration":
		return "P1D"
	case "email", "idn-email":
		return word + "@example.com"
	case "uri", "url", "iri", "uri-reference":
		return "https://example.com/" + word
	case "hostname":
		return "example.com"
	case "ipv4":
		return "192.0.2.1"
	case "ipv6":
		return "2001:db8::1"
	case "byte":
		return "ZmlsbGVy"
	case "decimal", "int32", "int64", "amount":
		return "0"
	case "currency":
		return "XXX" // ISO 4217's "no currency"
	}
	return ""
}
