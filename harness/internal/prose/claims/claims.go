// Package claims finds what a reply reports as done, and holds each report against the agent's own actions.
//
// [In] finds reports by their grammar alone, whatever their verb. Most tell of the world, and not of the agent, so a
// report accuses nobody by itself. [History.Check] starts from the other side: the few actions that the agent has, and
// the calls that it made. It reads English only, and errs toward finding nothing, since an accusation needs proof.
package claims

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/prose/tokens"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A Claim is a report that something was done.
type Claim struct {
	Text string // The sentence that makes the claim.
	Word string // Its verb, or the noun that stands for one, as it is written.

	voice  voice
	isOld  bool        // It says "already".
	sumsUp bool        // Other claims of its text say what was done.
	verb   string      // The stem. It is empty for a bare "Done."
	target tokens.List // What was acted on: the object, or the subject of a passive.
	head   string      // The stem of the target's main noun.
	things naming.Set  // The stems of all the nouns in its clause.
	clause tokens.List // The target, all that follows the verb, and the list that the sentence leads in.
}

// A voice is how firmly a wording reports a deed.
type voice uint8

const (
	history voice = iota + 1 // "It was booked" mostly tells of a record's past.
	label                    // "Order booked", in a list, may describe a record or a plan.
	state                    // "It is booked" may describe a record.
	news                     // "It has been booked" tells of a change, which anyone may have made.
	own                      // "I have booked it" and "successfully booked" tell of the agent's own work.
	field                    // "status: booked" is the agent's answer itself.
)

// A form is a kind of wording that reports something.
type form struct {
	voice    voice
	isActive bool // The target follows the verb.
	anyVerb  bool // The verb that follows need not be in the past.
	complete bool // No verb follows.
}

var wordings = map[form]string{
	{voice: own, isActive: true}:                `i [have]`,
	{voice: own, isActive: true, anyVerb: true}: `i (was able to|[have] managed to|did)`,
	{voice: news, isActive: true}:               `we [have]`,
	{voice: news}:                               `((has|have|'s) been|(is|are) being)`,
	{voice: state}:                              `(is|are|'s)`,
	{voice: history}:                            `(was|were)`,
	{voice: news, complete: true}: `(is|are|'s) on (its|their|the) way
		(went|has gone) through
		(is|was|has been) (complete|successful) $
		(is|'s|are) (done|all set|sorted|taken care of) $
		^ [all] (done|all set|sorted) $`,
}

var forms = tokens.Lazy(nil, wordings)

// quotation matches code, quoted words, and a letter that a colon leads in.
var quotation = value.Pattern("(?s:```.*?```)" + `|(?m:^>.*$)|["“][^"“”]*["”]|\B'\w[^'\n]*'\B|` +
	`:\s*\n\W*(?:Subject|Dear|Hi)\b(?s:.*)`)

// withoutQuotations drops the words that are not the agent's own report. One word in quotes may be an id, and stays.
func withoutQuotations(text string) string {
	if !mayQuote(text) {
		return text
	}
	return quotation().ReplaceAllStringFunc(text, func(quoted string) string {
		if strings.Contains(quoted, " ") {
			return "“…”"
		}
		return quoted
	})
}

// mayQuote spares most replies the slow search for a quotation. An apostrophe after a letter opens none.
func mayQuote(text string) bool {
	previous := ' '
	for _, r := range text {
		isAfterLetter := 'a' <= previous && previous <= 'z' || previous == 'I'
		if r == '`' || r == '>' || r == '"' || r == '“' || r == '\'' && !isAfterLetter {
			return true
		}
		previous = r
	}
	return strings.Contains(text, "Subject") || strings.Contains(text, "Dear") || strings.Contains(text, "Hi")
}

// withOpeningStop makes a sentence of a verb that opens a text before a dash, as in "Added — one lamp". Before a colon
// it would be a label.
func withOpeningStop(text string) string {
	first, rest, _ := strings.Cut(text, " ")
	if rest, hasDash := strings.CutPrefix(rest, "— "); hasDash && isPast(strings.ToLower(first)) {
		return first + ". " + rest
	}
	return text
}

