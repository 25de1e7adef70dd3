package naming

import (
	"iter"
	"strings"
)

const uuidLength = 36

// stampAtStart matches a UUID or a timestamp at the start of a text. A date alone is neither, because
// it is more often data than the day of the run.
var stampAtStart = Pattern(`^(?:(?i:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})` +
	`|\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)`)

// IsUUID reports whether text is one UUID and nothing else.
func IsUUID(text string) bool {
	return len(text) == uuidLength && text[8] == '-' && stampAtStart().FindString(text) == text
}

// Stamps yields each UUID and each ISO 8601 timestamp in a text, after the offset at which it starts.
// These are the values that a program may make anew on every run.
func Stamps(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		// Trying the pattern only in front of a dash is many times faster than searching with it.
		for done, from := 0, 0; ; {
			dash := strings.IndexByte(text[from:], '-')
			if dash < 0 {
				return
			}
			dash += from
			from = dash + 1
			start, found := stampAround(text, done, dash)
			if found == "" {
				continue
			}
			if !yield(start, found) {
				return
			}
			done = start + len(found)
			from = done
		}
	}
}

// stampAround returns the stamp whose first dash is the given one. It starts no earlier than floor.
func stampAround(text string, floor, dash int) (start int, found string) {
	const longest = 48
	for _, form := range [...]struct{ beforeDash, toNextDash int }{{8, 5}, {4, 3}} {
		start = dash - form.beforeDash
		next := dash + form.toNextDash
		if start < floor || next >= len(text) || text[next] != '-' {
			continue
		}
		if found = stampAtStart().FindString(text[start:min(start+longest, len(text))]); found != "" {
			return start, found
		}
	}
	return 0, ""
}

var timeWords = SetOf("time timestamp datetime ts at created updated expires")

// IsTimeField reports whether a field is named for a point in time, so that a number in it may be a Unix time.
func IsTimeField(name string) bool {
	words := Words(name)
	if n := len(words); n > 1 && (words[n-1] == "ms" || words[n-1] == "millis") {
		words = words[:n-1]
	}
	return len(words) > 0 && timeWords[words[len(words)-1]]
}
