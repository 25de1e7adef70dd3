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
	for i := range list {
		list[i] = f.nth(i).make(s.item(i), name, depth+1)
		isSame := func(earlier any) bool { return value.Equal(earlier, list[i]) }
		for s.unique && !f.Plain && tries < triesPerItem*len(list) && slices.ContainsFunc(list[:i], isSame) {
			tries++
			list[i] = f.nth(i).variant(s.item(i), name, tries, depth+1)
		}
	}
	return list
}

// variant returns the nth of the values that fit s. Most of them differ from each other.
func (f Filler) variant(s *Shape, name string, n, depth int) any {
	if branches := s.below().branches; len(branches) > 0 && depth <= maxDepth {
		return f.variant(branches[n%len(branches)], name, n/len(branches), depth+1)
	}
	if s != nil && len(s.Enum) > 0 {
		return s.Enum[n%len(s.Enum)]
	}
	switch plain := f.make(s, name, 0).(type) {
	case bool:
		return n%2 == 1
	case string:
		return s.otherText(plain, n)
	case []any:
		if len(plain) == 0 {
			plain = append(plain, nil)
		}
		plain[0] = f.variant(s.item(0), name, n, maxDepth+1)
		return plain
	case map[string]any:
		return f.otherObject(s, plain, n, depth)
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
func (f Filler) otherObject(s *Shape, plain map[string]any, n, depth int) any {
	if depth > maxDepth {
		return plain
	}
	names := slices.Collect(maps.Keys(plain))
	if len(names) == 0 {
		names = append(slices.Clone(s.Names()), word)[:1]
	}
	for _, name := range names {
		plain[name] = f.variant(s.Field(name), name, n, depth+1)
	}
	return plain
}

// finestStep returns a distance between numbers that leaves room for many, where s sets none.
func (s *Shape) finestStep() float64 {
	if s.Type == "number" && s.low != nil && s.high != nil {
		return min(1, (*s.high-*s.low)/100)
	}
	return 1
}
