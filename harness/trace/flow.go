package trace

// Delegation is one model turn that set other agents to work by calling tools, with what came of it.
type Delegation struct {
	From, To string
	// SentAt is the event with which the caller let go of the work, and GivenAt the one that started the receiver.
	SentAt, GivenAt int
	// Arguments has an entry for each of the calls.
	Arguments []any
	// Given holds the first request of each run of an agent that the calls started.
	Given []any
	// Answers holds the words with which each of those runs ended.
	Answers []Said
	// Results holds what the calls returned to the caller, by tool, and Resumed all that its next request held. Both
	// are empty after a transfer, from which no answer comes back.
	Results []Said
	Resumed any
}

// Said is a message, with the agent or the tool that it came from.
type Said struct {
	By    string
	Value any
}

// Repeat is a user's turn or a tool's result that one model request holds more often than it was said or returned.
type Repeat struct {
	// Agent made the request, and At is the last event before its answer.
	Agent string
	At    int
	// Tool is empty for a user's turn.
	Tool, Text string
}
