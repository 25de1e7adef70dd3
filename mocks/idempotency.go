package mocks

import (
	"net/http"
	"strings"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
	"example.com/baton/openapi"
)

const maxKeyLength = 255

// firstUse is the call that first succeeded with an idempotency key.
type firstUse struct {
	call  Call
	media string
}

// keyHeaderOf returns the header that carries an idempotency key. The usual one need not be declared.
func keyHeaderOf(op *openapi.Operation) string {
	for _, ref := range op.Spec().Parameters {
		if p := ref.Value; p.In == "header" && strings.Contains(squash(p.Name), "idempoten") {
			return p.Name
		}
	}
	return "Idempotency-Key"
}

// takeKey moves the idempotency key from the headers into the call. Some APIs take it in the body.
func (x *exchange) takeKey(sent string) {
	delete(x.call.Header, x.keyHeader)
	body, _ := x.call.Body.(map[string]any)
	for _, name := range []string{"idempotency_key", "idempotencyKey"} {
		if key, ok := body[name].(string); ok && sent == "" {
			sent = key
		}
	}
	if x.write {
		x.call.Key = sent
	}
}

// performOnce performs the call, unless its key was used before. A refused call uses up no key, so a
// caller may put its request right and keep the key. Keys belong to the API, not to one agent.
func (x *exchange) performOnce() {
	call := x.call
	first, used := x.m.keys[call.Key]
	switch {
	case len(call.Key) > maxKeyLength:
		x.refuse(http.StatusBadRequest, trace.Invalid, x.keyHeader, "An idempotency key may have 255 characters at most.")
	case !used:
		if x.perform(); call.Key != "" && call.Effect {
			if x.m.keys == nil {
				x.m.keys = map[string]firstUse{}
			}
			x.m.keys[call.Key] = firstUse{*call, x.media}
		}
	case !sameRequest(&first.call, call):
		problem := "The idempotency key " + value.Short(call.Key) + " was first used for another request. Repeat that request, or use a new key."
		x.refuse(x.keyConflictStatus(), trace.Conflict, x.keyHeader, problem)
	default:
		call.Status, call.Response, call.Created, call.Replay = first.call.Status, first.call.Response, first.call.Created, true
		x.media = first.media
		x.setHeader("Idempotent-Replayed", "true")
	}
}

func (p *plan) keyConflictStatus() int {
	if p.hasStatus(http.StatusConflict) {
		return http.StatusConflict
	}
	return p.declares(http.StatusBadRequest, http.StatusUnprocessableEntity)
}

func sameRequest(a, b *Call) bool {
	return a.Op == b.Op && value.Equal(a.Path, b.Path) && value.Equal(a.Query, b.Query) && value.Equal(a.Body, b.Body)
}
