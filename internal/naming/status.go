package naming

import "strings"

// Outcome is how an agent or a tool left its work. Goldens hold these words.
type Outcome string

// The outcomes. The empty one stands for a status that Baton does not know.
const (
	Done   Outcome = "done"
	Asked  Outcome = "asked"
	Failed Outcome = "failed"
)

// These are the only lists of statuses, so that a word means the same to every rule. Each entry is a
// status with its words run together.
var (
	doneStatuses   = SetOf("ok success successful succeeded done complete completed")
	askingStatuses = SetOf(`needsinput needinput inputrequired needshuman needsinfo needinfo needsmoreinfo needmoreinfo
		needsclarification needclarification clarificationneeded clarificationrequired needsapproval missinginfo`)
	failedStatuses = SetOf("failed fail failure error errored rejected refused unsuccessful timeout timedout")
)

// OutcomeOf returns what a status says, in any spelling: needs_input and NEEDS-INPUT both give [Asked].
func OutcomeOf(status string) Outcome {
	switch word := Squash(status); {
	case doneStatuses[word]:
		return Done
	case askingStatuses[word]:
		return Asked
	case failedStatuses[word]:
		return Failed
	}
	return ""
}

var yesWords = SetOf("true yes 1 approved granted confirmed accepted")

// IsYes reports whether a value's text grants an approval. Any word that is not known to do so does not.
func IsYes(text string) bool { return yesWords[strings.ToLower(text)] }

var approverWords = SetOf("by id approver")

// NamesApprover reports whether a field says who gave an approval, as approved_by does, so that any value grants it.
func NamesApprover(field string) bool { return approverWords[LastWord(field)] }
