package reply

import (
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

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
	to := slices.IndexFunc(u.after, func(token proseToken) bool { return token.lower == "to" })
	if to >= 0 && c.is(actChange) {
		c.value = u.after[to+1:].leadingID()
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
	case eventVerbs[u.verb]:
		return u.voice != owning || !isKnownThing(thingOf(head)) && claimWords().byNoun[head] == nil
	case c.is("return"):
		return !target.holds(returnables) && !target.holds(moneyThings) // Tools return results, too.
	case u.verb == "provided", u.verb == "given", u.verb == "shared", u.verb == "requested", u.verb == "drafted":
		return claimWords().byNoun[head] == nil && !slices.ContainsFunc(target, isAccessWord)
	}
	return u.present && u.voice == describing && c.action != nil && habitualActions[c.action.name] && !u.terse
}

func isAccessWord(token proseToken) bool { return token.lower == "access" }

var (
	// eventVerbs mostly tell of what happened to the agent. Only "I stopped the server" is its own action.
	eventVerbs   = naming.SetOf("started stopped signed declined denied")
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
	c.head = headOf(phrase)
	head := naming.Singular(c.head)
	named := words.byNoun[head]
	isMoney := phrase.nounGroup().holds(moneyThings)
	c.counted = phrase.namesAmount()
	switch {
	case u.verb == "way" && isMoney && u.after.holds(backWords):
		c.action = words.byName[actRefund]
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
	case c.is(actSend) && named != nil && sentActions[named.name]:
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
	// sentActions are what "sent" stands for in "sent the refund" and "sent an email".
	sentActions = naming.SetOf("refund transfer email text")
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

// leadingID returns the id that a phrase such as "14C" or "flight HAT12" gives, or "". A plain number may be anything.
func (l tokenList) leadingID() string {
	for i, token := range l[:min(len(l), 2)] {
		if l.isID(i) && !value.AllDigits(token.text) {
			return token.text
		}
	}
	return ""
}

// namesAmount reports whether a phrase is an amount, or a refund or the like of one. "Half of the $49" is neither.
func (l tokenList) namesAmount() bool {
	for _, token := range l {
		if naming.Currency(token.lower) != "" {
			return true
		}
		isPart := fillerWords[token.lower] || claimWords().byNoun[token.lower] != nil || token.lower == "partial"
		if !isPart && isProseWord(token.lower) {
			return false
		}
	}
	return false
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
var relativeWords = naming.SetOf("that which you we i ,")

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
