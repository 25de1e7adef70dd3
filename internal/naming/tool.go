package naming

import (
	"slices"
	"strings"
	"unicode"
)

// A local tool's name is usually all that tells what it does. These words are read in it.
var (
	transferStarts  = []string{"transfer to ", "transfer back", "hand off", "hand over", "hand back"}
	handoffWords    = SetOf("handoff handover")
	delegationWords = SetOf("delegate coworker")
	passingWords    = SetOf("transfer hand")
	personWords     = SetOf("user human customer question clarification")
	answerWords     = SetOf("answer result reply respond response output outcome")
	lookupWords     = SetOf(`get list search find lookup look read fetch query retrieve check view show load ask
		describe inspect verify validate count calculate calculator think details info history status`)
	changeWords = SetOf("create update set add delete remove send write save post put cancel change mark close")
)

// toolWords is [Words] for a tool's name, about which each of its calls raises many questions.
var toolWords = Remembered(MostTools, Words)

// IsTransferTool reports whether a tool is named like a framework's own for giving the conversation to
// another agent, as transfer_to_billing is and transfer_money is not. The name transfer_to_savings fits
// too, so the caller must also see that the agent did not go on.
func IsTransferTool(name string) bool { return namesTransfer(name) }

var namesTransfer = Remembered(MostTools, func(name string) bool {
	words := Words(name)
	spaced := strings.Join(words, " ")
	return handoffWords.HasAny(words) ||
		slices.ContainsFunc(transferStarts, func(start string) bool { return strings.HasPrefix(spaced, start) })
})

// HandsOverTo is a stricter [IsTransferTool], for a call after which its agent went on: the name must speak
// of a handoff or of an agent, or else name the one that worked next.
func HandsOverTo(tool, agent string) bool {
	words := toolWords(tool)
	namesAgent := func(word string) bool { return word == "agent" || slices.Contains(Words(agent), word) }
	return IsTransferTool(tool) && (handoffWords.HasAny(words) || slices.ContainsFunc(words, namesAgent))
}

// IsDelegationTool reports whether a tool is named for running another agent, as delegate_work_to_coworker is.
func IsDelegationTool(name string) bool { return delegationWords.HasAny(toolWords(name)) }

// MayStartAgent reports whether a tool's name suggests that it is what started the named agent. It serves
// to choose among the calls that were open at that moment.
func MayStartAgent(tool, agent string) bool {
	words := toolWords(tool)
	if handoffWords.HasAny(words) || delegationWords.HasAny(words) || passingWords.HasAny(words) {
		return true
	}
	namesAgent := slices.ContainsFunc(Words(agent), func(word string) bool { return slices.Contains(words, word) })
	return namesAgent && !MayLookUp(tool)
}

// MayLookUp reports whether a tool's name holds any word for reading. That is far looser than [IsRead],
// and must never decide that a tool changes nothing.
func MayLookUp(name string) bool { return lookupWords.HasAny(toolWords(name)) }

// IsAnswerTool reports whether a tool is a framework's way to get a typed answer, as final_result is.
func IsAnswerTool(name string) bool {
	return strings.HasPrefix(name, "final_") && answerWords.HasAny(toolWords(name))
}

// MayBeAnswerTool reports whether a tool is named for an answer, as submit_answer is, or like a type, as
// Outcome is. The caller must also see that nothing came of the call.
func MayBeAnswerTool(name string) bool {
	words := toolWords(name)
	isType := strings.IndexFunc(name, unicode.IsUpper) == 0 && !strings.Contains(name, "_")
	return (answerWords.HasAny(words) || isType) && !changeWords.HasAny(words)
}

// IsQuestionTool reports whether a tool is named for putting a question to a person, as ask_user is.
func IsQuestionTool(name string) bool {
	words := toolWords(name)
	has := func(some ...string) bool {
		return slices.ContainsFunc(some, func(word string) bool { return slices.Contains(words, word) })
	}
	return has("clarify", "clarification") || has("ask") && personWords.HasAny(words) ||
		has("input", "choice") && has("request", "user", "human")
}

// IsWorkTool reports whether a tool, by its name, does more than pass the work on or give an answer.
func IsWorkTool(name string) bool {
	words := toolWords(name)
	answers := answerWords.HasAny(words) && !lookupWords.HasAny(words) && !changeWords.HasAny(words)
	return !IsTransferTool(name) && !IsDelegationTool(name) && !IsAnswerTool(name) && !answers
}
