package shape

import (
	"fmt"
	"maps"
	"slices"

	"example.com/baton/internal/value"
)

// Mismatch says what a trusting [Filler] would drop from v, which stands at the given place: a wrong
// type, a value outside an enum, or a field that its object refuses. It returns "" if all is kept.
func (s *Shape) Mismatch(at value.Loc, v any) string {
	if s == nil || v == nil {
		return ""
	}
	s = s.Branch(v)
	switch v := v.(type) {
	case map[string]any:
		if s.hasType(v) {
			return s.fieldMismatch(at, v)
		}
	case []any:
		if s.hasType(v) {
			return s.itemMismatch(at, v)
		}
	default:
		if _, ok := (Filler{Trust: true}).Fit(s, "", v); ok {
			return ""
		}
	}
	if len(s.Enum) > 0 {
		return fmt.Sprintf("%s is %s, and must be one of %s", at, value.Short(v), value.Short(s.Enum))
	}
	return fmt.Sprintf("%s is %s, and must be of type %s", at, value.Short(v), s.Type)
}

func (s *Shape) fieldMismatch(at value.Loc, object map[string]any) string {
	for _, name := range slices.Sorted(maps.Keys(object)) {
		field := s.below().fields[name]
		if field == nil && s.closed {
			nearest, _ := value.Nearest(name, s.Names())
			return fmt.Sprintf("%s is no field of the record; the nearest is %q", append(at, name), nearest)
		}
		if problem := field.Mismatch(append(at, name), object[name]); problem != "" {
			return problem
		}
	}
	return ""
}

func (s *Shape) itemMismatch(at value.Loc, list []any) string {
	for i, item := range list {
		if problem := s.item(i).Mismatch(append(at, i), item); problem != "" {
			return problem
		}
	}
	return ""
}