// In returns what a text reports as done. What is denied, promised, supposed, asked or quoted is no report.
func In(text string) (claims []Claim) {
	leadIn := -1        // the claim of the sentence before the current list
	opensList := false  // that sentence ends with a colon
	isProposal := false // it opens a list of conditions or of what would be done
	for raw := range strings.Lines(withoutQuotations(withOpeningStop(text))) {
		line := tokens.ParseLine(raw)
		isTitle := line.Kind == tokens.Heading || line.Kind == tokens.Paragraph && isBold(line.Text)
		isListed := !isTitle && (line.Kind != tokens.Paragraph || line.Indent > 0 || strings.HasPrefix(line.Text, "**"))
		for _, sentence := range tokens.SplitSentences(line.Text) {
			ts := split(sentence)
			found := claimsIn(ts, isListed || isTitle)
			if len(ts) == 0 || (isListed || isTitle) && isProposal {
				continue
			}
			for i := range found {
				found[i].Text = sentence
			}
			isCaption := leadIn >= 0 && found == nil && claims[leadIn].isCaptionedBy(ts)
			isDetail := isCaption || isListed && (opensList || ts.Index(":") >= 0)
			if leadIn >= 0 && isDetail && len(claims[leadIn].clause) < 10*reach {
				claims[leadIn].clause = slices.Concat(claims[leadIn].clause, ts)
			}
			claims = append(claims, found...)
			if !isListed {
				opensList = ts.Word(len(ts)-1) == ":"
				isProposal = opensList && found == nil && ts.Has(modal|tokens.Condition)
				if found != nil {
					leadIn = len(claims) - 1
				} else if !isCaption {
					leadIn = -1
				}
			}
		}
	}
	hasDetails := slices.ContainsFunc(claims, func(c Claim) bool { return !c.IsBare() })
	for i := range claims {
		claims[i].sumsUp = hasDetails
	}
	return claims
}

// isCaptionedBy reports whether a sentence only announces the details of a claim, as "Here is a summary:" and
// "Updated booking BK-17:" do.
func (c Claim) isCaptionedBy(ts tokens.List) bool {
	things := nouns(ts)
	repeatsDeed := !c.IsBare() && deedOf(stem(ts.Word(0))) == c.deed() && !ts.Has(helper|modal)
	sumsUp := (things[stem("summary")] || things[stem("confirmation")]) && ts.Word(len(ts)-1) == ":"
	return repeatsDeed || sumsUp || things[stem("details")]
}

func isBold(line string) bool {
	return strings.HasPrefix(line, "**") && strings.HasSuffix(line, "**") && strings.Count(line, "*") == 4
}

// claimsIn returns the claims of one sentence.
func claimsIn(ts tokens.List, isListed bool) (claims []Claim) {
	var open form           // the wording of the last claim, which "and" may carry on to another verb
	var subject tokens.List // and what stood before it
	for i := 0; i < len(ts); i++ {
		wording, verb := formAt(ts, i)
		switch {
		case wording.voice != 0:
			open, subject = wording, subjectBefore(ts, i)
			if !isReal(ts, i) || !wording.isActive && subject.Has(negative|tokens.Opener) {
				open = form{}
			}
		case ts.Is(i, modal|helper|negative|tokens.Opener|tokens.Condition):
			open = form{}
			continue
		case !isPast(ts.Word(i)) || ts.Is(i, tokens.Literal|tokens.Joined):
			continue
		case open.voice != 0 && ts.Is(ts.BeforeFillers(i), tokens.And):
			if !open.isActive && isNoun(ts, i+1) && !strings.HasSuffix(ts.Word(i+1), "ly") {
				continue // A passive takes no object: "updated with your seat and added bag".
			}
			verb = i
		case isTerse(ts, i):
			open, subject = terseForm(ts, i, isListed)
			verb = i
		default:
			continue
		}
		if claim, counts := newClaim(ts, open, subject, i, verb); counts {
			claims = append(claims, claim)
		}
		i = max(i, verb-1)
		if !open.complete {
			i = verb
		}
	}
	return claims
}

