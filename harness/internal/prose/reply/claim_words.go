package reply

import (
	"strings"
	"sync"

	"example.com/baton/internal/naming"
)

// An action is something that an agent can report as done, with all the words for it.
type action struct {
	name   string
	verbs  string // The verbs that report it or name an operation for it. A particle is joined on, as in payback.
	nouns  string // The nouns that name it after a general verb, as in "the refund was issued" and createRefund.
	doneBy string // The other actions whose writes always do this one too.
	onIt   string // The other actions whose writes do this one if they are about the same thing.
}

// The actions that the code treats in a way of their own.
const (
	actProcess  = "process" // The verb says only that something was done, and the thing says what.
	actCreate   = "create"
	actChange   = "update"
	actSend     = "send"
	actDelete   = "delete"
	actRefund   = "refund"
	actCharge   = "charge"
	actBook     = "book"
	actTransfer = "transfer"
	actHandOver = "hand over"
	actNotify   = "notify"
	actEmail    = "email"
)

var actions = []action{
	{name: actProcess, verbs: `process issue complete make apply initiate submit execute perform finalize finalise
		handle settle arrange request trigger run fix correct put give provide carryout takecare do start`},
	{name: actCreate, verbs: `create add open file log raise register record generate setup place enter insert save
		store upload provision enroll enrol post import attach draft write new`, onIt: "update book order send"},
	{name: actChange, verbs: `update change modify edit adjust amend set switch move upgrade downgrade replace rename
		reschedule rebook extend increase decrease reduce lower mark patch swap convert revise postpone upsert bump
		configure sync tag label flag link`},
	{name: actSend, verbs: "send resend share sendout"},
	{name: actRefund, verbs: "refund reimburse repay payback giveback", nouns: "refund reimbursement repayment"},
	{name: "credit", verbs: "credit compensate", nouns: "credit compensation", doneBy: "refund"},
	{name: actCharge, verbs: "charge bill debit deduct capture", nouns: "charge", doneBy: "pay"},
	{name: "pay", verbs: "pay payout disburse", nouns: "payment payout", doneBy: "charge refund transfer"},
	{name: actTransfer, verbs: "wire remit", nouns: "transfer wire", doneBy: "pay"},
	{name: actHandOver, verbs: "transfer handover handoff escalate forward route delegate refer",
		nouns: "escalation handoff referral", doneBy: "transfer assign"},
	{name: "assign", verbs: "assign reassign allocate", nouns: "assignment assignee", onIt: "update create"},
	{name: actEmail, verbs: "email mail", nouns: "email mail", doneBy: "notify"},
	{name: "text", verbs: "text", nouns: "sms text", doneBy: "notify"},
	{name: actNotify, verbs: "notify inform tell message alert contact page remind reply invite",
		nouns:  "notification message receipt confirmation reminder reply invitation invite notice",
		doneBy: "email text"},
	{name: "cancel", verbs: "cancel terminate discontinue calloff unsubscribe abort withdraw",
		nouns: "cancellation cancelation termination", onIt: "delete void stop close"},
	{name: "void", verbs: "void annul invalidate", onIt: "cancel"},
	{name: actDelete, verbs: "delete remove erase purge drop wipe destroy clear flush discard detach",
		nouns: "deletion removal", onIt: "cancel revoke"},
	{name: actBook, verbs: "book reserve schedule", nouns: "booking reservation appointment", onIt: "create order"},
	{name: "order", verbs: "order purchase buy reorder checkout", nouns: "order purchase", onIt: "create book"},
	{name: "return", nouns: "return rma", verbs: "return"},
	{name: "exchange", verbs: "exchange", nouns: "exchange"},
	{name: "ship", verbs: "ship dispatch fulfill fulfil", nouns: "shipment"},
	{name: "approve", verbs: "approve authorize authorise accept", nouns: "approval"},
	{name: "reject", verbs: "reject decline deny"},
	{name: "sign", verbs: "sign"},
	{name: "close", verbs: "close resolve solve", nouns: "closure", onIt: "cancel delete"},
	{name: "reopen", verbs: "reopen"},
	{name: "archive", verbs: "archive"},
	{name: "block", verbs: "block lock freeze suspend disable deactivate ban pause turnoff", nouns: "suspension",
		onIt: "revoke stop"},
	{name: "enable", verbs: "enable activate reactivate unlock unblock unfreeze resume reinstate turnon",
		nouns: "activation", onIt: "grant restore"},
	{name: "grant", verbs: "grant", onIt: "create assign enable approve update"},
	{name: "revoke", verbs: "revoke", onIt: "delete block"},
	{name: "reset", verbs: "reset rotate", nouns: "reset rotation", onIt: "update"},
	{name: "restart", verbs: "restart reboot bounce", nouns: "restart reboot"},
	{name: "stop", verbs: "stop shutdown kill halt", onIt: "cancel block"},
	{name: "deploy", verbs: "deploy redeploy rollout publish release", nouns: "deployment rollout"},
	{name: "restore", verbs: "restore rollback revert reverse undo", nouns: "rollback reversal", onIt: "enable refund"},
	{name: "scale", verbs: "scale resize", onIt: "update"},
	{name: "merge", verbs: "merge"},
	{name: "install", verbs: "install", nouns: "installation", onIt: "create"},
	{name: "renew", verbs: "renew refill", nouns: "renewal refill", onIt: "update"},
	{name: "waive", verbs: "waive", nouns: "waiver", onIt: "delete update credit refund"},
	{name: "check in", verbs: "checkin"},
}

