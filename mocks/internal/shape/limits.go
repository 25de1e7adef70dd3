package shape

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/getkin/kin-openapi/openapi3"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/schemas"
	"example.com/baton/internal/value"
)

// limits are the tightest bounds that any part of a shape sets.
type limits struct {
	low, high                     *float64
	step                          float64
	minLength, minItems, minProps int
	maxLength, maxItems           *uint64
	patterns                      []string
	closed, unique                bool
}

// narrow tightens the limits by those of one more schema.
func (l *limits) narrow(part *openapi3.Schema) {
	if low, ok := bound(part.Min, part.ExclusiveMin, math.Inf(1)); ok && (l.low == nil || low > *l.low) {
		l.low = &low
	}
	if high, ok := bound(part.Max, part.ExclusiveMax, math.Inf(-1)); ok && (l.high == nil || high < *l.high) {
		l.high = &high
	}
	if part.MultipleOf != nil {
		l.step = *part.MultipleOf
	}
	const most = 1 << 12 // Filler stays small, even if that breaks an absurd schema.
	l.minLength = max(l.minLength, int(min(part.MinLength, most)))
	l.minItems = max(l.minItems, int(min(part.MinItems, 100)))
	l.minProps = max(l.minProps, int(min(part.MinProps, 100)))
	l.maxLength = least(l.maxLength, part.MaxLength)
	l.maxItems = least(l.maxItems, part.MaxItems)
	l.unique = l.unique || part.UniqueItems
	if part.Pattern != "" {
		l.patterns = append(l.patterns, part.Pattern)
	}
	for _, has := range []*bool{part.AdditionalProperties.Has, part.UnevaluatedProperties.Has} {
		l.closed = l.closed || has != nil && !*has && len(part.PatternProperties) == 0
	}
}

// bound returns the last number that a limit allows, in either version's spelling of "exclusive".
func bound(limit *float64, exclusive openapi3.ExclusiveBound, inward float64) (float64, bool) {
	switch {
	case exclusive.Value != nil:
		return math.Nextafter(*exclusive.Value, inward), true
	case limit == nil:
		return 0, false
	case exclusive.Bool != nil && *exclusive.Bool:
		return math.Nextafter(*limit, inward), true
	}
	return *limit, true
}

func least(a, b *uint64) *uint64 {
	if a == nil || b != nil && *b < *a {
		return b
	}
	return a
}

// Accepts reports whether a text, number or boolean fits s as it is.
func (s *Shape) Accepts(v any) bool {
	if s == nil {
		return true
	}
	if branches := s.below().branches; len(branches) > 0 {
		return slices.ContainsFunc(branches, func(b *Shape) bool { return b.Accepts(v) })
	}
	return s.hasType(v) && s.inEnum(v) && s.inLimits(v)
}

func (s *Shape) hasType(v any) bool {
	is := func(kind string) bool { return s.Type == kind || slices.Contains(s.types, kind) }
	if value.IsNumber(v) && is("integer") && !strings.ContainsAny(value.Text(v), ".eE") {
		return true
	}
	return s.Type == "" || is(value.TypeOf(v))
}

func (s *Shape) inEnum(v any) bool {
	return len(s.Enum) == 0 || slices.ContainsFunc(s.Enum, func(option any) bool { return value.Equal(option, v) })
}

func (s *Shape) inLimits(v any) bool {
	switch v := v.(type) {
	case json.Number:
		if s.low == nil && s.high == nil {
			return true
		}
		n, _ := v.Float64()
		return (s.low == nil || n >= *s.low) && (s.high == nil || n <= *s.high)
	case string:
		length := utf8.RuneCountInString(v)
		fitsLength := length >= s.minLength && (s.maxLength == nil || uint64(length) <= *s.maxLength)
		breaks := func(pattern string) bool { return !schemas.MatchPattern(pattern, v) }
		return fitsLength && hasFormat(v, s.Format) && !slices.ContainsFunc(s.patterns, breaks)
	}
	return true
}

// hasFormat checks the formats that clients parse.
func hasFormat(text, format string) bool {
	var err error
	switch format {
	case "uuid":
		return naming.IsUUID(text)
	case "date":
		_, err = time.Parse(time.DateOnly, text)
	case "date-time":
		_, err = time.Parse(time.RFC3339, text)
	}
	return err == nil
}
