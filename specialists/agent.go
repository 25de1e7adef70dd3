// Package specialists holds the reference agents that Baton's own scenarios test.
//
// They use no model: each one calls the billing and CRM APIs and decides from the data. They import
// nothing of Baton, just as a user's agents would not. To add one, write a [Func] in a file of its
// own and list it in [Agents]. Package flawed holds variants that each break one rule.
package specialists

import (
	"context"
	"encoding/json"
	"net/http"
)

// Input is one delivery to an agent. It converts to and from harness.Input.
type Input struct {
	Value  any                 // the input as a JSON value, or as a string if it is text
	Body   []byte              // the input as it arrived
	Getenv func(string) string // gives each API's URL and token
	Client *http.Client
}

// With returns the same delivery with another input.
func (in Input) With(body []byte) Input {
	in.Body, in.Value = body, nil
	if json.Unmarshal(body, &in.Value) != nil {
		in.Value = string(body)
	}
	return in
}

// Func is an agent. Its reply may be anything that encodes as JSON; an error is a crash.
type Func func(ctx context.Context, in Input) (reply any, err error)

// Agents returns the sound agents under their names in baton.yaml.
func Agents() map[string]Func {
	return map[string]Func{
		"triage":   Triage,
		"research": Research,
		"billing":  Billing,

		"supervisor": Supervisor,
		"analyst":    Analyst,
		"concierge":  Concierge,
		"cashier":    Cashier,
		"dispatcher": Dispatcher,
		"notifier":   Notifier,

		"researcher": OnTask(researcher),
		"drafter":    OnTask(drafter),
		"reviewer":   OnTask(reviewer),
	}
}
