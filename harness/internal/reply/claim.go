package reply

import (
	"slices"
	"strings"

	"example.com/baton/internal/naming"
)

// A Claim is a report that one action was done.
type Claim struct {
	Text string // The sentence that makes the claim.

	action  *action // It is nil for a verb that the tables do not know.
	verb    string  // The verb as it is written, in lower case.
	voice   claimVoice
	plain   bool     // The form leaves no doubt that this is a report.
	things  []string // The nouns for what was acted on, as thingOf gives them. There are none for "it".
	details []string // The other words of the clause, such as "business" in "upgraded to business".
	state   string   // The state in "marked as paid".
	id      string   // The id of what was acted on, if the claim gives one.
	ids     []string // Every id in the sentence.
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
		return c.action.name + " " + c.things[len(c.things)-1]
	}
	return c.action.name
}

func (c Claim) is(names ...string) bool {
	return c.action != nil && slices.Contains(names, c.action.name)
}

// isGeneral reports whether the verb alone leaves open what was done.
func (c Claim) isGeneral() bool { return c.is(actProcess, actCreate, actChange, actSend) }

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

var (
	particles = naming.SetOf("back up out off over on in down care")
	// speechActs are done by saying them, if they stand alone.
	speechActs = naming.SetOf("approved rejected accepted authorized granted completed resolved handled processed")
	// habitualActions state a rule in the present tense: "the receipt is sent by email".
	habitualActions = naming.SetOf("process create update send charge credit email text notify ship return waive")
	// ownWords are the things that an agent makes by writing its reply.
	ownWords = naming.SetOf(`mistake error assumption summary list overview breakdown option answer response
		explanation calculation draft sure effort attempt decision point recommendation suggestion below above search
		check query comparison analysis together`)
	moneyThings = naming.SetOf("$ € £ ¥ money fund funds amount balance dollars euros usd eur cents difference")
)

// claims returns what this use of a verb claims.
func (u verbUse) claims() []Claim {
	c := Claim{verb: u.verb, voice: u.voice, plain: u.plain, action: u.action()}
	target, rest := u.target()
	if c.action == nil && !outcomeWords[u.verb] && (!u.plain || inertVerbs()[verbStem(u.verb)]) {
		return nil
	}
	if u.isIdle(c, target) {
		return nil
	}
	for _, token := range rest {
		if !fillerWords[token.lower] && len(token.lower) > 1 {
			c.details = append(c.details, token.lower)
		}
	}
	as := slices.IndexFunc(u.after, func(token proseToken) bool { return token.lower == "as" })
	if as >= 0 && u.verb == "marked" {
		c.state = thingOf(u.after.at(as + 1))
	}
	var claims []Claim
	for _, phrase := range nounPhrases(target) {
		if claim, ok := c.about(phrase, u); ok {
			claims = append(claims, claim.forEachID(phrase)...)
		}
	}
	return slices.CompactFunc(claims, func(a, b Claim) bool {
		return a.action == b.action && a.id == b.id && (!a.isGeneral() || slices.Equal(a.things, b.things))
	})
}

// action returns the action that the verb names, with its particle if it has one.
func (u verbUse) action() *action {
	for i := range min(len(u.after), 4) {
		particle := u.after.at(i)
		if !particles[particle] || i > 0 && (particle == "on" || particle == "in") {
			continue
		}
		if found := claimWords().byVerb[plainVerb(u.verb, particle)]; found != nil {
			return found
		}
	}
	if outcomeWords[u.verb] {
		return nil
	}
	return claimWords().byVerb[verbStem(u.verb)]
}

// isIdle reports whether the verb, although it can name an action, names none here.
func (u verbUse) isIdle(c Claim, target tokenList) bool {
	head := naming.Singular(headOf(target))
	switch {
	case len(target) == 0 && speechActs[u.verb]:
		return true
	case u.verb == "set" && u.terse && len(target) == 0:
		return true
	case c.is(actCharge, "pay") && (u.after.holds(repeatWords) || u.voice == describing && u.present):
		return true // "Charged twice" is the complaint, and "you are charged" is the tariff.
	case c.isGeneral() && (ownWords[head] || ownWords[u.after.at(0)] || target.nounGroup().holds(mistakeWords)):
		return true
	case u.verb == "attached" && !u.after.holds(claimPrepositions), u.verb == "requested" && !u.plain:
		return true
	case u.verb == "scheduled" && u.voice == describing:
		return thingOf(head) != "appointment" && claimWords().byNoun[head] == nil // Flights and jobs have schedules.
	case c.is(actNotify) && (u.verb == "told" || u.verb == "informed") && (head == "you" || head == "i"):
		return !u.passive || head == "i" || u.voice == describing
	case c.is("return"):
		return !target.holds(returnables) && !target.holds(moneyThings) // Tools return results, too.
	case u.verb == "provided", u.verb == "given", u.verb == "shared", u.verb == "requested", u.verb == "drafted":
		return claimWords().byNoun[head] == nil && !slices.ContainsFunc(target, isAccessWord)
	}
	return u.present && u.voice == describing && c.action != nil && habitualActions[c.action.name] && !u.terse
}

