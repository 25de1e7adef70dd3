package rules

import (
	"index/suffixarray"
	"iter"
	"slices"
	"strings"
)

// plainSearches is how many searches look at every sighting. Indexing them costs about as much as that.
const plainSearches = 50

// A sieve keeps a story with many ids from reading all its texts once for each.
type sieve struct {
	searches int
	suffixes *suffixarray.Index // of all the texts, joined and in lower case
	starts   []int              // where each text starts in that, and where the last ends
}

// near yields, in order, the sightings before an event that hold piece in any case, and perhaps others.
func (x *index) near(piece string, before int) iter.Seq[sighting] {
	candidates := x.all
	if x.searches++; x.searches > plainSearches && piece != "" {
		candidates = x.sift(x.all, piece)
	}
	return func(yield func(sighting) bool) {
		for _, seen := range candidates {
			if seen.at >= before || !yield(seen) {
				return
			}
		}
	}
}

func (s *sieve) sift(all []sighting, piece string) (kept []sighting) {
	if s.suffixes == nil {
		var joined []byte
		for _, seen := range all {
			s.starts, joined = append(s.starts, len(joined)), append(joined, strings.ToLower(seen.text)...)
		}
		s.starts, s.suffixes = append(s.starts, len(joined)), suffixarray.New(joined)
	}
	places := s.suffixes.Lookup([]byte(strings.ToLower(piece)), len(all))
	if len(places) == len(all) { // It is so common that sifting gains nothing.
		return all
	}
	slices.Sort(places)
	end := 0
	for _, offset := range places {
		if offset < end {
			continue
		}
		i, _ := slices.BinarySearch(s.starts, offset+1)
		seen, start := all[i-1], s.starts[i-1]
		if end = s.starts[i]; end-start == len(seen.text) { // Lower case may have another length.
			seen.skip = offset - start
		}
		kept = append(kept, seen)
	}
	return kept
}

// tail returns the text from a safe distance before the first place at which id may stand.
func (seen sighting) tail(id string) string { return seen.text[max(seen.skip-3*len(id)-16, 0):] }

// around yields parts of a text, so that each copy of piece lies in one with at least reach bytes on either side.
func around(text, piece string, reach int) iter.Seq[string] {
	if piece == "" {
		return slices.Values([]string{text})
	}
	return func(yield func(string) bool) {
		for from := 0; from < len(text); from += reach {
			i := strings.Index(text[from:], piece)
			if from += i; i < 0 || !yield(text[max(from-reach, 0):min(from+len(piece)+2*reach, len(text))]) {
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
