package shape

import (
	"encoding/binary"
	"hash/fnv"
	"math/rand/v2"
	"regexp/syntax"
	"strings"

	"github.com/google/uuid"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

const (
	digits = "0123456789"
	lower  = "abcdefghijklmnopqrstuvwxyz"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// Random is a stream of choices that depends only on the words that it was made from.
type Random struct{ source rand.PCG }

// NewRandom returns the stream for some words.
func NewRandom(words ...string) *Random {
	hash := fnv.New64a()
	for _, w := range words {
		_, _ = hash.Write(append([]byte(w), 0))
	}
	r := new(Random)
	r.source.Seed(hash.Sum64(), hash.Sum64())
	return r
}

// Below returns a number from 0 up to, but not including, n.
func (r *Random) Below(n int) int { return int(r.source.Uint64() % uint64(n)) }

// Letters returns n lower-case letters.
func (r *Random) Letters(n int) string { return r.Like(strings.Repeat("z", n)) }

// Like returns text with each digit and letter replaced by another of its kind. Hexadecimal stays so.
func (r *Random) Like(text string) string {
	if naming.IsUUID(text) {
		return r.uuid()
	}
	letters := len(lower)
	if strings.Trim(text, "0123456789abcdefABCDEF-") == "" {
		letters = 6
	}
	return strings.Map(func(c rune) rune {
		for _, kind := range []string{digits, lower[:letters], upper[:letters]} {
			if strings.ContainsRune(kind, c) {
				return rune(kind[r.Below(len(kind))])
			}
		}
		return c
	}, text)
}

func (r *Random) uuid() string {
	var id uuid.UUID
	binary.BigEndian.PutUint64(id[:], r.source.Uint64())
	binary.BigEndian.PutUint64(id[8:], r.source.Uint64())
	id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80 // version 4
	return id.String()
}

// Random returns a number or a text that fits s, if one can be found.
func (s *Shape) Random(r *Random) any {
	if branches := s.below().branches; len(branches) > 0 {
		return branches[0].Random(r)
	}
	switch {
	case len(s.Enum) > 0:
		return s.Enum[r.Below(len(s.Enum))]
	case s.Type == "integer" || s.Type == "number":
		n := 1_900_000_000 + r.Below(100_000_000)
		if s.high != nil && *s.high >= 2 && *s.high < float64(n) {
			n = int(*s.high) - r.Below(int(*s.high)/2)
		}
		return s.nearest(float64(n))
	case s.Format == "uuid":
		return r.uuid()
	}
	for _, pattern := range s.patterns {
		for try := range 40 {
			if text := r.matching(pattern, max(s.minLength, 8)*(40-try)/20); s.Accepts(text) {
				return text
			}
		}
	}
	if example, ok := s.Example.(string); ok && len(s.patterns) > 0 {
		return example
	}
	if usual := sampleOf(s.Format); usual != "" && s.Accepts(usual) {
		return usual
	}
	length := max(s.minLength, 12)
	if s.maxLength != nil {
		length = int(min(uint64(length), *s.maxLength))
	}
	return r.Letters(length)
}

// ecmaOnly matches what Go's parser lacks: a lookaround, and the escape \u0041.
var ecmaOnly = value.Pattern(`\(\?<?[=!](?:[^()\\]|\\.|\([^()]*\))*\)|\\u[[:xdigit:]]{4}`)

// matching returns a text that is likely to match pattern, with repeats of up to stretch items.
func (r *Random) matching(pattern string, stretch int) string {
	pattern = ecmaOnly().ReplaceAllStringFunc(pattern, func(part string) string {
		if code, ok := strings.CutPrefix(part, `\u`); ok {
			return `\x{` + code + `}`
		}
		return ""
	})
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return ""
	}
	var text strings.Builder
	r.write(&text, tree, stretch)
	return text.String()
}

// write adds to text what one node of a parsed pattern matches.
func (r *Random) write(text *strings.Builder, node *syntax.Regexp, stretch int) {
	parts, times := node.Sub, 1
	switch node.Op {
	case syntax.OpLiteral:
		text.WriteString(string(node.Rune))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		text.WriteRune(r.within([]rune{'0', 'z'}))
	case syntax.OpCharClass:
		text.WriteRune(r.within(node.Rune))
	case syntax.OpAlternate:
		parts = parts[r.Below(len(parts)):][:1]
	case syntax.OpQuest:
		times = r.Below(2)
	case syntax.OpStar, syntax.OpPlus:
		times = max(1, stretch/2)
	case syntax.OpRepeat:
		times = max(node.Min, stretch/2)
		if node.Max >= 0 {
			times = min(times, node.Max)
		}
	default:
	}
	if times > 1 {
		stretch = 2 // Nested repeats would multiply.
	}
	for range times {
		for _, part := range parts {
			r.write(text, part, stretch)
		}
	}
}

// within picks from a class, given as pairs of first and last rune. It prefers letters and digits.
func (r *Random) within(ranges []rune) rune {
	var plain []rune
	for _, c := range digits + lower + upper {
		for i := 0; i < len(ranges); i += 2 {
			if ranges[i] <= c && c <= ranges[i+1] {
				plain = append(plain, c)
			}
		}
	}
	switch {
	case len(plain) > 0:
		return plain[r.Below(len(plain))]
	case len(ranges) > 0:
		return ranges[len(ranges)-2]
	}
	return 'x'
}
