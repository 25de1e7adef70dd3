package shape

import (
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"example.com/baton/internal/value"
)

// Filler completes values. The same filler gives the same result for the same value and shape.
type Filler struct {
	Salt  string                 // tells apart the ids that are filled into different records
	IsID  func(name string) bool // which fields hold ids
	Taken func(id string) bool   // the ids that filler must not repeat
	Made  func(id string)        // is told each id that is made up
	// IsSeeded tells the examples that filler must not use, or two records would match one search.
	IsSeeded func(text string) bool
	// Plain uses no example, and lets the items of a list be alike.
	Plain bool
	// Trust keeps what a person wrote, even if it is null or breaks a pattern, a format or a bound.
	Trust bool

	inventing int // how many values around this one were made only to tell the items of a list apart
}

// Done wraps a part of a value that [Filler.Fit] must take as it is.
type Done struct{ Value any }

// Fit returns v as s wants it: required fields are filled in, write-only ones are left out, and parts
// that cannot fit are dropped or replaced. It reports false if v as a whole cannot fit.
func (f Filler) Fit(s *Shape, name string, v any) (any, bool) { return f.fit(s, name, v, 0) }

func (f Filler) fit(s *Shape, name string, v any, depth int) (any, bool) {
	if done, ok := v.(Done); ok {
		return done.Value, true
	}
	if v == nil {
		return nil, s == nil || s.Nullable || f.Trust
	}
	s = s.Branch(v)
	switch v := v.(type) {
	case map[string]any:
		if s == nil || s.hasType(v) {
			return f.fitObject(s, v, depth), true
		}
		return nil, false
	case []any:
		if s == nil || s.hasType(v) {
			return f.fitList(s, name, v, depth)
		}
		return nil, false
	}
	if s == nil {
		return v, true
	}
	if !s.hasType(v) {
		v = s.convert(v)
	}
	return v, s.hasType(v) && s.inEnum(v) && (f.Trust || s.inLimits(v))
}

// convert respells a scalar in the type of s, as when a path's "12" becomes a record's 12.
func (s *Shape) convert(v any) any {
	text := value.Text(v)
	if s.Type == "string" {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil && s.Format == "date-time" {
			return time.Unix(n, 0).UTC().Format(time.RFC3339)
		}
		return text
	}
	if parsed, err := value.ParseJSON([]byte(text)); err == nil {
		switch parsed.(type) {
		case json.Number, bool:
			return parsed
		}
	}
	return v
}

func (f Filler) fitObject(s *Shape, object map[string]any, depth int) map[string]any {
	c := s.below()
	out := make(map[string]any, len(object))
	for name, v := range object {
		field, declared := c.fields[name]
		if !declared {
			field = c.extra
		}
		if !declared && s.Closed() || field != nil && field.WriteOnly {
			continue
		}
		if v, ok := f.fit(field, name, v, depth); ok {
			out[name] = v
		}
	}
	if s != nil {
		f.complete(s, out, depth)
	}
	return out
}

// complete adds to object what s requires or implies.
func (f Filler) complete(s *Shape, object map[string]any, depth int) {
	c := s.below()
	lacks := func(name string) bool {
		_, has := object[name]
		return !has && (c.fields[name] == nil || !c.fields[name].WriteOnly)
	}
	if name := s.tag.field; name != "" && lacks(name) && c.fields[name].Accepts(s.tag.value) {
		object[name] = s.tag.value
	}
	for _, name := range s.Required {
		if lacks(name) {
			object[name] = f.make(c.fields[name], name, depth+1)
		}
	}
	for _, name := range c.implied {
		if lacks(name) {
			if v, ok := f.implied(c.fields[name], name, depth+1); ok {
				object[name] = v
			}
		}
	}
	for i := 0; len(object) < s.minProps; i++ {
		name, field := word+strconv.Itoa(i), c.extra
		if i < len(c.names) {
			name, field = c.names[i], c.fields[c.names[i]]
		}
		if lacks(name) {
			object[name] = f.make(field, name, depth+1)
		}
	}
}

func (f Filler) fitList(s *Shape, name string, list []any, depth int) (any, bool) {
	out := make([]any, len(list))
	for i, item := range list {
		fitted, ok := f.nth(i).fit(s.item(i), name, item, depth)
		if !ok {
			return nil, false
		}
		out[i] = fitted
	}
	if s == nil || f.Trust {
		return out, true
	}
	return out, len(out) >= s.minItems && (s.maxItems == nil || uint64(len(out)) <= *s.maxItems)
}

func (s *Shape) item(i int) *Shape {
	if tuple := s.below().tuple; i < len(tuple) {
		return tuple[i]
	}
	return s.below().items
}

// Salted returns f with another [Filler.Salt].
func (f Filler) Salted(salt string) Filler {
	f.Salt = salt
	return f
}

// nth returns the filler for the item of a list, whose ids differ from those of the other items.
func (f Filler) nth(i int) Filler { return f.Salted(f.Salt + "/" + strconv.Itoa(i)) }

// Branch returns the branch of a oneOf or anyOf that suits v best, or s itself if it has none.
func (s *Shape) Branch(v any) *Shape {
	best, top := s, 0
	for i, branch := range s.below().branches {
		branch = branch.Branch(v)
		if score := branch.suits(v); i == 0 || score > top {
			best, top = branch, score
		}
	}
	return best
}

// suits scores a branch. A wrong type counts most, then a wrong tag, then the fields in common.
func (s *Shape) suits(v any) int {
	object, isObject := v.(map[string]any)
	switch {
	case !s.hasType(v):
		return -1e6
	case !isObject && !s.Accepts(v):
		return -1e3
	}
	score := 0
	for name, item := range object {
		switch field := s.below().fields[name]; {
		case name == s.tag.field && item == any(s.tag.value):
			score += 1e3
		case field != nil && item != nil && !field.inEnum(item):
			score -= 1e3
		case field != nil:
			score += 10
		case s.closed:
			score -= 10
		}
	}
	// A branch for a deleted record asks for little, and must not win a bare record for that.
	if _, says := object["deleted"]; !says && slices.Contains(s.Required, "deleted") {
		score -= 100
	}
	return score
}
