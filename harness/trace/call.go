package trace

import "cmp"

// Call is one request to an API or a tool, with its response.
type Call struct {
	API    string `json:"api,omitzero"` // empty for a local tool seen at the gateway or in a log
	Op     string `json:"op,omitzero"`  // "billing.createRefund", or a tool's name; empty when no operation fits
	Method string `json:"method,omitzero"`
	URL    string `json:"url,omitzero"` // escaped path and query, less the base path and any credential

	// The request, decoded and typed by the description as far as it allows, even when it is invalid.
	Path  map[string]any `json:"path,omitempty"`
	Query map[string]any `json:"query,omitempty"`
	// Header holds the declared header parameters and any header that is named like an id, but no credential.
	Header map[string]any `json:"header,omitempty"`
	Body   any            `json:"body,omitzero"` // for a tool, its arguments
	Key    string         `json:"idempotency_key,omitzero"`

	Status   int `json:"status,omitzero"` // 0 when the connection was dropped, or for a tool
	Response any `json:"response,omitzero"`

	Write   bool   `json:"write,omitzero"`   // the operation changes data: this was an attempt to write
	Effect  bool   `json:"effect,omitzero"`  // the write took effect now; false for a refusal or a replay
	Replay  bool   `json:"replay,omitzero"`  // answered from an earlier call with the same idempotency key
	Stubbed bool   `json:"stubbed,omitzero"` // a stub gave the answer
	Fault   Fault  `json:"fault,omitzero"`
	Problem string `json:"problem,omitzero"` // the fault, in a sentence

	Collection string `json:"collection,omitzero"` // the collection that it addresses, as in "/invoices"
	Created    string `json:"created,omitzero"`    // the id of the record being created, whoever chose it
	Job        string `json:"job,omitzero"`        // the id under which a write that runs in the background is polled
	Listed     *int   `json:"listed,omitzero"`     // for a list or a search, how many records matched, over all pages
	// SetsOnly says that the write only gave a record's fields their values, which does no more a second time.
	SetsOnly bool `json:"sets_only,omitzero"`
	// Preview says that a tool which can write was told only to show what it would do. Write is then false.
	Preview bool `json:"preview,omitzero"`
	// Unknown says that no result of this write was recorded, so that Effect is only assumed.
	Unknown bool `json:"-"`
	// MayOnlyRead says that a local tool counts as a write only because nothing shows that it is none.
	MayOnlyRead bool `json:"-"`
	// Together is how many of the events right before this one are calls that the model chose in the same turn. It
	// had not seen their results.
	Together int `json:"-"`
}

// Fault is why a mock refused a call, or why a local tool failed.
type Fault string

// The faults.
const (
	NoRoute      Fault = "no-route"     // no operation has this method and path
	Invalid      Fault = "invalid"      // the request breaks the description
	Unauthorized Fault = "unauthorized" // no credential, or the wrong one
	Forbidden    Fault = "forbidden"    // outside the agent's scopes
	NotFound     Fault = "not-found"    // an id names no record
	Conflict     Fault = "conflict"     // an idempotency key or a record's key is already taken
	Unserved     Fault = "unserved"     // the call is valid, and the mock could not serve it
	ToolFailed   Fault = "failed"       // a local tool raised an error, or returned a failure
)

// Succeeded reports whether the call did what it was meant to, now or earlier under the same idempotency key.
func (c *Call) Succeeded() bool {
	if c.Write {
		return c.Effect || c.Replay && c.Status < 400
	}
	answered := c.Status > 0 || c.API == ""
	return answered && c.Fault == "" && c.Status < 400
}

// Name returns the operation, or the request line if no operation fits.
func (c *Call) Name() string { return cmp.Or(c.Op, c.Method+" "+c.URL) }

// Request returns all that the call sent, as one value with the keys path, query, header and body.
func (c *Call) Request() map[string]any {
	return map[string]any{"path": c.Path, "query": c.Query, "header": c.Header, "body": c.Body}
}

// CallAt is a call with its place in a trace.
type CallAt struct {
	*Call
	At    int // the index of its event
	Agent string
}
