package result

import "example.com/baton/harness/source"

// Finding is one broken rule. `baton explain RULE` describes the rule.
type Finding struct {
	// Rule is the rule's name, such as "invented-id". Names are stable, and the wording of messages is not.
	Rule string `json:"rule"`
	// Agent is who is to blame. It is empty if no agent is, as for a missing golden.
	Agent string `json:"agent,omitzero"`
	// Boundary is set by an audit. It names the handoff whose receiver or sender is to blame, as "triage → refunds".
	Boundary string `json:"boundary,omitzero"`
	// Operation is the call that the finding cites. Field is the argument at fault, or else what stands at Pos.
	Operation string `json:"operation,omitzero"`
	Field     string `json:"field,omitzero"`
	// Value is the id or other value at fault.
	Value   string `json:"value,omitzero"`
	Message string `json:"message"`
	// Pos is the line of the contract, the scenario or the golden that is broken.
	source.Pos
	// Events is the evidence, as indexes into [Result.Events].
	Events []int `json:"events,omitempty"`
	// Wanted says what would have passed.
	Wanted string `json:"wanted,omitzero"`
	// Diff lists the fields that differ from a golden or a recording.
	Diff []source.Difference `json:"diff,omitempty"`
	// Waived is the reason of the waiver that excuses the finding. Such a finding fails nothing.
	Waived string `json:"waived,omitzero"`
	// Known says that this waiver is the baseline's.
	Known bool `json:"known,omitzero"`
}

// FirstBroken returns the first finding that no waiver excuses, or nil if there is none.
func FirstBroken(findings []Finding) *Finding {
	for i := range findings {
		if findings[i].Waived == "" {
			return &findings[i]
		}
	}
	return nil
}

// Source says where an id that an agent used came from.
type Source struct {
	ID string `json:"id"`
	// Used is the index of the event in which the agent first used the id.
	Used int `json:"used"`
	// Again holds the index of each later event in which the agent used it.
	Again []int `json:"again,omitempty"`
	// From is the index of the event that first showed the id to the agent, or -1 if none did.
	From int `json:"from"`
	// Origin explains a From of -1. It is "knows", "description", "minted" or "unverified", and empty for an
	// invented id.
	Origin string `json:"origin,omitzero"`
}
