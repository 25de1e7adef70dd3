package naming

import (
	"slices"
	"strings"
)

// ActionVerbs sorts the verbs that start the last step of a path such as POST /invoices/{id}/void.
var ActionVerbs = struct {
	DryRun Set // changes no record
	Create Set
	Edit   Set
	Delete Set
}{
	DryRun: SetOf("preview validate calculate estimate simulate"),
	Create: SetOf("create add import new"),
	Edit:   SetOf("update set change edit modify revise rename move transfer assign"),
	Delete: SetOf("delete remove destroy"),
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
