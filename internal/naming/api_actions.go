package naming

import (
	"slices"
	"strings"
)

// ActionVerbs sorts the verbs that start the last step of a path such as POST /invoices/{id}/void.
var ActionVerbs = struct {
	DryRun Set // changes no record
	Create Set
	Delete Set
}{
	DryRun: SetOf("preview validate calculate estimate simulate"),
	Create: SetOf("create add import new"),
	Delete: SetOf("delete remove destroy"),
}

// separateThingVerbs start an action whose body describes a thing of its own: a payment, a difference, a message or
// a copy.
var separateThingVerbs = SetOf(`refund pay charge capture credit debit deposit withdraw reverse collect record redeem
	add increment decrement increase decrease deduct subtract top topup adjust append remove attach detach
	send resend notify email message comment reply invite remind report
	copy clone duplicate fork snapshot backup export create generate test`)

// DescribesSomethingElse reports whether the body of an action with this name is about something other than the
// record that it acts on, as the amount of a refund is.
func DescribesSomethingElse(action string) bool {
	verb := FirstWord(action)
	return separateThingVerbs[verb] || !IsWritingVerb(verb) && separateThingVerbs[LastWord(action)]
}

var createSteps = SetOf("create new add")

// IsCreateStep reports whether a step under a collection only says to create a record, as in /users/create.
func IsCreateStep(step string) bool { return createSteps.HasName(step) }

var createVerbs = SetOf("create creates upsert upserts")

// NamesCreate reports whether an operation's id or summary says that it may create its record, as createOrUpdateKey
// and "Add or update a member" do.
func NamesCreate(operationID, summary string) bool {
	verb := FirstWord(summary)
	return createVerbs.HasAny(Words(operationID)) || createVerbs[verb] || verb == "add" || verb == "adds"
}

var actionFillers = SetOf("mark as set")

// irregularStates are the states that do not follow from their verb by a regular ending.
var irregularStates = map[string]string{
	"pay": "paid", "send": "sent",
	"activate": "active", "reactivate": "active", "resume": "active",
	"enable": "active", "restore": "active", "unarchive": "active",
	"deactivate": "inactive", "disable": "inactive",
	"reopen": "open", "finalize": "open",
}

// StatesAfter returns the squashed states that an action on a noun may lead to, likeliest first: cancel and
// mark-order-as-canceled both give canceled. Most are no English words, so look them up in the API's own enum.
func StatesAfter(action, noun string) []string {
	words := slices.DeleteFunc(Words(action), func(word string) bool { return actionFillers[word] || word == noun })
	verb := strings.Join(words, "")
	if verb == "" {
		return nil
	}
	last := len(verb) - 1
	states := []string{verb + "d", verb + "ed", verb + verb[last:] + "ed", verb[:last] + "ied", verb}
	if state, ok := irregularStates[verb]; ok {
		states = append(states, state)
	}
	return states
}
