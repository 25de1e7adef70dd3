package scenario

import "example.com/baton/internal/value"

// Turns returns what the user says: the conversation, or the input as its only turn. It is nil if the
// scenario has neither.
func (sc *Scenario) Turns() (turns []any) {
	if sc.Input != nil {
		return []any{sc.Input.Value}
	}
	for _, turn := range sc.Conversation {
		turns = append(turns, turn.Value)
	}
	return turns
}

// checkConversation refuses a conversation that cannot be held.
func checkConversation(sc *Scenario) error {
	switch {
	case sc.Workflow.Text != "" && sc.Expect.Output != nil:
		return sc.Expect.Pos.Errorf("a workflow has no output").WithFix("expect its last reply, or its task")
	case sc.Conversation == nil:
		return nil
	case len(sc.Conversation) == 0:
		return sc.Pos.Errorf("the conversation has no turns").WithFix("list what the user says")
	case sc.Input != nil:
		return sc.Input.Pos.Errorf("a scenario has an input or a conversation, not both").
			WithFix("make the input the conversation's first turn")
	case sc.Workflow.Text != "":
		return sc.Pos.Errorf("a workflow takes no conversation").
			WithFix("give its input, and a person's answers under events")
	}
	for i, turn := range sc.Conversation {
		if turn == nil || value.Blank(turn.Value) {
			return sc.Pos.Errorf("turn %d of the conversation is empty", i+1).WithFix("write what the user says")
		}
	}
	return nil
}
