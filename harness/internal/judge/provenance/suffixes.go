package provenance

import (
	"index/suffixarray"
	"iter"
	"slices"
	"strings"
)

// plainSearches is how many searches read every entry of an index. Building a suffix array costs about
// as much as that many.
const plainSearches = 200

// suffixes keeps a trace with many ids from reading all its texts once for each of them.
type suffixes struct {
	searches int
	array    *suffixarray.Index // of all the texts, joined and in lower case
	starts   []int              // where each text starts in the array, and where the last one ends
}

// candidates yields, in order, the entries before an event that hold piece in any case. It may yield others too.
func (x *index) candidates(piece string, before int) iter.Seq[entry] {
	entries := x.all
	x.suffixes.searches++
	if x.suffixes.searches > plainSearches && piece != "" {
		entries = x.suffixes.filter(x.all, piece)
	}
	return func(yield func(entry) bool) {
		for _, e := range entries {
			if e.at >= before || !yield(e) {
				return
			}
		}
	}
}

func (s *suffixes) build(all []entry) {
	var joined []byte
	for _, e := range all {
		s.starts = append(s.starts, len(joined))
		joined = append(joined, strings.ToLower(e.text)...)
	}
	s.starts = append(s.starts, len(joined))
	s.array = suffixarray.New(joined)
}

// filter returns the entries that hold piece, each with the offset of its first copy.
func (s *suffixes) filter(all []entry, piece string) (kept []entry) {
	if s.array == nil {
		s.build(all)
	}
	offsets := s.array.Lookup([]byte(strings.ToLower(piece)), len(all))
	if len(offsets) == len(all) {
		return all // The piece is so common that filtering gains nothing.
	}
	slices.Sort(offsets)
	end := 0
	for _, offset := range offsets {
		if offset < end {
			continue // This entry has been kept already.
		}
		next, _ := slices.BinarySearch(s.starts, offset+1)
		e, start := all[next-1], s.starts[next-1]
		end = s.starts[next]
		if end-start == len(e.text) { // The offset is of no use if lower case has another length.
			e.skip = offset - start
		}
		kept = append(kept, e)
	}
	return kept
}

// tail returns the entry's text from a safe distance before the first place at which the id may stand.
func (e entry) tail(id string) string { return e.text[max(e.skip-3*len(id)-16, 0):] }

// around yields parts of a text, so that each copy of piece lies in one with at least reach bytes on either side.
func around(text, piece string, reach int) iter.Seq[string] {
	if piece == "" {
		return slices.Values([]string{text})
	}
	return func(yield func(string) bool) {
		for from := 0; from < len(text); from += reach {
			i := strings.Index(text[from:], piece)
			if i < 0 {
				return
			}
			from += i
			if !yield(text[max(from-reach, 0):min(from+len(piece)+2*reach, len(text))]) {
				return
			}
		}
	}
}

// longest returns the first of the longest texts, or "".
func longest(texts []string) (found string) {
	for _, text := range texts {
		if len(text) > len(found) {
			found = text
		}
	}
	return found
}
