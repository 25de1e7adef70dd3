package claims

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/baton/harness/internal/prose/tokens"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// An action is a tool or an operation, in the terms in which a claim may name it.
type action struct {
	trace.Action
	wording
}

// A wording is what an action's name, aliases and description say.
type wording struct {
	names     []name
	described naming.Set // the stems of its description, which may tell of further effects
}

// A name is a verb with its things, as a tool's name or the opening of its description gives them.
type name struct {
	verb   string
	head   string // the main one of the things
	things naming.Set
	// isGuess says that the verb is only the first word, which may as well be a noun, as in ticket_login.
	isGuess bool
}

func newAction(offered trace.Action, aliases []string) *action {
	ownName := naming.Unqualified(offered.Name)
	names := strings.Join(append([]string{ownName}, aliases...), "\x00")
	return &action{Action: offered, wording: wordingOf([2]string{names, offered.Description})}
}

// parameters returns the stems of the words in its parameters' names.
func (a *action) parameters() naming.Set {
	names := maps.Keys(value.AsObject(value.AsObject(a.Parameters)["properties"]))
	return stems(naming.Words(strings.Join(slices.Collect(names), " ")))
}

var wordingOf = naming.Remembered(naming.MostTools, func(namesAndDescription [2]string) wording {
	return readWording(strings.Split(namesAndDescription[0], "\x00"), namesAndDescription[1])
})

func readWording(texts []string, description string) wording {
	a := wording{described: naming.Set{}}
	for i, sentence := range tokens.Sentences(naming.FromPurpose(description)) {
		if i == 0 {
			texts = append(texts, sentence)
		}
		if ts := split(sentence); !ts.Has(negative) && ts.Index("must") < 0 {
			maps.Copy(a.described, nouns(ts))
		}
	}
	for _, text := range texts {
		ts := split(strings.Join(naming.Words(strings.ReplaceAll(text, "'s ", " ")), " "))
		a.names = append(a.names, nameOf(ts))
		for i := range ts {
			if ts.Is(i-1, tokens.Conjunction) && naming.IsWritingVerb(ts.Word(i)) { // "Change the plan, or cancel."
				a.names = append(a.names, name{verb: stem(ts.Word(i)), things: a.names[0].things})
			}
		}
	}
	return a
}

// isNamedBy reports whether a claim that fits this well is one of this action. Where nothing says what a tool does,
// only its own verb and thing will do.
func (a *action) isNamedBy(c Claim, f fit) bool {
	return a.Writes && (!a.MayOnlyRead || f == fullFit && c.verb == a.names[0].verb && !naming.MayLookUp(a.Name))
}

// isCloserTo chooses between two actions that fit a claim alike, by the words that they share with it.
func (a *action) isCloserTo(c Claim, other *action) bool {
	shared := func(words naming.Set) (count int) {
		for thing := range c.things {
			if words[thing] {
				count++
			}
		}
		return count
	}
	return cmp.Or(shared(other.described)-shared(a.described), strings.Compare(a.Name, other.Name)) < 0
}

// nameOf takes the first verb that it knows, wherever that stands, and else the first word.
func nameOf(ts tokens.List) name {
	at := slices.IndexFunc(ts, func(t tokens.Token) bool { return naming.IsWritingVerb(t.Word) })
	if ts.Is(at-1, tokens.Determiner) { // "Lend a book"
		at = -1
	}
	if naming.EffectOfName(ts.Word(0)) == naming.Writes {
		at = 0
	}
	isGuess := at < 0 && len(ts) > 1 && naming.EffectOfName(naming.Singular(ts.Word(0))) != naming.Writes
	at = max(at, 0)
	rest := slices.Concat(ts[min(at+1, len(ts)):], ts[:at])
	return name{verb: verbAt(ts, at), head: stem(mainNoun(rest)), things: nouns(rest), isGuess: isGuess}
}

// A fit is how well a claim names an action.
type fit uint8

const (
	noFit     fit = iota
	verbFit       // The verb is the action's own, and the things differ: "cancelled your flight" for cancel_booking.
	clauseFit     // The clause names a thing or a parameter of the action.
	fullFit       // The verb and its target both agree.
)

func (a *action) fit(c Claim) (best fit) {
	for _, n := range a.names {
		best = max(best, n.fit(c, a.parameters))
	}
	return best
}

func (n name) fit(c Claim, parameters func() naming.Set) fit {
	said, does := deedOf(c.verb), deedOf(n.verb)
	if c.deed() == change {
		said = change // "The modification was completed."
	}
	isSame := func(a, b string) bool { return a != "" && deedOf(a) == deedOf(b) }
	// One sends an email or a refund, but an order that was sent is not one that was placed.
	makesIt := does.makes() && (said != send || does == send || c.deed() != send)
	switch {
	case said.makes() && (makesIt && isSame(c.head, n.head) || !does.isVague() && !n.isGuess && isSame(c.head, n.verb)):
		return fullFit // "The refund was issued", for create_refund and for refund_order.
	case !said.isVague() && does.makes() && isSame(c.verb, n.head) && (said != notify || does != create):
		return fullFit // "I refunded it", for create_refund.
	case c.verb == stem("start") && does == process && isSame(c.head, n.head):
		return fullFit // "I started the return", for process_return.
	case said != does || said == process && c.verb != n.verb:
		return noFit
	case n.things[c.head] || len(n.things) == 0 && !said.isVague():
		return fullFit
	case overlap(c.things, n.things) && (!said.makes() || c.verb == n.verb), said == change && parameters()[c.head]:
		return clauseFit
	case c.verb == n.verb && !said.isVague(), len(c.things) == 0, c.reachesOut():
		return verbFit
	}
	return noFit
}