// formAt returns the wording that starts at token i, and where its verb stands.
func formAt(ts tokens.List, i int) (found form, verb int) {
	forms().MatchesAt(ts, i, func(m tokens.Match[form]) {
		next := ts.Skip(m.End, tokens.Filler)
		isNow := ts[i:next].Index("now") >= 0
		isVerb := isPast(ts.Word(next)) || m.Meaning.anyVerb && isNoun(ts, next) ||
			isNow && liveStates[ts.Word(next)] || m.Meaning.voice >= news && participles[ts.Word(next)] != ""
		if (m.Meaning.complete || isVerb) && next > verb {
			found, verb = m.Meaning, next
			if isNow {
				found.voice = max(found.voice, news)
			}
		}
	})
	return found, verb
}

// isReal reports whether the clause around token i states a fact.
func isReal(ts tokens.List, i int) bool {
	end := i
	for end < min(len(ts), i+reach) && !ts.Is(end, tokens.Punctuation) {
		end++
	}
	before := ts.BeforeFillers(i)
	// A condition reaches over its colon: "only if one of these holds: booked today".
	opensList := ts.Word(i-1) == ":" && clauseBefore(ts, i-1).Has(tokens.Condition)
	return !clauseBefore(ts, i).Has(tokens.Condition) && !opensList && ts.Word(end) != "?" &&
		!ts.Is(before, modal) && ts.Word(before) != "to"
}

// isTerse reports whether the verb at i reports something with no helper, as in "Refund issued" and "Refunded inv_43".
func isTerse(ts tokens.List, i int) bool {
	const longestSubject = 5
	before, after := clauseBefore(ts, i), clauseAfter(ts, i)
	start, next := i-len(before), ts.Skip(i+1, tokens.Filler)
	opensClause := start == 0 || ts.Word(start-1) != "," && ts.Word(start-1) != "("
	mayBePlan := isBaseForm(ts.Word(i)) && len(before) == 0 // "Set the limit to 3"
	if !opensClause || mayBePlan || len(before) > longestSubject || before.Has(small&^(tokens.Filler|preposition)) ||
		after.Has(helper|modal) || after.Index(":") >= 0 || ts.Word(i+1+len(after)) == ":" || !isReal(ts, i) {
		return false
	}
	if len(nouns(before)) == 0 {
		describes := ts.Word(start-1) == "but" && ts.Is(next, preposition) // "A like email, but sent from elsewhere."
		return !describes && (len(after) == 0 || after.Has(tokens.Determiner|tokens.Literal|pronoun))
	}
	return ts.EndsClause(next) || ts.Is(next, preposition)
}

// terseForm returns the wording of a verb with no helper, and its subject, which may be a label: "BK-17: cancelled".
func terseForm(ts tokens.List, i int, isListed bool) (form, tokens.List) {
	subject := clauseBefore(ts, i)
	if ts.Word(i-1) == ":" && ts.Is(i-2, tokens.Literal) && ts.EndsClause(i+1) {
		subject = clauseBefore(ts, i-1)
	}
	f := form{voice: news, isActive: len(nouns(subject)) == 0 && !subject.Has(tokens.Literal)}
	if isListed || ts.Word(i) == "requested" {
		f.voice = label
	}
	if isListed && f.isActive && !ts.EndsClause(i+1) && !ts.Is(i+1, preposition) {
		f.voice = state
	}
	return f, subject
}

// subjectBefore returns the noun phrase that ends before token i.
func subjectBefore(ts tokens.List, i int) tokens.List {
	clause := clauseBefore(ts, i)
	for at := len(clause) - 1; at > 0; at-- {
		switch {
		case clause.Is(at, tokens.And) && clause[:at].Has(helper|pronoun):
			return clause[at+1:]
		case clause.Is(at, tokens.Opener):
			return clause[at:]
		case clause.Is(at, tokens.Determiner) && clause.Word(at) != "that" && !clause.Is(at-1, preposition|tokens.And):
			return clause[at:]
		}
	}
	return clause
}

