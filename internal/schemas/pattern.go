package schemas

import (
	"regexp"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// patternTimeout bounds one match of a pattern that needs backtracking.
const patternTimeout = time.Second

var patterns sync.Map // of compiled patterns, by their text

// MatchPattern reports whether text matches a schema's pattern, which may use lookahead.
// A pattern that does not compile matches nothing.
func MatchPattern(pattern, text string) bool {
	compiled, err := CompilePattern(pattern)
	return err == nil && compiled.MatchString(text)
}

// CompilePattern compiles a schema's pattern once. It prefers Go's engine, which takes linear time, and leaves to
// regexp2 what Go's lacks.
func CompilePattern(pattern string) (jsonschema.Regexp, error) {
	if cached, ok := patterns.Load(pattern); ok {
		return cached.(jsonschema.Regexp), nil
	}
	if linear, err := regexp.Compile(pattern); err == nil {
		patterns.Store(pattern, linear)
		return linear, nil
	}
	compiled, err := regexp2.Compile(pattern, regexp2.ECMAScript|regexp2.Unicode)
	if err != nil {
		compiled, err = regexp2.Compile(pattern, regexp2.ECMAScript)
	}
	if err != nil {
		return nil, err
	}
	compiled.MatchTimeout = patternTimeout
	patterns.Store(pattern, backtracking{compiled})
	return backtracking{compiled}, nil
}

type backtracking struct{ *regexp2.Regexp }

// MatchString counts a match that timed out as a mismatch.
func (b backtracking) MatchString(text string) bool {
	matched, err := b.Regexp.MatchString(text)
	return matched && err == nil
}
