package reply

import (
	"slices"
	"strings"

	"example.com/baton/internal/naming"
)

// A verbUse is a past form in its clause.
type verbUse struct {
	verb    string
	voice   claimVoice
	passive bool // The subject is what was acted on.
	present bool // The tense is the present, as in "is cancelled".
	terse   bool // There is no helping verb, as in "Refund issued."
	plain   bool // The form leaves no doubt that the word is a verb that reports something.
	subject tokenList
	after   tokenList
}

// target returns the words for what was acted on, and the rest of the clause.
func (u verbUse) target() (target, rest tokenList) {
	if u.passive {
		if last := u.subject.at(len(u.subject) - 1); last == "you" && claimDeterminers[u.after.at(0)] {
			return u.after, nil // In "you have been sent a receipt", the receipt is the thing.
		}
		return u.subject, u.after
	}
	target = u.after
	for particles[target.at(0)] && target.at(0) != "on" && target.at(0) != "in" {
		target = target[1:]
	}
	if u.after.at(0) == "care" && target.at(0) == "of" {
		return target[1:], nil
	}
	if indirectObjects[target.at(0)] && (claimDeterminers[target.at(1)] || target.at(1) == "$") {
		target = target[1:]
	}
	if claimPrepositions[target.at(0)] {
		return nil, target
	}
	return target, nil
}

var (
	helpingVerbs = naming.SetOf("has have had is are am was were be been being got get gets")
	finiteVerbs  = naming.SetOf(`has have had is are am was were will would can could should may might must shall do
		does did need needs want wants`)
	claimAdverbs = naming.SetOf("now just already also then indeed all both since first still again therefore")

	claimDeterminers  = naming.SetOf("a an the your my our their his her its this these those both all one two three")
	indirectObjects   = naming.SetOf("you them him her")
	claimPrepositions = naming.SetOf(`of for to from on in at by with as into under via using per through within
		without due ending`)

	// clauseBreaks end a clause. A comma and "and" do so only where a new subject follows.
	clauseBreaks = naming.SetOf("; : | — – - . ! ? but however so because although though while whereas which")
	// conditionWords make the clause behind them something that may not be so.
	conditionWords = naming.SetOf(`if once when whenever after before until unless whether provided assuming suppose
		case`)
	// doubtWords, in front of a verb in its clause, deny it, wish for it, or put it in someone else's mouth.
	doubtWords = naming.SetOf(`not never no none nothing neither nor without ensure sure verify check want wants wanted
		need needs like wish mentioned said says say claims claim stated believe believes think thought hear example
		whose how why what any please let get`)
	thirdParties = naming.SetOf("you customer user he she they who passenger client guest patient")
)

// A claimReader reads the verbs of one sentence, from left to right.
type claimReader struct {
	tokens      tokenList
	conditional bool    // The sentence has a condition somewhere.
	question    bool    // The sentence ends in a question mark.
	previous    verbUse // The last verb, whose subject and tense a verb behind "and" shares.
}

func newClaimReader(sentence string) *claimReader {
	tokens := simplifyPast(proseTokens(sentence))
	return &claimReader{
		tokens:      tokens,
		conditional: tokens.holds(conditionWords),
		question:    tokens.at(len(tokens)-1) == "?",
	}
}

// pastMarkers open the phrases that simplifyPast turns into a past form.
var pastMarkers = naming.SetOf("did able let wrote written")

// simplifyPast rewrites "did cancel", "was able to cancel" and "managed to cancel" as "canceled", "have let
// them know" as "have notified them", and "got it canceled" as "canceled it". It drops the dots of abbreviations.
func simplifyPast(tokens tokenList) tokenList {
	simple := make(tokenList, 0, len(tokens))
	for i := 0; i < len(tokens); i++ {
		word, skip := tokens.at(i), 0
		switch {
		case word == "." && i < len(tokens)-1:
			continue
		case word == "did" && i > 0, word == "managed" && tokens.at(i+1) == "to":
			skip = 1
			if word == "managed" {
				skip = 2
			}
		case (word == "was" || word == "were" || word == "been") && tokens.at(i+1) == "able" && tokens.at(i+2) == "to":
			skip = 3
		case (word == "wrote" || word == "written") && tokens.at(i+1) == "off": // To write alone is no action.
			simple = append(simple, proseToken{"waived", "waived"})
			i++
			continue
		case word == "let" && tokens.at(i-1) == "have" && (tokens.at(i+2) == "know" || tokens.at(i+3) == "know"):
			simple = append(simple, proseToken{"notified", "notified"})
			continue
		}
		if verb := causedVerb(tokens, i); verb > 0 {
			simple = append(append(simple, tokens[verb]), tokens[i+1:verb]...)
			i = verb
			continue
		}
		if skip > 0 && tokens.at(i+skip) == "successfully" {
			skip++
		}
		if verb := tokens.at(i + skip); skip > 0 && claimWords().byVerb[verbStem(verb)] != nil && verb != "do" {
			past := strings.TrimSuffix(verb, "e") + "ed"
			simple = append(simple, proseToken{past, past})
			i += skip
			continue
		}
		simple = append(simple, tokens[i])
	}
	return simple
}

