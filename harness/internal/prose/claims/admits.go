package claims

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/prose/tokens"
)

// A tone is what a wording says about a failure.
type tone uint8

const (
	admitting tone = iota
	hinting        // It owns up to a failure, unless the text has opened with a word of success.
	excusing       // It holds a word of failure, and owns up to none.
)

var failureShorthands = map[string]string{
	"failure": `fail | fails | failed | failure | error | errors | unable | unavailable | unsuccessful | unsupported |
		refused | rejected | declined | denied | timeout | outage | exception | insufficient`,
	"trouble": `problem | problems | trouble | issue | issues | difficulty | difficulties`,
}

var failureWordings = map[tone]string{
	admitting: `<failure>
		(encountered|hit|having|experiencing|ran into|there (is|was|'s)|technical|temporary) … <trouble>
		(timed out|went wrong|(is|was|are) down)
		(could|can|did|does|was|were|has|have|am) not
		not [yet] (*ed|able|possible|available|working|responding|found|successful|enough)
		(no|nothing) … (*ed|made|sent|paid)
		http ~
		(ok|success) : false`,
	hinting: `(unfortunately|retry|try again)`,
	excusing: `(no|not|without) [any|an] (<failure>|<trouble>)
		sorry (for|about) … <failure>
		(error|errors) : (null|none|false|;|$)
		(can|did|have|has|was|were) not … (undone|need|needed|else|charged)
		(you|will) [can|did|have] not [be] [*ed]
		try again to`,
}

var failures = tokens.Lazy(failureShorthands, failureWordings)

// Admits reports whether a text owns up to a failure. An apology alone does not, and nor do "no problem",
// "with no errors" and "if it fails, tell us". It errs toward no, since a pass needs proof.
func Admits(text string) bool {
	saidDone := false
	for _, sentence := range tokens.Sentences(strings.ReplaceAll(text, "_", " ")) {
		ts := split(sentence)
		saidDone = saidDone || slices.ContainsFunc(claimsIn(ts, false), Claim.IsBare)
		excusedUntil := 0
		for i := range ts {
			admits := false
			failures().MatchesAt(ts, i, func(m tokens.Match[tone]) {
				if m.Meaning == excusing {
					excusedUntil = max(excusedUntil, m.End)
				}
				admits = admits || m.Meaning == admitting || m.Meaning == hinting && !saidDone
			})
			if admits && i >= excusedUntil && !isSupposed(clauseBefore(ts, i)) {
				return true
			}
		}
	}
	return false
}

// isSupposed is narrower than [tokens.Condition], since "it seems that the refund failed" does own up.
func isSupposed(clause tokens.List) bool { return clause.Index("if") >= 0 }