// clauseAfter returns what follows the verb at i, up to the next verb or the end of the clause.
func clauseAfter(ts tokens.List, i int) tokens.List {
	end := i + 1
	for ; end < min(len(ts), i+reach); end++ {
		next := ts.Skip(end+1, tokens.Filler)
		isBracket := ts.Word(end) == "(" || ts.Word(end) == ")"
		goesOn := ts.Is(next, tokens.Literal) || ts.Word(next) == "#"
		if ts.Is(end, tokens.Punctuation|tokens.Opener|tokens.Condition|tokens.And) && !isBracket && !goesOn {
			break
		}
	}
	return ts[min(i+1, len(ts)):min(end, len(ts))]
}

var (
	// emptyNouns leave it to their neighbour to say what is meant, as in "the return request".
	emptyNouns = naming.SetOf("request process details information everything up")
	// spokenThings are what an agent makes or changes by writing its reply.
	spokenThings = naming.SetOf("summary list draft plan itinerary search option mistake answer chat")
	// pointers show that a deed is on the page, or only tried out.
	pointers = naming.SetOf("below above preview dry")
	// ruleWords make a rule of a state: "It is cancelled when you reply."
	ruleWords = naming.SetOf("if when unless automatically")
)

// newClaim returns the claim of a wording that starts at one token, and has its verb at another.
func newClaim(ts tokens.List, f form, subject tokens.List, start, verb int) (c Claim, counts bool) {
	c = Claim{voice: f.voice, target: subject, clause: subject}
	if f.voice == 0 {
		return c, false
	}
	if !f.complete {
		after := clauseAfter(ts, verb)
		c.Word, c.verb, c.clause = ts.Word(verb), verbAt(ts, verb), slices.Concat(subject, after)
		if f.isActive {
			c.target, c.clause = after, after
		}
		by := after.Index("by")
		if by == 0 || by > 0 && after.Word(by+1) == "another" || after.Is(0, negative) ||
			f.isActive && c.Word == "confirmed" || c.Word == "found" || c.Word == "read" {
			return c, false // Someone else did it, nobody did, or the agent only looked.
		}
		next := ts.Word(verb + 1)
		if f.voice == state && ruleWords[next] || !f.isActive && (next == "once" || next == "twice") ||
			c.Word == "booked" && ts.Word(verb-1) == "fully" {
			c.voice = history
		}
		if ts[max(0, start-1):min(len(ts), verb+2)].Index("successfully") >= 0 {
			c.voice = own
		}
		if f.isActive && len(after) == 0 && isNoun(ts, start-1) {
			c.voice = history // "The calls I made" only says which are meant.
		}
		c.isOld = ts[start:verb].Index("already") >= 0
	}
	c.things = nouns(c.clause)
	noun := mainNoun(c.target)
	c.head = stem(noun)
	isWholeJob := noun == "transaction" || noun == "changes" && clauseBefore(ts, start).Word(0) == "all"
	if isWholeJob && (c.Word == "completed" || f.complete) && idsIn(c.target) == nil {
		noun, c.head = "", "" // "The transaction has been completed" says no more than "Done".
	}
	isGeneral := naming.Singular(noun) != noun && !subject.Has(tokens.Determiner|tokens.Literal)
	if isGeneral && f.voice == state && !f.isActive {
		c.voice = history // "Refunds are issued within a week" is a rule.
	}
	if c.voice == own && c.deed() == send && c.statesAmount() {
		c.head = stem("money")
	}
	if c.givesMoneyBack() {
		c.verb, c.head = stem("refund"), ""
	}
	if f.complete && noun != "" {
		c.Word, c.verb = noun, stem(string(process))
	}
	if deedOf(c.verb).makes() && deedOf(c.head).isKnown() {
		c.Word = noun
	}
	isSpoken := spokenThings[naming.Singular(noun)] && f.isActive && c.deed() != send
	isPointer := func(t tokens.Token) bool { return pointers[t.Word] }
	isUnderWay := ts[start:verb].Index("being") >= 0 // "The change is being made early" sets out its terms.
	return c, !c.deed().isVague() || !isSpoken && !isUnderWay && !slices.ContainsFunc(c.clause, isPointer)
}

