package naming

import (
	"regexp"
	"sync"
	"sync/atomic"
)

// MostTools is how many tools' descriptions are remembered. Every conversation of a log repeats the same few.
const MostTools = 2000

// mostFields is the same for the names of fields.
const mostFields = 10_000

// Remembered returns a function that reads each text only once. Agents' text comes here too, so it remembers only so
// many answers. Callers share those, and must not change them.
func Remembered[K comparable, V any](most int64, read func(K) V) func(K) V {
	var answers sync.Map
	var count atomic.Int64
	return func(key K) V {
		if known, ok := answers.Load(key); ok {
			return known.(V)
		}
		answer := read(key)
		if count.Add(1) <= most {
			answers.Store(key, answer)
		}
		return answer
	}
}

// Pattern returns a regular expression that is compiled on first use, so that start-up pays for none.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
