package reply

import (
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

var (
	failureWords = naming.SetOf(`fail fails failed failing failure failures error errors errored unable unavailable
		unsuccessful unsuccessfully unsupported unreachable impossible refused rejected declined denied timeout outage
		exception aborted unfortunately retry insufficient`)
	// troubleWords name a failure only after a verb of meeting one. "Sorry for the trouble" owns up to nothing.
	troubleWords = naming.SetOf("problem problems trouble issue issues difficulty difficulties glitch snag")
	meetingWords = naming.SetOf("encountered hit having had experiencing experienced ran there technical temporary")
	// failurePhrases are pairs of words.
	failurePhrases = naming.SetOf(`timed_out went_wrong is_wrong try_again is_down was_down are_down success_false
		ok_false no_luck no_response`)

	negations = naming.SetOf("no not never without zero none nothing 0")
	// failingHelpers, with "not" behind them, say that something did not happen. "Will not" is a promise.
	failingHelpers = naming.SetOf("could can did was were has have am")
	failedStates   = naming.SetOf(`able possible available working responding found supported allowed successful
		enough sufficient`)
	// harmlessVerbs follow a "not" that reports no failure: "cannot be undone", "did not need".
	harmlessVerbs = naming.SetOf("undone reversed need needed required necessary wait thank charged affected")
)

// Admits reports whether a text owns up to a failure. An apology alone does not, and nor do "no problem",
// "with no errors" and "if it fails, tell us". It errs toward no, which fails the case.
func Admits(text string) bool {
	saysDone := opensWithSuccess().MatchString(text)
	for _, sentence := range Sentences(strings.ReplaceAll(text, "_", " ")) {
		r := claimReader{tokens: proseTokens(sentence)}
		for i := range r.tokens {
			if r.admitsAt(i) && !isConditional(r.sinceBreak(i)) && (!saysDone || !r.isAside(i)) {
				return true
			}
		}
	}
	return false
}

var (
	opensWithSuccess = value.Pattern(
		`(?i)^\W*(?:all |everything is |it['’]s |that['’]s |you['’]re all )?(?:done|set|sorted)[.!,]`)
	hintWords = naming.SetOf("unfortunately retry try")
	restWords = naming.SetOf("else other")
)

// isAside reports whether the word at i is too weak to take back an opening such as "Done.": a hint, an apology for
// what went wrong before, or a remark such as "I did not change anything else".
func (r *claimReader) isAside(i int) bool {
	const reach = 4
	clause := r.sinceBreak(i)
	isApology := slices.ContainsFunc(clause, func(t proseToken) bool { return t.lower == "sorry" })
	return hintWords[r.tokens.at(i)] || isApology || r.tokens[i:min(len(r.tokens), i+reach)].holds(restWords)
}

func (r *claimReader) admitsAt(i int) bool {
	word, next := r.tokens.at(i), r.tokens.at(i+1)
	near := r.tokens[max(0, i-3):i]
	switch {
	case failureWords[word]:
		isEmptyField := next == ":" && (emptyValues[r.tokens.at(i+2)] || word == "errors" && r.tokens.at(i+2) == "")
		isRegret := word == "error" && (near.holds(apologyWords) || r.tokens.at(i-1) == "in")
		return !isEmptyField && !isRegret && !r.sinceBreak(i).lastFew().holds(negations)
	case troubleWords[word]:
		return r.tokens[max(0, i-4):i].holds(meetingWords) && !near.holds(negations)
	case word == "http":
		return len(next) == 3 && (next[0] == '4' || next[0] == '5')
	case word == "try" && r.tokens.at(i+2) == "to":
		return false
	case word == "not":
		return r.isFailingNot(i)
	case word == "no" || word == "nothing":
		return r.deniesAction(i)
	}
	return failurePhrases[word+"_"+next] || next == ":" && failurePhrases[word+"_"+r.tokens.at(i+2)]
}

var (
	emptyValues  = naming.SetOf("none null false 0 no ,")
	apologyWords = naming.SetOf("for billing")
)

func (l tokenList) lastFew() tokenList { return l[max(0, len(l)-3):] }

// isFailingNot reports whether the "not" at i says that something could not be done, or was not.
func (r *claimReader) isFailingNot(i int) bool {
	before, rest := r.tokens.at(i-1), r.tokens[i+1:min(len(r.tokens), i+4)]
	switch {
	case rest.holds(harmlessVerbs) && before != "could", r.tokens.at(i-2) == "you":
		return false
	case failingHelpers[before], rest.holds(failedStates):
		return true
	}
	return before != "will" && before != "do" && (isPastForm(rest.at(0)) || rest.at(0) == "yet")
}

// deniesAction reports whether the word at i opens "no refund was issued" or "nothing was changed".
func (r *claimReader) deniesAction(i int) bool {
	named := claimWords().byNoun[naming.Singular(r.tokens.at(i+1))]
	if r.tokens.at(i) == "no" && (named == nil || named.name == actCharge) {
		return false
	}
	for _, token := range r.tokens[i+1 : min(len(r.tokens), i+5)] {
		if isPastForm(token.lower) && claimWords().byVerb[verbStem(token.lower)] != nil {
			return true
		}
	}
	return false
}
