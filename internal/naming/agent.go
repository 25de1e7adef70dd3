package naming

import (
	"slices"
	"strings"
)

var (
	// namelessWords say nothing about which agent is meant.
	namelessWords = SetOf(`transfer handoff handover hand off over back to delegate work coworker ask call run consult
		invoke use tool agent assistant ai bot the a an helpful friendly polite professional expert part member one`)
	// roleEnders end the noun phrase after "You are".
	roleEnders  = SetOf("for of who that which in at on with and to from named called responsible")
	dateWords   = SetOf(DateWords)
	idTailWords = SetOf("number no num code ref reference uuid guid sku sid locator identifier")
)

// DateWords lists the words that a written date or time may hold, in lower case and with spaces between them.
const DateWords = `january february march april may june july august september october november december
	jan feb mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday
	mon tue wed thu fri sat sun am pm`

// IsDateWord reports whether a lower-case word is the name of a month or a weekday, or is am or pm.
func IsDateWord(word string) bool { return dateWords[word] }

// AgentName returns the name of the agent that a tool or a title stands for, or "" if it names none:
// transfer_to_seat_booking_agent and "Seat Booking Agent" both give seat_booking.
func AgentName(text string) string {
	words := slices.DeleteFunc(Words(text), func(word string) bool { return namelessWords[word] })
	return strings.Join(words, "_")
}

// RoleIn returns the name that a sentence of a prompt gives its agent, or "" if it gives none. The sentence
// "You are a helpful triage agent for an airline" gives triage.
func RoleIn(sentence string) string {
	const longest = 3
	words := Words(sentence)
	for _, opening := range [][]string{{"name", "is"}, {"you", "are"}} {
		for i := range words {
			rest := words[i:]
			if len(rest) <= len(opening) || !slices.Equal(rest[:len(opening)], opening) {
				continue
			}
			role := rest[len(opening):]
			if end := slices.IndexFunc(role, func(word string) bool { return roleEnders[word] }); end >= 0 {
				role = role[:end]
			}
			if name := AgentName(strings.Join(role, " ")); strings.Count(name, "_") < longest {
				return name
			}
		}
	}
	return ""
}

// MayBeIDField reports whether a field is named like an id, or like something that often serves as one, as
// confirmation_number and sku are. The caller must also look at its value.
func MayBeIDField(name string) bool { return IsIDField(name) || idTailWords[LastWord(name)] }

var verdictWords = SetOf("yes no true false ok pass fail safe unsafe allow allowed block blocked relevant valid none")

// IsVerdictWord reports whether a lower-case word is one with which a guardrail lets a message through or stops it.
func IsVerdictWord(word string) bool { return verdictWords[word] }

var agentArguments = SetOf("agent agentname coworker subagenttype target to name")

// NamesAgent reports whether an argument of a tool that passes control says which agent gets it.
func NamesAgent(argument string) bool { return agentArguments[Squash(argument)] }