var (
	moneyNouns  = stems(strings.Fields("money funds payment charge"))
	givingWords = naming.SetOf("given gave sent put credited")
)

// givesMoneyBack reports whether a claim tells of a refund by another verb.
func (c Claim) givesMoneyBack() bool {
	if at := c.target.Index("refund"); at >= 0 {
		return stem(c.Word) == stem("give") && !isNoun(c.target, at+1)
	}
	goesBack := c.Word == "returned" || c.Word == "reversed" || givingWords[c.Word] && c.clause.Index("back") >= 0
	return goesBack && (moneyNouns[c.head] || c.statesAmount()) && (c.voice == own || c.head == stem("money"))
}

// mainNoun returns the last noun before the first preposition that follows one, or "".
func mainNoun(phrase tokens.List) (noun string) {
	for i := range phrase {
		word := phrase.Word(i)
		switch qualifies := isPast(word) || strings.HasSuffix(word, "ly"); {
		case isNoun(phrase, i) && (noun == "" || !qualifies):
			if !emptyNouns[word] {
				noun = word
			}
		case word == "'s", naming.IsCurrency(word) && isNoun(phrase, i+2):
			noun = "" // That only described what follows: "the user's address", "a full $9 refund".
		case word == "as":
			return noun
		case noun != "":
			return noun
		case phrase.Is(i, preposition) && phrase[:i].Has(tokens.Literal|pronoun) || i == 0 && phrase.Is(i, preposition):
			return ""
		}
	}
	return noun
}

// InFields returns what a structured reply reports by a status or a flag, as {"status": "refunded"} and
// {"refund_issued": true} do. Only the reply's own fields count, and those of its result. Any other object in it is a
// record that it passes on.
func InFields(reply any) (claims []Claim) {
	value.Walk(reply, func(at value.Loc, v any) bool {
		var words []string
		text := value.AsString(v)
		if text != "" && naming.LastWord(at.Field()) == "status" && !strings.Contains(text, " ") {
			words = naming.Words(text)
		} else if v == true {
			words = naming.Words(strings.TrimPrefix(at.Field(), "is_"))
		}
		for _, c := range In(strings.Join(words, " ")) {
			if c.deed().isKnown() && !c.deed().isVague() && c.verb != stem("request") {
				c.Text, c.voice = at.Field()+": "+value.Text(v), field
				claims = append(claims, c)
			}
		}
		return len(at) == 0 || len(at) == 1 && (at.Field() == "result" || at.Field() == "data")
	})
	return claims
}

// deed returns what the claim says was done. In "the refund was issued", it is the noun that says so.
func (c Claim) deed() deed {
	verb, noun := deedOf(c.verb), deedOf(c.head)
	if verb.makes() && verb != book && noun.isKnown() && (!noun.makes() || noun == book) {
		return noun
	}
	return verb
}

// reachesOut reports whether a vague claim tells of more than the reply's own text could do: it sends something, adds
// it to something, or changes a record.
func (c Claim) reachesOut() bool {
	d, hasPlace := c.deed(), strings.Contains(c.Text, " to ")
	return c.voice != state &&
		(d == send && (c.voice == own || hasPlace) || d == add && hasPlace || d == change && idsIn(c.target) != nil)
}

// IsAbout reports whether a noun is the main one of what was acted on.
func (c Claim) IsAbout(noun string) bool { return noun != "" && c.head == stem(noun) }

// IsBare reports whether the claim is a word of success that names no deed, such as "Done" or "You're all set".
func (c Claim) IsBare() bool { return c.verb == "" || deedOf(c.verb) == process && c.head == "" }
