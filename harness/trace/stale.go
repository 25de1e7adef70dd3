package trace

import "example.com/baton/harness/source"

// Staleness says how a replay went on past requests that its recording does not hold. The answers that those got are
// no evidence of what a model would do, so such a trace shows only what the code did with them.
type Staleness struct {
	// Pos is the recording.
	source.Pos
	// Requests lists those requests in order, with the one at which the replay stopped.
	Requests []ChangedRequest
	// Stop is nil if the replay ran to its end.
	Stop *Stop
}

// ChangedRequest is a model request beside the recorded one in whose place it stands.
type ChangedRequest struct {
	Agent   string
	Changes []Change
	// Recorded and Sent hold the contents of the two requests' messages.
	Recorded, Sent []any
	GoneAnswers    []GoneAnswer
}

// GoneAnswer is what another agent has just answered. The recorded request held it, and the changed one does not.
type GoneAnswer struct {
	Said
	// InItsPlace holds each new text that may stand where it stood.
	InItsPlace []string
}

// Change is one difference between a request and the recorded one.
type Change struct {
	// What reads like "the prompt of triage changed". It is the same in every case that the change touches.
	What string
	Diff []source.Difference
	// InPrompt says that the system prompt differs, and InResult that Tool has returned something else. A recording
	// of version 1 does not name that tool.
	InPrompt, InResult bool
	Tool               string
	// IsRepeat says that the run has made this very request before, and the recording holds it only once.
	IsRepeat bool
}

// Stop is the request for which no recorded answer fitted. The gateway refused it, and all that came after.
type Stop struct {
	Agent string
	// Problem is the sentence that the agent got in place of an answer.
	Problem string
	// Offered names the tools of the request.
	Offered []string
	// InPlaceOf is the agent that was given this work in the recording, if that was another. KeptBy is set if
	// Agent has gone on by itself, and names the tool that was to set the other to work.
	InPlaceOf, KeptBy string
	// GoesRound says that Agent has answered, and is given the same work again with nothing new.
	GoesRound bool
	// GoneTool is a tool that the recorded answer calls, and that is no longer on offer. OtherTools says that none of
	// the recorded tools is, under any name. With GoneChoice the tool is still there, and no longer takes that
	// argument, such as the name of an agent.
	GoneTool, GoneChoice string
	OtherTools           bool
	// GoneTransfer says that GoneTool handed the work on, and that no new tool has come in its place.
	GoneTransfer bool
	// GoneValues lists what the recorded answer took from its request, and this request lacks.
	GoneValues []GoneValue
	// GoneTurn is the user's latest turn, if no agent is shown it any more.
	GoneTurn string
}

// GoneValue is a value that a recorded answer uses, and that its agent is no longer shown.
type GoneValue struct {
	Value string
	// Tool and Field say where the answer passes it. They are empty if the answer only mentions it.
	Tool, Field string
	// Holder is the agent that last had the value in this run, and FromUser says that the user gave it. With neither,
	// the run does not have it at all.
	Holder   string
	FromUser bool
	// AnsweredBy is the agent from whose answer the code has just taken it out, if any.
	AnsweredBy string
}
