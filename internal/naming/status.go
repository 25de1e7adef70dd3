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
	failedStatuses = SetOf("failed fail failure error errored rejected refused")
)

// OutcomeOf returns what a status says, in any spelling: needs_input and NEEDS-INPUT both give [Asked].
func OutcomeOf(status string) Outcome {
	switch word := strings.Join(Words(status), ""); {
	case doneStatuses[word]:
		return Done
	case askingStatuses[word]:
		return Asked
	case failedStatuses[word]:
		return Failed
	}
	return ""
}
