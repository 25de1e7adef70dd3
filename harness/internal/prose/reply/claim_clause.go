package reply

import (
	"slices"
	"strings"

	"example.com/baton/internal/naming"
)

// clauseStart returns where the clause begins whose verb starts at i.
func (r *claimReader) clauseStart(i int) int {
	floor := max(0, i-maxClaimWords)
	depth := 0
	inAside := false // As in "the refund, which you asked for, has been issued".
	for at := i - 1; at >= floor; at-- {
		switch word := r.tokens.at(at); {
		case word == ")":
			depth++
		case word == "(" && depth > 0:
			depth--
		case depth > 0:
		case word == "," && (inAside || at == i-1 && helpingVerbs[r.tokens.at(i)]):
			inAside = !inAside
		case inAside:
		case word == "(", clauseBreaks[word]:
			return at + 1
		case word == "," && !r.isInnerComma(at):
			return at + 1
		case word == "and" && r.hasVerbBefore(at) && !r.conditionBefore(at):
			return at + 1
		}
	}
	return floor
}

// isInnerComma reports whether a comma stands inside a subject: in a date, or in a list of ids.
func (r *claimReader) isInnerComma(at int) bool {
	next := r.tokens.at(at + 1)
	inList := r.tokens.isID(at-1) && (r.tokens.isID(at+1) || next == "and" && r.tokens.isID(at+2))
	isYear := len(next) == 4 && strings.HasPrefix(next, "20")
	return inList || isYear
}

// sinceBreak returns the tokens from the last comma or break up to i.
func (r *claimReader) sinceBreak(i int) tokenList {
	start := i
	for start > max(0, i-maxClaimWords) && !clauseBreaks[r.tokens.at(start-1)] && r.tokens.at(start-1) != "," {
		start--
	}
	return r.tokens[start:i]
}

func (r *claimReader) hasVerbBefore(i int) bool {
	return r.tokens.at(i-1) == "," || slices.ContainsFunc(r.sinceBreak(i), func(t proseToken) bool {
		return finiteVerbs[t.lower] || t.lower == r.previous.verb
	})
}

func (r *claimReader) conditionBefore(i int) bool { return isConditional(r.sinceBreak(i)) }

// clauseEnd returns where the clause of the verb at i ends.
func (r *claimReader) clauseEnd(i int) int {
	limit := min(len(r.tokens), i+maxClaimWords)
	for at := i + 1; at < limit; at++ {
		word := r.tokens.at(at)
		if clauseBreaks[word] || word == "," && !r.tokens.isID(at+1) || word == "and" && r.startsClause(at+1) {
			return at
		}
	}
	return limit
}

// startsClause reports whether a verb, or a subject with its verb, stands at i.
func (r *claimReader) startsClause(i int) bool {
	for at := i; at < min(len(r.tokens), i+maxClaimWords); at++ {
		word := r.tokens.at(at)
		if clauseBreaks[word] || word == "," || word == "and" {
			break
		}
		if finiteVerbs[word] || word == "i" || isPastForm(word) && !claimDeterminers[r.tokens.at(at-1)] {
			return true
		}
	}
	return false
}

// subjectOf drops what leads into a subject, as in "I can confirm that your refund".
func subjectOf(lead tokenList) tokenList {
	for i := len(lead) - 2; i >= 0; i-- {
		if leadIns[lead.at(i)] && (i > 0 || lead.at(i) != "that") {
			return lead[i+1:]
		}
	}
	return lead
}

var leadIns = naming.SetOf("that confirm see know since as appears seems like shows now")

func isConditional(lead tokenList) bool {
	for i, token := range lead {
		switch {
		case token.lower == "case" && lead.at(i-1) != "in", token.lower == "provided" && i > 0:
		case conditionWords[token.lower]:
			return true
		}
	}
	return false
}

// isDoubted reports whether the words in front of a verb keep it from being a report.
func isDoubted(lead tokenList) bool {
	lead = lead.afterAnnouncement()
	// A subject of the first person starts afresh, as in "After checking I refunded it".
	if last := lead.at(len(lead) - 1); (last == "i" || last == "we") && len(lead) > 2 {
		kept := 2
		if lead.at(len(lead)-2) == "that" {
			kept++
		}
		lead = lead[len(lead)-kept:]
	}
	for i, token := range lead {
		before := lead.at(i - 1)
		switch word := token.lower; {
		case word == "like" && (before == "looks" || before == "seems"), word == "please" && lead.at(i+1) == "note":
		case (word == "check" || word == "claim") && (claimDeterminers[before] || i == len(lead)-1):
		case word == "no" && before == "with", word == "say" && before == "to":
		case isPastForm(word) && i == len(lead)-1: // This describes the subject: "the charge you mentioned".
		case doubtWords[word], word == "confirm" && (before == "you" || i == 0):
			return true
		}
	}
	return isConditional(lead)
}

// announcements lead into a report, although words such as "wanted" or "please" stand in or before them.
var announcements = [][]string{
	{"let", "you", "know"}, {"inform", "you"}, {"assure", "you"}, {"be", "advised"}, {"be", "assured"},
	{"be", "informed"}, {"i", "want", "to", "confirm", "that"}, {"no", "worries"},
}

// afterAnnouncement drops an opening such as "I wanted to let you know", behind which the report starts.
func (l tokenList) afterAnnouncement() tokenList {
	for i := range l {
		for _, words := range announcements {
			end := min(i+len(words), len(l))
			if slices.EqualFunc(l[i:end], words, func(t proseToken, word string) bool { return t.lower == word }) {
				return l[end:]
			}
		}
	}
	return l
}

// isDefinite reports whether a subject names one particular thing, which a general rule does not.
func (l tokenList) isDefinite() bool { return definiteWords[l.at(0)] || l.hasID() }

var definiteWords = naming.SetOf("your the it this that both you they their his her")

// isHeadline reports whether a subject is short and bare enough for a report such as "Refund issued."
func (l tokenList) isHeadline() bool {
	const longest = 7
	articles := 0
	for _, token := range l[min(1, len(l)):] {
		if claimDeterminers[token.lower] {
			articles++
		}
	}
	return len(l) <= longest && (articles == 0 && !claimPrepositions[l.at(0)] || l.at(1) == "of" || l.at(1) == "for")
}

func (l tokenList) hasID() bool {
	for i := range l {
		if l.isID(i) {
			return true
		}
	}
	return false
}
