package mocks

import (
	"cmp"
	"net/http"
	"strings"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
	"example.com/baton/openapi"
)

const maxKeyLength = 255

// keyHeaderOf returns the header that carries an idempotency key. The usual one need not be declared.
func keyHeaderOf(op *openapi.Operation) string {
	for _, ref := range op.Spec().Parameters {
		if p := ref.Value; p.In == "header" && strings.Contains(naming.Squash(p.Name), "idempoten") {
			return p.Name
		}
	}
	return "Idempotency-Key"
}

// keyInBody returns the idempotency key of an API that takes it in the body, or "".
func keyInBody(body any) string {
	fields := value.AsObject(body)
	return cmp.Or(value.AsString(fields["idempotency_key"]), value.AsString(fields["idempotencyKey"]))
}

// usedKeys holds the call that first succeeded with each idempotency key. A refused call uses up no key, so a
// caller may put its request right and keep the key. Keys belong to the API, and not to one agent.
type usedKeys map[string]firstUse

type firstUse struct {
	call   Call
	media  string
	header http.Header
}

func (k usedKeys) remember(x *exchange) {
	if x.call.Key != "" {
		k[x.call.Key] = firstUse{*x.call, x.media, x.header.Clone()}
	}
}

// replay gives a call whose key was used before the first response again. It refuses a call that uses the key for
// another request.
func (k usedKeys) replay(x *exchange) (replayed bool, refused *refusal) {
	call, p := x.call, x.plan
	if len(call.Key) > maxKeyLength {
		return false, &refusal{
			status: http.StatusBadRequest, fault: trace.Invalid, field: p.keyHeader,
			message: "An idempotency key may have 255 characters at most.",
		}
	}
	first, used := k[call.Key]
	if !used {
		return false, nil
	}
	if !sameRequest(&first.call, call) {
		return false, keyConflict(p, call.Key)
	}
	call.Status, call.Response = first.call.Status, first.call.Response
	call.Created, call.Job = first.call.Created, first.call.Job
	call.Replay = true
	x.media, x.header = first.media, first.header.Clone()
	x.setHeader("Idempotent-Replayed", "true")
	return true, nil
}

func keyConflict(p *plan, key string) *refusal {
	status := p.invalidStatus()
	if p.declares(http.StatusConflict) {
		status = http.StatusConflict
	}
	return &refusal{
		status: status, fault: trace.Conflict, field: p.keyHeader, codeWords: []string{"idempotency"},
		message: "The idempotency key " + value.Short(key) + " was first used for another request. " +
			"Repeat that request, or use a new key.",
	}
}

func sameRequest(a, b *Call) bool {
	return a.Op == b.Op && value.Equal(a.Path, b.Path) && value.Equal(a.Query, b.Query) && value.Equal(a.Body, b.Body)
}