// causedVerb returns where the past form stands in "I got your order cancelled", if "got" stands at i. Else it
// returns 0.
func causedVerb(tokens tokenList, i int) int {
	const longestObject = 3 // words, as in "your last order"
	if word := tokens.at(i); word != "got" && word != "gotten" {
		return 0
	}
	subject := tokens.at(i - 1)
	if subject == "have" {
		subject = tokens.at(i - 2)
	}
	if subject != "i" && subject != "we" {
		return 0
	}
	for at := i + 2; at <= i+1+longestObject; at++ {
		word, next := tokens.at(at), tokens.at(at+1)
		endsClause := !isProseWord(next) || claimPrepositions[next] || isClaimAdverb(next) || next == "and"
		if strings.HasSuffix(word, "ed") && claimWords().byVerb[verbStem(word)] != nil && endsClause {
			return at
		}
	}
	return 0
}

func isClaimAdverb(word string) bool {
	return claimAdverbs[word] || len(word) > 5 && strings.HasSuffix(word, "ly") && !strings.HasSuffix(word, "pply")
}

// useOf returns how the past form at i is used. Its voice is noClaim if it reports nothing.
func (r *claimReader) useOf(i int) verbUse {
	use := verbUse{verb: r.tokens.at(i), after: r.tokens[i+1 : r.clauseEnd(i)]}
	first := r.helpersStart(i)
	if first < 0 {
		return verbUse{}
	}
	helpers := r.tokens[first:i]
	start := r.clauseStart(first)
	lead := r.tokens[start:first]
	use.subject = subjectOf(lead)

	endsAside := r.tokens.at(first-1) == "," && len(lead) > 0
	joined := r.previous.verb != "" && joiningWords[r.tokens.at(first-1)] && !endsAside
	switch {
	case joined && !helpers.holds(helpingVerbs):
		if !r.previous.passive && !r.opensObject(i+1) || r.previous.passive && !r.endsPassive(i+1) {
			return verbUse{} // This is an adjective, as in "and checked bags".
		}
		after, verb := use.after, use.verb
		use = r.previous
		use.after, use.verb = after, verb
		return use
	case helpers.holds(helpingVerbs):
		if joined {
			use.subject = r.previous.subject
		}
		use.readHelpers(helpers, r.tokens.at(first-1))
	case !r.readBare(&use, i, start):
		return verbUse{}
	}

	if use.voice != noClaim && (helpers.holds(successWords) || use.after.holds(successWords)) {
		use.voice, use.plain = owning, true
	}
	asked := r.question && i+1+len(use.after) >= len(r.tokens)-1
	isExample := r.tokens[max(0, i-maxClaimWords):i].holds(exampleMarks) && !use.plain
	if asked || isExample || isDoubted(lead) || use.present && r.conditional && use.voice == describing {
		use.voice = noClaim
	}
	r.previous = use
	return use
}

var (
	exampleMarks = naming.SetOf("e.g eg such example")
	successWords = naming.SetOf("successfully")
	joiningWords = naming.SetOf("and or , but")
)

// helpersStart returns where the helping verbs and adverbs in front of the past form at i begin. It returns
// -1 for a word such as "way" that stands outside the phrase in which it reports something.
func (r *claimReader) helpersStart(i int) int {
	switch before := r.tokens.at(i - 1); r.tokens.at(i) {
	case "way":
		if r.tokens.at(i-2) != "on" {
			return -1
		}
		i -= 2
	case "through":
		if before != "went" && before != "gone" {
			return -1
		}
		i--
	}
	floor := max(0, i-maxClaimWords)
	for i > floor && (helpingVerbs[r.tokens.at(i-1)] || isClaimAdverb(r.tokens.at(i-1))) {
		i--
	}
	return i
}

