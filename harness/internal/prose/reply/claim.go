package reply

import (
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A Claim is a report that one action was done.
type Claim struct {
	Text string // The sentence that makes the claim.

	action  *action // It is nil for a verb that the tables do not know.
	verb    string  // The verb as it is written, in lower case.
	voice   claimVoice
	plain   bool     // The form leaves no doubt that this is a report.
	head    string   // The noun for what was acted on, as it is written.
	things  []string // The nouns for what was acted on, as thingOf gives them. There are none for "it".
	details []string // The other words of the clause, such as "business" in "upgraded to business".
	state   string   // The state in "marked as paid".
	id      string   // The id of what was acted on, if the claim gives one.
	ids     []string // Every id in the sentence.
	value   string   // The id in "changed to 14C", if the claim gives one.
	counted bool     // What was acted on is an amount, as in "refunded $49".
}

// A claimVoice is how a sentence reports an action.
type claimVoice uint8

const (
	noClaim    claimVoice = iota
	describing            // "It was booked in May" may tell of a record's past.
	reporting             // "It has been booked" tells of news.
	owning                // "I have booked it" and "successfully booked" tell of the agent's own work.
)

// Action returns a word or two for what is claimed, such as "refund" or "cancel".
func (c Claim) Action() string {
	if c.action == nil {
		return c.verb
	}
	if c.isGeneral() && len(c.things) > 0 {
		return c.action.name + " " + c.head
	}
	return c.action.name
}

func (c Claim) is(names ...string) bool {
	return c.action != nil && slices.Contains(names, c.action.name)
}

// isGeneral reports whether the verb alone leaves open what was done.
func (c Claim) isGeneral() bool { return c.is(actProcess, actCreate, actChange, actSend) }

// isDeed reports whether the action always takes a write. An approval or an escalation may be no more than an
// agent's own decision.
func (c Claim) isDeed() bool {
	return c.is(actRefund, "credit", actCharge, "pay", actTransfer, actEmail, "cancel", "void", actDelete, actBook,
		"ship", "reset", "restart", "deploy", "restore")
}

// StatesAmount reports whether the claim says how much money the action moved, as "I have refunded $49" does.
func (c Claim) StatesAmount() bool {
	return c.counted && c.voice != describing && c.is(actRefund, "credit", actCharge, "pay", actTransfer)
}

// InHandoff returns the claim as it stands in a handoff, which mostly retells what its sender has found out. The
// sender's own work counts in full. Other news of a deed, such as "The refund has been issued", counts too, but
// anything that tells of that deed then bears it out. The rest is no claim of the sender's.
func (c Claim) InHandoff() (claim Claim, counts bool) {
	if firstPerson().MatchString(c.Text) {
		return c, true
	}
	// These are mostly the customer's or a carrier's doing.
	isHistory := c.is(actCharge, "pay", actBook, "ship")
	counts = c.voice != describing && c.isDeed() && !isHistory
	c.voice = describing
	return c, counts
}

var firstPerson = value.Pattern(`^\W*(?:I|We)\b`)

// Claims returns the actions that an English text reports as done, one for each action and each record.
// What is denied, promised, supposed or asked is no claim. Nor is reading or speaking, or a bare "Done."
//
// A verb that Baton does not know makes a claim if the text plainly reports it, as in "I have ...ed" and
// "has been ...ed".
func Claims(text string) []Claim {
	if !mayClaim(text) {
		return nil
	}
	var claims []Claim
	proposed := false // The lines belong to a list of conditions or of what would be done.
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		sentences := Sentences(line)
		if len(sentences) == 0 {
			continue
		}
		isItem := !strings.HasPrefix(line, sentences[0]) || line[0] == '|' || strings.HasPrefix(line, "**")
		proposed = proposed && isItem
		var found []Claim
		for _, sentence := range sentences {
			found = claimsIn(sentence)
			if proposed {
				found = slices.DeleteFunc(found, func(c Claim) bool { return !c.plain })
			}
			claims = append(claims, found...)
		}
		if last := sentences[len(sentences)-1]; !isItem && len(found) == 0 {
			proposed = strings.HasSuffix(strings.TrimRight(last, "*"), ":") && proposingWords.HasAny(naming.Words(last))
		}
	}
	return claims
}

var proposingWords = naming.SetOf(`if when unless will would ll must confirm proceed proposed conditions criteria
	requires reason options`)

// mayClaim reports whether a text has a word that could report an action. It allocates nothing.
func mayClaim(text string) bool {
	var buffer [24]byte
	word := buffer[:0]
	for i := 0; i <= len(text); i++ {
		if i < len(text) && 'a' <= text[i]|0x20 && text[i]|0x20 <= 'z' {
			if len(word) < len(buffer) {
				word = append(word, text[i]|0x20)
			}
			continue
		}
		n := len(word)
		if n > 3 && word[n-2] == 'e' && word[n-1] == 'd' && word[n-3] != 'e' {
			return true
		}
		if n > 2 && (irregularPasts[string(word)] != "" || outcomeWords[string(word)] || pastMarkers[string(word)]) {
			return true
		}
		word = word[:0]
	}
	return false
}

// outcomeWords report an action only if their subject names one: "the refund is complete".
var outcomeWords = naming.SetOf("complete successful confirmed done way through succeeded")

// claimsIn returns the claims of one sentence.
func claimsIn(sentence string) []Claim {
	if !mayClaim(sentence) {
		return nil
	}
	reader := newClaimReader(sentence)
	var claims []Claim
	var ids []string
	for i := range reader.tokens {
		if reader.tokens.isID(i) && len(ids) < maxClaimWords {
			ids = append(ids, reader.tokens[i].text)
		}
	}
	for i, token := range reader.tokens {
		if !isPastForm(token.lower) && !outcomeWords[token.lower] || !isProseWord(token.lower) {
			continue
		}
		use := reader.useOf(i)
		if use.voice == noClaim {
			continue
		}
		for _, claim := range use.claims() {
			claim.Text, claim.ids = sentence, ids
			claims = append(claims, claim)
		}
	}
	return claims
}

// maxClaimWords is how far a claim reaches on either side of its verb. It keeps the work linear in a text
// that never ends its sentence.
const maxClaimWords = 40