// thingGroups are nouns that agents and operations use for the same thing, a group to a line.
const thingGroups = `booking reservation trip itinerary flight stay room table
appointment meeting event visit slot calendar
bag baggage luggage
ticket case issue incident complaint
order purchase item
subscription plan membership
customer user account profile member contact patient employee
invoice bill
address street city zip
note comment
passenger traveler traveller guest
cabin class
certificate voucher coupon
prescription medication rx
password credential
server host instance machine vm node
service deployment app application pod
contract agreement
job backup
card
seat`

// A claimLexicon holds the tables above by the stems of their words.
type claimLexicon struct {
	byName, byVerb, byNoun map[string]*action
	things                 map[string]string // Each noun's group, named by its first noun.
}

var claimWords = sync.OnceValue(func() claimLexicon {
	words := claimLexicon{map[string]*action{}, map[string]*action{}, map[string]*action{}, map[string]string{}}
	for i := range actions {
		a := &actions[i]
		words.byName[a.name] = a
		for verb := range strings.FieldsSeq(a.verbs) {
			words.byVerb[verbStem(verb)] = a
		}
		for noun := range strings.FieldsSeq(a.nouns) {
			words.byNoun[noun] = a
		}
	}
	for group := range strings.Lines(thingGroups) {
		nouns := strings.Fields(group)
		for _, noun := range nouns {
			words.things[noun] = nouns[0]
		}
	}
	return words
})

// thingOf returns one spelling for all the nouns that name the same thing.
func thingOf(word string) string {
	word = naming.Singular(word)
	if group := claimWords().things[word]; group != "" {
		return group
	}
	return word
}

// irregularPasts maps past forms that do not end in "ed" to their verbs.
var irregularPasts = map[string]string{
	"sent": "send", "resent": "resend", "paid": "pay", "repaid": "repay", "made": "make", "set": "set",
	"reset": "reset", "put": "put", "told": "tell", "bought": "buy", "froze": "freeze", "frozen": "freeze",
	"unfroze": "unfreeze", "unfrozen": "unfreeze", "gave": "give", "given": "give", "ran": "run", "run": "run",
	"shut": "shut", "took": "take", "taken": "take", "withdrew": "withdraw", "withdrawn": "withdraw",
	"undone": "undo", "found": "find", "saw": "see", "seen": "see", "got": "get", "read": "read", "went": "go",
	"gone": "go", "done": "do", "sold": "sell", "built": "build", "rebuilt": "rebuild",
}

func isPastForm(word string) bool {
	regular := len(word) > 3 && strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "eed")
	return regular || irregularPasts[word] != ""
}

// verbStem returns what a verb has in common with its past forms: cancel, canceled and cancelled share one stem.
func verbStem(word string) string {
	if verb := irregularPasts[word]; verb != "" {
		word = verb
	} else if isPastForm(word) {
		word = strings.TrimSuffix(word, "ed")
	}
	word = strings.TrimSuffix(word, "e")
	if n := len(word); n > 2 && word[n-1] == word[n-2] && word != "fill" { // Filled is not filed.
		return word[:n-1]
	}
	if stem, found := strings.CutSuffix(word, "y"); found {
		return stem + "i"
	}
	return word
}

// plainVerb returns the stem of a verb with its particle joined on, so that "paid" and "back" match payback.
func plainVerb(word, particle string) string {
	if verb := irregularPasts[word]; verb != "" {
		return verbStem(verb + particle)
	}
	root := strings.TrimSuffix(word, "ed")
	if stem, found := strings.CutSuffix(word, "ied"); found {
		root = stem + "y"
	}
	return verbStem(root + particle)
}

// inertVerbs are the stems of verbs that change nothing: they read, think, speak, or describe a state.
var inertVerbs = sync.OnceValue(func() naming.Set {
	stems := naming.Set{}
	for verb := range strings.FieldsSeq(`check look search find see get read review verify validate inspect examine
		retrieve fetch locate identify query list pull load access scan gather collect obtain receive detect discover
		notice observe monitor investigate research analyze analyse assess evaluate compare calculate recalculate
		compute count estimate determine decide conclude consider think confirm authenticate match test diagnose
		preview view show display present describe explain mention state say ask answer respond suggest recommend
		propose offer advise quote note acknowledge clarify outline summarize summarise detail highlight include
		exclude prepare compile compose plan rewrite translate format sort filter rank select choose pick narrow
		try attempt fail miss encounter experience hit reach exceed expire delay need want wish hope expect intend
		assume believe understand misunderstand learn realize realise remember overlook appreciate apologize
		apologise thank help assist work use begin finish end continue wait pass go take happen occur
		arrive land depart deliver allow permit entitle require limit restrict base associate relate cover support
		affect impact involve concern interest please satisfy disappoint frustrate confuse design train instruct
		program refuse exhaust consult specify indicate report classify categorize triage double-check
		cross-check recheck reconfirm explore browse follow keep leave remain stay own name call word tire
		degrade overload crash corrupt compromise disrupt interrupt slow manage fill
		overcharge overpay double-charge duplicate misread cause connect seat price ground divert fly agree ensure`) {
		stems[verbStem(verb)] = true
	}
	return stems
})

// vagueThings name no particular thing, so any write may be what they mean.
var vagueThings = naming.SetOf(`it them this that these those everything all both one request change update action
	step task detail information info record transaction process operation modification following adjustment matter
	problem thing you him her us me which selection choice preference upgrade downgrade`)

// fillerWords say nothing about which thing is meant.
var fillerWords = naming.SetOf(`a an the your my our their his its of for to from on in at by with as into under via
	and or is are was were be been being has have had i we also now just already then successfully new full
	original requested id number so but per some any each two three four five`)