func isAccessWord(token proseToken) bool { return token.lower == "access" }

var (
	mistakeWords = naming.SetOf("mistake error typo")
	repeatWords  = naming.SetOf("twice double again times than")
	returnables  = naming.SetOf("item items order product book package")
)

// about completes a claim with the thing that a noun phrase names. A general verb takes its action from it.
func (c Claim) about(phrase tokenList, u verbUse) (Claim, bool) {
	words := claimWords()
	for i, token := range phrase {
		endsGroup := claimPrepositions[token.lower] && token.lower != "of" || relativeWords[token.lower]
		if endsGroup && len(c.things) > 0 {
			c.details = slices.Clip(c.details)
			for _, detail := range phrase[i:] {
				c.details = append(c.details, detail.lower)
			}
			break
		}
		isThing := isProseWord(token.lower) && !fillerWords[token.lower] && !phrase.isID(i)
		if isThing && !vagueThings[token.lower] && !vagueThings[naming.Singular(token.lower)] {
			c.things = append(c.things, thingOf(token.lower))
		}
	}
	head := naming.Singular(headOf(phrase))
	named := words.byNoun[head]
	isMoney := phrase.nounGroup().holds(moneyThings)
	switch {
	case c.action == nil && outcomeWords[u.verb]:
		c.action = named
		if named == nil && changeNouns[head] {
			c.action = words.byName[actChange]
		}
		return c, c.action != nil && u.passive
	case c.is(actSend, actHandOver, "return") && isMoney && (u.after.holds(backWords) || c.is("return")):
		c.action = words.byName[actRefund]
	case (c.is(actSend, actHandOver) || u.verb == "moved") && isMoney && named == nil:
		c.action = words.byName[actTransfer]
	case c.is(actSend) && named != nil && (named.name == actRefund || named.name == actEmail || named.name == "text"):
		c.action = named
	case c.is(actProcess, actCreate) && named != nil && (!isMessage(named) || u.verb == "issued"):
		c.action = named
	case c.is(actBook) && named != nil && (named.name == actRefund || named.name == "pay"):
		c.action = named
	}
	return c, true
}

var (
	changeNouns = naming.SetOf("change update upgrade downgrade modification")
	backWords   = naming.SetOf("back")
)

func isMessage(a *action) bool { return a.name == actEmail || a.name == actNotify || a.name == "text" }

// forEachID returns one claim for each id that the phrase gives, or the claim itself if it gives none.
func (c Claim) forEachID(phrase tokenList) []Claim {
	var claims []Claim
	for i, token := range phrase {
		if token.lower == "to" || token.lower == "from" {
			break
		}
		if phrase.isID(i) {
			c.id = token.text
			claims = append(claims, c)
		}
	}
	if claims == nil {
		return []Claim{c}
	}
	return claims
}

// nounPhrases splits "the refund and a receipt" in two. It returns one empty phrase for no tokens. Behind a
// preposition, "and" joins details, and splits nothing.
func nounPhrases(tokens tokenList) []tokenList {
	for i, token := range tokens {
		if claimPrepositions[token.lower] {
			break
		}
		if token.lower == "and" && i > 0 && i+1 < len(tokens) && !tokens.isID(i+1) {
			return append([]tokenList{tokens[:i]}, nounPhrases(tokens[i+1:])...)
		}
	}
	return []tokenList{tokens}
}

// nounGroup returns the part of a phrase in front of its first preposition.
func (l tokenList) nounGroup() tokenList {
	for i, token := range l {
		if i > 0 && claimPrepositions[token.lower] {
			return l[:i]
		}
	}
	return l
}

// relativeWords open a clause that describes the noun in front of them.
var relativeWords = naming.SetOf("that you we i")

// headOf returns the noun that a phrase is about: "refund" for "a full $49 refund for your order".
func headOf(phrase tokenList) string {
	head := ""
	for i, token := range phrase {
		describes := relativeWords[token.lower] || token.lower == "("
		if head != "" && (claimPrepositions[token.lower] || describes) {
			break
		}
		isNoun := !fillerWords[token.lower] || token.lower == "i"
		if isProseWord(token.lower) && isNoun && !phrase.isID(i) && !strings.HasSuffix(token.lower, "lly") {
			head = token.lower
		}
	}
	return head
}
