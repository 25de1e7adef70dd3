package rules

// The kinds of case that only a listed probe gives.
const (
	Stale          Kind = "stale"
	UnknownVersion Kind = "unknown-version"
	FailingWrite   Kind = "failing-write"
	LostResponse   Kind = "lost-response"
	Answer         Kind = "answer"
)
