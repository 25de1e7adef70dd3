package shape

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/baton/internal/value"
)

// list returns the shortest list that fits s.
func (f Filler) list(s *Shape, name string, depth int) []any {
	const triesPerItem = 4 // A schema may allow fewer values than it asks for.
	list, tries := make([]any, s.minItems), 0
	// In a schema that requires itself, the lists far down are so many that varying them all would take minutes.
	mustDiffer := s.unique && !f.Plain && f.inventing == 0 && depth <= maxDepth/2
	for i := range list {
		plain := f.nth(i).make(s.item(i), name, depth+1)
		list[i] = plain
		isSame := func(earlier any) bool { return value.Equal(earlier, list[i]) }
		for mustDiffer && tries < triesPerItem*len(list) && slices.ContainsFunc(list[:i], isSame) {
			tries++
			list[i] = f.nth(i).variant(s.item(i), name, plain, tries)
		}
	}
	return list
}

// maxInventing ends the variants of a schema that holds itself.
const maxInventing = 4

// variant returns the nth of the values that fit s, of which plain is one or is nil. Most of them differ.
func (f Filler) variant(s *Shape, name string, plain any, n int) any {
	if branches := s.below().branches; len(branches) > 0 {
		return f.variant(branches[n%len(branches)], name, nil, n/len(branches))
	}
	if s != nil && len(s.Enum) > 0 {
		return s.Enum[n%len(s.Enum)]
	}
	if plain == nil || s == nil {
		f.inventing++
		plain = f.make(s, name, 0)
	}
	if f.inventing > maxInventing {
		return plain
	}
	switch plain := plain.(type) {
	case bool:
		return n%2 == 1
	case string:
		return s.otherText(plain, n)
	case []any:
		first := value.Loc{0}
		return value.Set(plain, first, f.variant(s.item(0), name, first.In(plain), n))
	case map[string]any:
		return f.otherObject(s, plain, n)
	case nil:
		return nil
	default:
		number, _ := strconv.ParseFloat(value.Text(plain), 64)
		steps := float64((n + 1) / 2 * (n%2*2 - 1)) // 1, -1, 2, -2 and so on, since either limit may be near
		return s.nearest(number + steps*cmp.Or(s.step, s.finestStep()))
	}
}

func (s *Shape) otherText(plain string, n int) any {
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if t, err := time.Parse(layout, plain); err == nil {
			return t.AddDate(0, 0, n).Format(layout)
		}
	}
	numbered := plain + strconv.Itoa(n)
	if before, after, isAddress := strings.Cut(plain, "@"); isAddress {
		numbered = before + strconv.Itoa(n) + "@" + after
	}
	if s.Accepts(numbered) {
		return numbered
	}
	return s.Random(NewRandom(numbered))
}

// otherObject varies the fields of an object, or one that it may have if it needs none.
func (f Filler) otherObject(s *Shape, plain map[string]any, n int) any {
	names := slices.Collect(maps.Keys(plain))
	if len(names) == 0 {
		names = append(slices.Clone(s.Names()), word)[:1]
	}
	other := map[string]any{}
	for _, name := range names {
		other[name] = f.variant(s.Field(name), name, plain[name], n)
	}
	return other
}

// finestStep returns a distance between numbers that leaves room for many, where s sets none.
func (s *Shape) finestStep() float64 {
	if s.Type == "number" && s.low != nil && s.high != nil {
		return min(1, (*s.high-*s.low)/100)
	}
	return 1
}
