package trace

import "strings"

// Output is what a program gave its user.
type Output struct {
	// Text is all of it, as the user would read it: standard output, or the body of each response.
	Text string
	// Turns has an entry for each of the user's turns.
	Turns []TurnOutput
	// Relayed says that code stands between the agents and the user, and may put something else in an answer's place.
	Relayed bool
}

// TurnOutput is what a program gave its user for one turn.
type TurnOutput struct {
	// Reply is the program's reply, and Shown holds it with all that came beside it.
	Reply any
	Shown []any
	// ModelsAnswer is the text with which its models ended the turn, or nil if that is unknown.
	ModelsAnswer any
	// SkippedModels says that the program dealt with the turn without any of its models.
	SkippedModels bool
	// Refusal is the 4xx status with which a server answered the turn, or "".
	Refusal string
}

// Add notes a program's Replied event.
func (o *Output) Add(replied Event, modelsAnswer any) {
	text := replied.Reply.Shown
	o.Text = strings.TrimSpace(o.Text + "\n" + text)
	shown := append([]any{replied.Value}, replied.Reply.Earlier...)
	if !replied.Reply.Picked {
		shown = append(shown, text)
	}
	o.Turns = append(o.Turns, TurnOutput{
		Reply: replied.Value, Shown: shown, ModelsAnswer: modelsAnswer, Refusal: replied.Reply.Refusal,
	})
}