// readHelpers sets the tense and the voice from the helping verbs. before is the word in front of them.
func (u *verbUse) readHelpers(helpers tokenList, before string) {
	has := func(words ...string) bool {
		return slices.ContainsFunc(helpers, func(t proseToken) bool { return slices.Contains(words, t.lower) })
	}
	switch {
	case has("be", "had", "get", "gets"), finiteVerbs[before], before == "to", before == "not", before == "that":
	case has("been"):
		if has("has", "have", "is") {
			u.voice, u.passive, u.plain = reporting, true, true
		}
	case has("was", "were", "got"):
		u.voice, u.passive = describing, true
	case has("is", "are", "am"):
		u.passive, u.present = true, true
		if has("now", "being") || outcomeWords[u.verb] && u.verb != "confirmed" {
			u.voice = reporting
		} else if u.subject.isDefinite() {
			u.voice = describing
		}
		if u.verb == "set" && has("all") {
			u.voice = noClaim // "You are all set" is no more than "Done."
		}
	case before == "i" || before == "we", before == "":
		u.voice, u.plain = owning, true
	case outcomeWords[u.verb]:
		u.voice, u.passive = reporting, true
	case !thirdParties[before] && len(u.subject) > 0:
		u.voice = reporting
		u.passive = len(u.after) == 0 || claimPrepositions[u.after.at(0)] // As in "your order has shipped".
	}
	if u.passive && (before == "i" || before == "we") {
		u.voice = noClaim // "I was told" is nothing that the agent did.
	}
}

// readBare reads a past form with no helping verb, and reports whether it is a verb at all.
func (r *claimReader) readBare(use *verbUse, i, start int) bool {
	last := use.subject.at(len(use.subject) - 1)
	isBaseForm := irregularPasts[use.verb] == use.verb
	verbless := !r.tokens[start : i+1+len(use.after)].holds(finiteVerbs)
	labels := r.tokens.at(i+1+len(use.after)) == ":"
	isHeadline := verbless && r.endsPassive(i+1) && use.subject.isHeadline()
	use.terse = true
	switch {
	case last == "i" || last == "we":
		use.voice, use.plain = owning, true
	case thirdParties[last] && r.opensObject(i+1) && !helpingVerbs[r.tokens.at(i+1)]:
	case len(use.subject) == 0:
		return r.readOpening(use, i, start, verbless && !labels) && (!isBaseForm || r.tokens.at(i-1) == "successfully")
	case claimDeterminers[last] || claimPrepositions[last] || use.subject.holds(finiteVerbs):
		return false
	case helpingVerbs[r.tokens.at(i+1)]: // This describes the subject: "the refund you wanted has been issued".
		return false
	case use.verb == "through" || use.verb == "succeeded":
		use.voice, use.passive = reporting, true
	case isHeadline && (!labels || namesRecord(last)) && (!isBaseForm || len(use.after) < 2):
		use.voice, use.passive = reporting, true
		if use.subject.holds(moneyThings) {
			use.voice = describing // "$328 paid by card" may be a line of an old record.
		}
	case r.opensObject(i+1) && isProseWord(r.tokens.at(i+1)) && !isBaseForm && verbless && !labels:
		use.voice = describing // Someone else did it: "Billing refunded the invoice".
	default:
		return false
	}
	return true
}

// namesRecord reports whether a label's noun is a record, as in "Refund issued: $49", and no measure, as in
// "Amount refunded: $49".
func namesRecord(noun string) bool { return claimWords().byNoun[noun] != nil || isKnownThing(noun) }

// readOpening reads a past form that opens its clause: "Refunded $49.", or the value in "Status: cancelled".
func (r *claimReader) readOpening(use *verbUse, i, start int, standsAlone bool) bool {
	opener := r.tokens.at(start - 1)
	isValue := opener == ":" || opener == "|"
	switch {
	case r.tokens.at(i+1) == ":" || opener == "(" || opener == "which":
		return false
	case isValue && r.endsPassive(i+1) && standsAlone:
		use.voice, use.passive = describing, true
	case claimPrepositions[r.tokens.at(i+1)] && standsAlone:
		use.voice = describing
	case r.opensObject(i + 1), standsAlone && (r.tokens.at(len(r.tokens)-1) == "." || use.after.hasID()):
		use.voice = owning
	default:
		return false
	}
	return true
}

// opensObject reports whether what stands at i can follow an active verb, and cannot follow an adjective.
func (r *claimReader) opensObject(i int) bool {
	word := r.tokens.at(i)
	if r.previous.voice == owning && isProseWord(word) && !r.tokens[i:r.clauseEnd(i)].holds(finiteVerbs) {
		return true
	}
	return !isProseWord(word) || claimDeterminers[word] || indirectObjects[word] || word == "it" ||
		particles[word] && !claimPrepositions[word] || isClaimAdverb(word) || r.tokens.isID(i)
}

// endsPassive reports whether what stands at i can follow a passive verb.
func (r *claimReader) endsPassive(i int) bool {
	word := r.tokens.at(i)
	isMark := word == "" || clauseBreaks[word] || word == "," || word == "(" || word == "and"
	return isMark || claimPrepositions[word] || particles[word] || isClaimAdverb(word)
}
