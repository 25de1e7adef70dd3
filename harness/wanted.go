package harness

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/onsi/gomega/types"

	"example.com/baton/internal/value"
)

// holds reports whether got meets every want: a matcher, or a Go value that same compares as JSON.
func holds(got any, same func(want, got any) bool, wants ...any) (held bool, err error) {
	for _, want := range wants {
		if matcher, ok := want.(types.GomegaMatcher); ok {
			held, err = matcher.Match(withGoNumbers(got))
		} else if want, err = value.From(want); err == nil {
			held = same(want, got)
		}
		if !held || err != nil {
			return false, err
		}
	}
	return true, nil
}

// withGoNumbers makes numbers ints or floats, which is what Gomega's own matchers expect.
func withGoNumbers(v any) any {
	return value.Map(v, func(_ value.Loc, v any) (any, bool) {
		number, ok := v.(json.Number)
		if !ok {
			return nil, false
		}
		if whole, err := json.Number(value.Text(number)).Int64(); err == nil {
			return int(whole), true
		}
		decimal, _ := number.Float64()
		return decimal, true
	})
}

func describe(lead string, wants ...any) string {
	var text strings.Builder
	for _, want := range wants {
		fmt.Fprintf(&text, "%s %+v", lead, want)
	}
	return text.String()
}
