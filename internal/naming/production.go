package naming

import (
	"slices"
	"strings"
)

// These names are read where there is no project to say what an agent or a tool is.

var computingWords = SetOf("think calculate calculator compute")

// IsComputation reports whether a tool is named for working something out, as think and calculate_total are, so that
// it changes nothing. A name that also holds a writing verb is none.
func IsComputation(name string) bool {
	words := toolWords(name)
	return len(words) > 0 && computingWords[words[0]] && !conjunctions.HasAny(words) && !changeWords.HasAny(words)
}

var aboutRecord = SetOf("details detail info information status data id")

// RecordOfTool returns the kind of record that a tool is named for: "order" for get_order_details and for
// find_orders_by_email. It returns "" if the name is only a verb.
func RecordOfTool(name string) string {
	words := Words(name)
	if i := slices.IndexFunc(words, func(word string) bool { return word == "by" || word == "for" }); i >= 0 {
		words = words[:i]
	}
	words = slices.DeleteFunc(words, func(word string) bool { return aboutRecord[word] })
	if len(words) < 2 {
		return ""
	}
	return Singular(words[len(words)-1])
}

// IsSameAgent reports whether two names call one agent, as "Refunds Agent" and refunds do.
func IsSameAgent(a, b string) bool { return Squash(AgentStem(a)) == Squash(AgentStem(b)) }

// AgentStem returns an agent's name in snake case, less the word "agent" unless that is all of it.
func AgentStem(name string) string {
	words := Words(name)
	if len(words) > 1 {
		words = slices.DeleteFunc(words, func(word string) bool { return word == "agent" })
	}
	return strings.Join(words, "_")
}

var phoneWords = SetOf("phone telephone tel mobile cell fax msisdn whatsapp")

// IsPhoneField reports whether a field is named for a phone number.
func IsPhoneField(name string) bool { return phoneWords.HasAny(Words(name)) && !IsIDField(name) }
