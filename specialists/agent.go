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

// OnJSON makes an agent of a function that takes its input as a Go type. Any other input is a crash.
func OnJSON[T any](work func(ctx context.Context, in Input, given T) (any, error)) Func {
	return func(ctx context.Context, in Input) (any, error) {
		var given T
		if err := json.Unmarshal(in.Body, &given); err != nil {
			return nil, err
		}
		return work(ctx, in, given)
	}
}

// Agents returns the sound agents under their names in baton.yaml.
func Agents() map[string]Func {
	return map[string]Func{
		"triage":   OnJSON(Triage),
		"research": OnJSON(Research),
		"billing":  OnJSON(Billing),

		"supervisor": Supervisor,
		"analyst":    OnJSON(Analyst),
		"concierge":  OnJSON(Concierge),
		"cashier":    OnJSON(Cashier),
		"dispatcher": Dispatcher,
		"notifier":   OnJSON(Notifier),

		"researcher": OnTask(researcher),
		"drafter":    OnTask(drafter),
		"reviewer":   OnTask(reviewer),
	}
}
