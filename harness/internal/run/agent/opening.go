package agent

import (
	"cmp"
	"context"

	"example.com/baton/internal/value"
)

// exchange makes one delivery, after the request that opens the conversation if that is still to be made.
func (e *endpoint) exchange(ctx context.Context, d delivery) (outcome, error) {
	address, opening := e.spec.HTTP+e.spec.A2A, e.spec.Opening
	if opening == nil || d.session != nil && d.session.isOpen {
		return e.protocol(ctx, e.request(d, address, e.spec.Body))
	}
	if d.session == nil {
		d.session = newSession()
	}
	body := opening.Body
	if body == nil {
		body = map[string]any{}
	}
	r := e.request(d, cmp.Or(opening.HTTP, address), body)
	isFirstTurn := opening.TakesInput()
	if !isFirstTurn {
		r.reply = nil
	}
	out, err := post(ctx, r)
	if err != nil {
		return out, err
	}
	d.session.isOpen, d.session.opening = true, out.response
	if isFirstTurn {
		return out, nil
	}
	if failure := cmp.Or(out.Crash, out.Refusal); failure != "" {
		return crash("%s to the opening request: %s", failure, value.Short(out.response)), nil
	}
	return e.exchange(ctx, d)
}
