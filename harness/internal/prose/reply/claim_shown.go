package reply

import (
	"encoding/json"
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// ShownBy reports whether something that the agent read shows that the action was done: a status, a flag
// or a date of it, an entry in a list of actions taken, a record of it, or a text that reports it. A request
// for the action and a rule about it show nothing, and nor does a record with another id than the claim's.
//
// A record does not always say what it is. So pass the result of a read under the name of its operation, as
// in {"listRefunds": result}.
func (c Claim) ShownBy(v any) bool { return evidenceSearch{claim: c}.in(v, "", nil) }

// An evidenceSearch looks through a value for proof of a claim.
type evidenceSearch struct {
	claim   Claim
	ignored naming.Set // Texts that prove nothing.
}

var (
	stateFields   = naming.SetOf("status state outcome result resolution stage disposition")
	historyFields = naming.SetOf("taken done completed performed history events log executed")
	// wrapperFields add nothing to the name of the field around them. Nor do entryFields in a list of actions.
	wrapperFields = naming.SetOf("data items results records")
	entryFields   = naming.SetOf("action name type tool op operation")
	// wishFields hold what is wanted or allowed, which has not happened.
	wishFields = naming.SetOf(`desired target wanted requested expected allowed planned pending next todo policy
		policies rules options enum example examples template can max eligible if`)
	unfinishedStates = naming.SetOf("requested draft proposed denied declined canceled cancelled")
)

// in searches v, which stands under a field of the given record.
func (s evidenceSearch) in(v any, field string, record map[string]any) bool {
	words := naming.Words(field)
	if wishFields.HasAny(words) {
		return false
	}
	switch v := v.(type) {
	case []any:
		return slices.ContainsFunc(v, func(item any) bool { return s.in(item, field, record) })
	case map[string]any:
		return s.inRecord(v, words)
	case string:
		if s.inText(v, field, words, record) {
			return true
		}
	}
	return s.claim.isMarkedBy(words, v) && s.claim.fitsRecord(record, words)
}

func (s evidenceSearch) inRecord(record map[string]any, name []string) bool {
	status, _ := record["status"].(string)
	outcome := naming.OutcomeOf(status)
	failed := outcome == naming.Failed || record["success"] == false || record["ok"] == false
	if failed && !s.claim.is("reject") {
		return false
	}
	stands := outcome != naming.Asked && !unfinishedStates[strings.ToLower(status)] || s.claim.voice == describing
	succeeded := outcome == naming.Done || record["success"] == true || record["ok"] == true
	if stands && s.claim.isRecordOfIt(record, name, succeeded) {
		return true
	}
	for field, item := range record {
		if wrapperFields[field] || entryFields[field] && historyFields.HasAny(name) {
			field = strings.Join(name, "_")
		}
		if s.in(item, field, record) {
			return true
		}
	}
	return false
}

func (s evidenceSearch) inText(text, field string, name []string, record map[string]any) bool {
	c := s.claim
	if s.ignored[text] || text == "" {
		return false
	}
	if !strings.Contains(text, " ") || len(text) < maxStateBytes && len(name) > 0 && stateFields[name[len(name)-1]] {
		words := naming.Words(text)
		isState := len(name) > 0 && stateFields[name[len(name)-1]] && c.isState(text) && c.fitsRecord(record, name)
		isEntry := historyFields.HasAny(name) || len(words) > 1 && slices.ContainsFunc(words, isPastForm)
		if isState || isEntry && !doubtedStates.HasAny(words) && c.isEntry(words) && c.fitsIDs(record) {
			return true
		}
	}
	// A lone word in a field may be a filter or a category. Only as a sentence does it report anything.
	if field != "" && !strings.ContainsAny(text, " .!:") {
		return false
	}
	if data := value.Printed(text); data != nil {
		if s.in(data, field, record) {
			return true
		}
		if text[0] == '{' || text[0] == '[' {
			return false
		}
	}
	return c.isReportedIn(text, record)
}

const maxStateBytes = 40

var doubtedStates = naming.SetOf(`not no un non pending requested request failed denied declined awaiting eligible to
	be needs needed required error`)

// isVerb reports whether a word is a form of a verb for the claimed action.
func (c Claim) isVerb(word string) bool {
	stem := verbStem(word)
	return stem == verbStem(c.verb) && (c.action == nil || c.isGeneral()) ||
		c.action != nil && claimWords().byVerb[stem] == c.action
}

// isState reports whether a status such as "partially_refunded" or "refund issued" is the claimed one.
func (c Claim) isState(status string) bool {
	words := naming.Words(status)
	if doubtedStates.HasAny(words) {
		return false
	}
	if c.is(actCharge) && slices.Contains(words, "paid") || c.is("block") && slices.Contains(words, "inactive") {
		return true
	}
	if c.is(actBook, "order") && c.voice != owning && slices.Contains(words, "confirmed") {
		return true
	}
	if c.state != "" {
		return slices.Contains(words, c.state)
	}
	// The status "refund" may as well be a stage of work, or a category.
	isVerb := func(word string) bool { return c.isVerb(word) && claimWords().byNoun[word] == nil }
	return slices.ContainsFunc(words, isVerb) || len(words) > 1 && c.isEntry(words)
}

// isEntry reports whether an entry in a list of actions taken, such as "sent_email", is the claimed action.
func (c Claim) isEntry(words []string) bool {
	if n := len(words); n > 1 && isPastForm(words[n-1]) {
		words = slices.Concat(words[n-1:], words[:n-1])
	}
	if len(words) == 0 || claimWords().byVerb[verbStem(words[0])] == nil && c.action != nil {
		return false // An entry such as email_verified holds the word, but tells of something else.
	}
	e := effectOf(Write{Name: strings.Join(words, "_")})
	return len(e.actions) > 0 && c.isEffect(e) && (!c.isGeneral() || len(c.things) > 0)
}

// isMarkedBy reports whether a field records the action, as refunded: true and cancelled_at do.
func (c Claim) isMarkedBy(field []string, v any) bool {
	number, _ := v.(json.Number)
	amount, _ := number.Float64()
	text, _ := v.(string)
	isSet := v == true || amount != 0 || strings.ContainsAny(text, "123456789") || text == "yes" || text == "true"
	if !isSet || doubtedStates.HasAny(field) || !slices.ContainsFunc(field, isPastForm) {
		return false
	}
	// Every record has been created and updated at some time, which is no proof of news.
	if c.isGeneral() || c.is(actBook, "order") {
		isOrigin := slices.Contains(field, "created") && c.is(actCreate, actProcess)
		return c.voice == describing && (isOrigin || slices.ContainsFunc(field, c.isVerb)) ||
			v == true && c.isEntry(field)
	}
	if c.is(actCharge) && slices.Contains(field, "paid") {
		return c.voice == describing
	}
	return slices.ContainsFunc(field, func(word string) bool { return isPastForm(word) && c.isVerb(word) }) ||
		len(field) > 1 && c.isEntry(field)
}

// isRecordOfIt reports whether the record is what the action makes, as a refund's record is. An old booking
// or email is no proof of a new one, so news needs a record with the claim's id or one that reports success.
func (c Claim) isRecordOfIt(record map[string]any, name []string, succeeded bool) bool {
	if c.action == nil || c.is(actChange) && c.voice != describing {
		return false
	}
	var kinds []string
	hasID := !value.Blank(record["id"])
	if hasID || succeeded {
		kinds = append(kinds, lastNoun(name))
	}
	for field, item := range record {
		text, _ := item.(string)
		switch {
		case value.Blank(item):
		case naming.IsIDField(field), strings.HasSuffix(field, "_number"):
			kinds = append(kinds, lastNoun(naming.Words(field)))
		case (field == "object" || field == "type" || field == "kind") && (hasID || succeeded):
			kinds = append(kinds, lastNoun(naming.Words(text)))
		}
	}
	isKind := func(kind string) bool {
		if made := claimWords().byNoun[kind]; made != nil {
			if made == c.action || slices.Contains(strings.Fields(c.action.doneBy), made.name) {
				return true
			}
		}
		if c.is(actCharge) && kind == "invoice" {
			return c.voice == describing
		}
		makes := c.is(actCreate, actProcess, actBook, "order")
		return makes && slices.Contains(c.things, thingOf(kind)) && (!c.is(actBook) || kind != "flight")
	}
	if !slices.ContainsFunc(kinds, isKind) || !c.fitsIDs(record) {
		return false
	}
	return c.voice == describing || succeeded || c.is(actRefund) ||
		c.voice == reporting && c.id != "" && holdsID(record, c.id)
}

var nameEndings = naming.SetOf("id ids number details detail status info data list result")

// lastNoun returns the singular of what a name is about: "refund" for refund_id and getRefundDetails.
func lastNoun(name []string) string {
	for _, word := range slices.Backward(name) {
		if !nameEndings[word] {
			return naming.Singular(word)
		}
	}
	return ""
}

// isReportedIn reports whether a text makes the same claim.
func (c Claim) isReportedIn(text string, record map[string]any) bool {
	if !mayClaim(text) {
		return false
	}
	for _, sentence := range Sentences(text) {
		if !mayClaim(sentence) || !c.fitsIDs([]any{sentence, record["id"]}) {
			continue
		}
		if slices.ContainsFunc(claimsIn(sentence), c.isSameAs) || c.voice == describing && c.isToldIn(sentence) {
			return true
		}
	}
	return false
}

// isSameAs reports whether another claim is of this action, on a thing that may be the same.
func (c Claim) isSameAs(other Claim) bool {
	if c.voice == owning && other.voice == describing && (c.isGeneral() || c.is(actBook, "order", actCharge, "pay")) {
		return false
	}
	e := newWriteEffect()
	e.stems[verbStem(other.verb)] = true
	for _, thing := range other.things {
		e.named[thing] = true
	}
	e.things = e.named
	switch {
	case other.action == nil || c.action == nil:
		return e.stems[verbStem(c.verb)]
	case c.isGeneral() && other.action == c.action && len(other.things) == 0:
		return e.stems[verbStem(c.verb)]
	}
	e.actions[other.action.name] = true
	return c.isEffect(e)
}

// isToldIn reports whether a person tells of the action in a way that is no claim of an agent's: "I was
// charged twice", or "my cancelled flight". That is enough for an agent to speak of it as past.
func (c Claim) isToldIn(sentence string) bool {
	r := newClaimReader(sentence)
	for i, token := range r.tokens {
		isIt := c.isVerb(token.lower) || c.is(actCharge) && token.lower == "paid"
		if !isPastForm(token.lower) || !isIt {
			continue
		}
		first := r.helpersStart(i)
		before := r.tokens.at(first - 1)
		tells := before == "i" || before == "we" || before == "my" || before == "our" || r.tokens.at(i+1) == "twice"
		if tells && !r.tokens[first:i].holds(naming.Set{"be": true, "get": true}) {
			if lead := r.sinceBreak(first); !isConditional(lead) && !lead.holds(negations) {
				return true
			}
		}
	}
	return false
}

// fitsRecord reports whether a record's field can speak for the claim: the record has no other id, and is not
// known to be another kind of thing.
func (c Claim) fitsRecord(record map[string]any, field []string) bool {
	if !c.fitsIDs(record) || c.isOfOtherKind(record) {
		return false
	}
	if !c.isGeneral() || len(c.things) == 0 || c.voice == describing {
		return true
	}
	for name := range record {
		field = append(slices.Clip(field), naming.Words(name)...)
	}
	return slices.ContainsFunc(field, func(word string) bool { return slices.Contains(c.things, thingOf(word)) })
}

// isOfOtherKind reports whether the record's ids show it to be something else than the claim names, as an
// order is for "cancelled your plan". A record with a plain id does not say what it is.
func (c Claim) isOfOtherKind(record map[string]any) bool {
	if record["id"] != nil || !slices.ContainsFunc(c.things, isKnownThing) || c.is(actRefund, actCharge, "pay") {
		return false
	}
	other := false
	for field := range record {
		if !naming.IsIDField(field) {
			continue
		}
		kind := thingOf(lastNoun(naming.Words(field)))
		if slices.Contains(c.things, kind) {
			return false
		}
		other = other || isKnownThing(kind) && kind != "customer"
	}
	return other
}
