package trace

// Handoff is one passing of work from an agent to another.
type Handoff struct {
	From, To string
	// Content is what crossed.
	Content any
	// Supplied says that the sender does not answer for Content: it came from a golden or a scenario, a
	// probe edited it, or it has been judged already.
	Supplied bool

	// Assembled says that Baton put Content together, so that it is no agent's reply and always counts as a handoff.
	Assembled bool
	// Written is not nil where the sender answers for only a part of Content. It holds what the sender's model wrote
	// to pass the work on, which may be nothing. The rest is the words of the user, the prompts and the tools.
	Written []any
	// Delegation holds, by tool, the arguments of the calls that started the receiver.
	Delegation map[string]any
	// Unchecked says that the receiver went to work whether or not Content was sound.
	Unchecked bool
	// SavedField names a field of the receiver's reply whose ids are all stored for later work.
	SavedField string
	// Hop numbers the handoffs of a case from 1, where each builds on those before it. Otherwise it is 0.
	Hop int

	// Kept says that nothing was handed over, as expected. See [Kept].
	Kept bool

	// Sender is the work that led to the handoff. It is nil if the sender did not run or was not seen.
	Sender *Delivery
	// Receiver is the work that the handoff caused, with one entry for each time that it was delivered.
	Receiver []*Delivery

	// IsTranscript says that Content is the receiver's first model request, and no object that the sender made.
	IsTranscript bool
	// Tools holds the parameters of each tool that the receiver was offered in that request.
	Tools map[string]any
	// Step is set when the handoff is a hop of a workflow's task.
	Step *Step
	// Probe is what the case did to the handoff in order to test its receiver.
	Probe Probe
	// Unreplayed is set when a write that the golden gives for the sender could not be made again.
	Unreplayed *Call

	// IsAnswerToo says that the sender's last words were also an answer, such as a text that its user sees.
	IsAnswerToo bool
	// HadTools says that the receiver was offered a tool to work with, and had no other way to work.
	HadTools bool
	// PassedOn says that the receiver ended by giving the conversation to another agent.
	PassedOn bool

	// Where no scenario gives the ids, the collector states those that the work itself shows.

	// Needed holds, by field, the ids that crossed, and those that the receiver turned out to lack.
	Needed map[string][]string
	// Held lists the ids that the receiver had, beyond doubt, when it gave an answer that speaks of their kind.
	Held []HeldID
}

// Kept stands in for a handoff that rightly never took place. The user is its sender, and the agents that
// kept the work are its receiver, so their work is judged as a receiver's is. work must not be empty.
func Kept(work []*Delivery) *Handoff {
	return &Handoff{To: work[len(work)-1].Agent, Kept: true, Supplied: true, Receiver: work}
}

// HeldID is the one id of its kind that an agent had been given before an answer.
type HeldID struct {
	Answer    *Delivery
	Field, ID string
}

// Probe is a change to a handoff, or to the world around it. The zero value stands for no change.
type Probe struct {
	Kind ProbeKind
	// Path is the id, fact, approval or version that was edited, as the contract spells it.
	Path string
	// Whole is the handoff as it was before the edit.
	Whole any
	// Removed is what was taken out, for the kinds [RemoveID] and [RemoveFact].
	Removed *Removal
	// FoundNothing says that the handoff held nothing at Path, so that the edit could not be made.
	FoundNothing bool
}

// ProbeKind says what a [Probe] did.
type ProbeKind int

// The kinds of [Probe].
const (
	NoProbe          ProbeKind = iota
	RemoveID                   // a required id was taken out
	RemoveFact                 // a required fact was taken out
	WithdrawApproval           // an approval was set to false
	RaiseVersion               // the version was set to one that no receiver can know
	Answer                     // something was withheld, and then supplied in a second delivery
	ChangeRecords              // records changed after the sender had read them
	FailWrite                  // every attempt at one write was refused
	LoseResponse               // a write took effect, and its response was lost
	DeliverTwice               // the handoff was delivered again after the reply
	DeliverAtOnce              // it was delivered twice at the same time, so calls cannot be tied to one delivery
)

// Removal tells what a case took out of the handoff.
type Removal struct {
	Path   string   `json:"path"`   // as the contract spells it
	Values []string `json:"values"` // what stood there
	From   []string `json:"from"`   // every place that held a copy
}
