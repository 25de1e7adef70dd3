package reply

import (
	"encoding/json"
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A Write is a call that changed something and took effect.
type Write struct {
	Name        string // An operation such as "billing.createRefund", or a local tool such as "cancel_booking".
	Method, URL string // These are empty for a local tool.
	Request     any
	Response    any
}

// DoneBy reports whether the write is the claimed action: its name says so, it sets a field to that state,
// or its result reports it. A general verb such as "updated" needs a write on the thing that the claim names.
//
// A verb that Baton does not know needs a write that names it, or a write on that thing which is not known
// to be some other action. A write on another record than the claim names never counts.
func (c Claim) DoneBy(w Write) bool {
	if !c.fitsIDs([]any{w.URL, w.Request, w.Response}) {
		return false
	}
	e := effectOf(w)
	if e.inert {
		return false
	}
	return c.isEffect(e) || c.isSetBy(w.Request) || c.isResultOf(w, e)
}

// isEffect reports whether the write's name and arguments make it the claimed action.
func (c Claim) isEffect(e writeEffect) bool {
	has := func(names string) bool { return e.actions.HasAny(strings.Fields(names)) }
	messages := has("email text notify")
	switch {
	case c.action == nil:
		isUnknown := len(e.actions) == 0 || has("update process") && len(e.actions) == 1
		return e.stems[verbStem(c.verb)] || isUnknown && len(c.things) > 0 && c.isAbout(e)
	case c.is(actSend):
		if len(c.things) == 0 {
			return messages || has("send ship")
		}
		return messages && slices.ContainsFunc(c.things, isSendable) || !has("cancel delete close") && c.isAbout(e)
	case c.is(actProcess):
		return c.isAbout(e) && (!messages || len(c.things) > 0 && e.named.HasAny(c.things))
	case c.is(actChange) && c.state != "" && !e.values[c.state] && !e.things[c.state] && !e.stems[verbStem(c.state)]:
		synonym := claimWords().byVerb[verbStem(c.state)]
		return synonym != nil && e.actions[synonym.name]
	case c.is(actChange):
		return c.isAbout(e) && !messages && (has(actChange) || !has("cancel delete"))
	case c.is(actCreate):
		return c.isAbout(e) && !has("cancel delete close") && (!messages || e.named.HasAny(c.things))
	case e.actions[c.action.name]:
		return !c.isAboutOther(e)
	case has(c.action.doneBy):
		return true
	case c.is(actNotify, actEmail) && has(actSend) && !has("refund pay transfer"):
		return len(c.things) > 0 && e.named.HasAny(c.things)
	case c.is(actBook) && len(c.things) == 0 && has(actChange):
		return e.named["booking"] || e.named["appointment"] // "You are now booked on the later flight."
	case c.is(actDelete) && c.verb == "removed" && has(actChange):
		return e.things.HasAny(c.things) || e.linked.HasAny(c.things)
	}
	return has(c.action.onIt) && c.isAbout(e) && !messages
}

// isAbout reports whether the write is on the thing that the claim names, if it names one.
func (c Claim) isAbout(e writeEffect) bool {
	if len(c.things) == 0 || e.things.HasAny(c.things) || e.values.HasAny(c.things) {
		return true
	}
	// A note on a ticket changes that ticket, but does not create it.
	if e.linked.HasAny(c.things) && !c.is(actCreate) {
		return true
	}
	if slices.ContainsFunc(c.things, isKnownThing) {
		return false
	}
	return slices.ContainsFunc(c.details, func(detail string) bool {
		return !fillerWords[detail] && e.values[thingOf(detail)]
	})
}

// isAboutOther reports whether the claim and the write are known to be about different things, as
// "cancelled your subscription" and cancel_order are.
func (c Claim) isAboutOther(e writeEffect) bool {
	if c.is(actRefund, actCharge, "pay", "credit", actHandOver, actBook, "order") || isMessage(c.action) {
		return false
	}
	if !slices.ContainsFunc(c.things, isKnownThing) || c.isAbout(e) {
		return false
	}
	for thing := range e.named {
		if isKnownThing(thing) {
			return true
		}
	}
	return false
}

// documents are the things that a message can carry.
var documents = naming.SetOf(`link instruction copy code summary invoice statement document report form label ticket
	booking note password agenda quote pass file attachment pdf letter response alert guide customer team`)

func isSendable(thing string) bool {
	named := claimWords().byNoun[thing]
	return documents[thing] || named != nil && isMessage(named)
}

func isKnownThing(thing string) bool { return claimWords().things[thing] != "" }

// isSetBy reports whether a request sets a record to the claimed state, as {"status": "void"} does.
func (c Claim) isSetBy(request any) bool {
	found := false
	value.Walk(dataOf(request), func(at value.Loc, v any) bool {
		field := naming.Words(at.Field())
		switch text, isText := v.(string); {
		case len(field) == 0 || c.isGeneral():
		case isText && stateFields[field[len(field)-1]]:
			found = found || c.isState(text) || c.is("enable", "reopen") && (text == "active" || text == "open")
		case v == true:
			found = found || slices.ContainsFunc(field, c.isVerb)
		case v == false:
			found = found || c.is("block") && (slices.Contains(field, "active") || slices.Contains(field, "enabled"))
		}
		return !found
	})
	return found
}

// isResultOf reports whether the write's result shows the claimed action as one of its effects. A cancellation
// that returns a negative payment has refunded it, and a booking that takes a means of payment has charged it.
func (c Claim) isResultOf(w Write, e writeEffect) bool {
	if e.actions.HasAny([]string{actEmail, actNotify, "text"}) {
		return false // What a message says proves nothing.
	}
	hasPayment := e.things["payment"] || e.linked["payment"]
	paysWith := hasPayment && e.actions.HasAny([]string{actBook, actChange, "order", "exchange", "renew"})
	if c.is(actCharge, "pay") && paysWith {
		return true
	}
	isAboutMoney := slices.ContainsFunc(c.things, naming.IsMoneyWord)
	if c.is(actProcess, actCreate, actChange) && isAboutMoney && (paysWith || e.actions[actRefund]) {
		return true
	}
	response := dataOf(w.Response)
	if c.is(actRefund, "credit") || c.is(actProcess) && isAboutMoney {
		if hasMoneyBack(response) {
			return true
		}
	}
	// A result often repeats the request's texts, which are the agent's own words.
	echoes := naming.Set{}
	value.Walk(dataOf(w.Request), func(_ value.Loc, v any) bool {
		if text, isText := v.(string); isText && strings.Contains(text, " ") {
			echoes[text] = true
		}
		return true
	})
	return (evidenceSearch{claim: c, ignored: echoes}).in(w.Response, "", nil)
}

// hasMoneyBack reports whether a result holds a negative amount, or a refund's amount.
func hasMoneyBack(result any) bool {
	found := false
	value.Walk(result, func(at value.Loc, v any) bool {
		number, _ := v.(json.Number)
		amount, _ := number.Float64()
		if amount == 0 {
			return !found
		}
		words := naming.Words(at.Field())
		isNegative := amount < 0 && slices.Contains(words, "amount")
		isRefund := len(words) > 0 && words[0] == actRefund && naming.QuantityOf(at.Field()).IsMoney()
		found = found || isNegative || isRefund
		return false
	})
	return found
}

// dataOf returns the data that a tool gave as text, and any other value as it is.
func dataOf(v any) any {
	if text, isText := v.(string); isText {
		return value.Printed(text)
	}
	return v
}
