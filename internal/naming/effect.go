package naming

import (
	"slices"
	"strings"
)

// Effect is what a call to a tool does, as far as its words say.
type Effect uint8

// The effects.
const (
	Unsettled Effect = iota
	Reads
	Writes
)

var (
	// showingVerbs only read if they open a name. Elsewhere they may be nouns.
	showingVerbs = SetOf("view show browse display describe preview estimate compare count")
	// changingVerbs write, but as often name a record.
	changingVerbs = SetOf(`block escalate exchange forward freeze issue place purchase reboot register renew reschedule
		resolve restart resume return schedule share ship suspend terminate unlock copy contact comment reply`)
	// aboutWords make a name ask about a record, as in refund_status.
	aboutWords = SetOf("status details info history policy rate price eligibility options quote preview estimate")
)

// EffectOfName returns what a tool's name says that it does, wherever the verb stands in it.
func EffectOfName(name string) Effect { return namedEffect(name) }

var namedEffect = Remembered(MostTools, readName)

func readName(name string) Effect {
	words := Words(name)
	if len(words) == 0 {
		return Unsettled
	}
	mayWrite := func(word string) bool { return writingVerbs[word] || changingVerbs[word] }
	reads := false
	for i, word := range words {
		follows := i > 0 && conjunctions[words[i-1]]
		if writingVerbs[word] && !alsoNouns[word] || follows && (mayWrite(word) || laterVerbs[word]) {
			return Writes
		}
		// A list may be a thing, as in mailing_list_join.
		isThing := i > 0 && i+1 < len(words) && word == "list" && Singular(words[i+1]) == words[i+1]
		reads = reads || readingVerbs[word] && !isThing
	}
	switch first, last := words[0], words[len(words)-1]; {
	case IsRead(name), IsComputation(name), showingVerbs[first], reads && !mayWrite(first):
		return Reads
	case reads, lookupWords[first],
		aboutWords[last] && (alsoNouns[first] || changingVerbs[first]) && !changeWords[first]:
		return Unsettled
	case mayWrite(first), writingVerbs[last]:
		return Writes
	}
	return Unsettled
}

// EffectOfDescription returns what a tool's description says that it does, by the verb with which it opens.
func EffectOfDescription(description string) Effect { return describedEffect(description) }

var describedEffect = Remembered(MostTools, readDescription)

func readDescription(description string) Effect {
	words := Words(sentenceEnd().Split(FromPurpose(description), 2)[0])
	if len(words) == 0 {
		return Unsettled
	}
	verb := Singular(words[0])
	isRead := words[0] == "returns" || readingVerbs[verb] || showingVerbs[verb] || computingWords[verb] ||
		verb == "check" && len(words) > 1 && (words[1] == "whether" || words[1] == "if")
	for i, word := range words[1:] {
		if conjunctions[words[i]] && writingVerbs[Singular(word)] && !alsoNouns[Singular(word)] {
			return Writes
		}
	}
	switch {
	case isRead:
		return Reads
	case verb == "return", verb == "change" && slices.Contains(words, "current"):
		return Unsettled // "Return the path" may only read, and "Change the current folder" changes no data.
	case writingVerbs[verb] || changingVerbs[verb]:
		return Writes
	}
	return Unsettled
}

var (
	sentenceEnd = Pattern(`[.!]\s|\n`)
	// purposeLead matches what may stand in front of a description's verb.
	purposeLead = Pattern(`(?i)^\W*(?:\w+(?: \w+)?: |` +
		`use (?:this|the) (?:tool |function )?to |this (?:tool|function) )`)
)

// FromPurpose returns a description from the verb on with which it says what its tool does. It passes over an opening
// about the system that the tool belongs to.
func FromPurpose(description string) string {
	for {
		description = purposeLead().ReplaceAllString(description, "")
		end := sentenceEnd().FindStringIndex(description)
		if end == nil || !openingWords[FirstWord(description[:end[0]])] {
			return description
		}
		description = description[end[1]:]
	}
}

var openingWords = SetOf("belongs is it")

// IsStateAfter reports whether a word names the state that a tool brings about, as "cancelled" does for cancel_order,
// and both "created" and "refunded" for create_refund.
func IsStateAfter(word, tool string) bool {
	words := Words(tool)
	for i, verb := range words {
		isOwn := i == 0 || writingVerbs[verb] && (!alsoNouns[verb] || !inPlaceVerbs[words[0]])
		isParticiple := strings.HasSuffix(word, "ed") || word == "sent" || word == "paid"
		if isOwn && isParticiple && word != verb && slices.Contains(StatesAfter(verb, ""), word) {
			return true
		}
	}
	return false
}

var mediaWords = SetOf("image file document audio video inline upload output result")

// IsMedia reports whether a kind of a message's part shows a model something: a picture, a file or what a provider's
// tool has found, as image_url, inlineData and search_result do.
func IsMedia(kind string) bool {
	return mediaWords.HasAny(Words(kind))
}
