package trace

// Call is one request to an API or a tool, with its response.
type Call struct {
	API    string `json:"api,omitzero"` // empty for a local tool seen at the gateway or in a log
	Op     string `json:"op,omitzero"`  // "billing.createRefund", or a tool's name; empty when no operation fits
	Method string `json:"method,omitzero"`
	URL    string `json:"url,omitzero"` // escaped path and query, less the base path and any credential

	// The request, decoded and typed by the description as far as it allows, even when it is invalid.
	Path   map[string]any `json:"path,omitempty"`
	Query  map[string]any `json:"query,omitempty"`
	Header map[string]any `json:"header,omitempty"` // declared header parameters; no credential or idempotency key
	Body   any            `json:"body,omitzero"`    // for a tool, its arguments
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
}

// Fault is why a mock refused a call.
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
)

// Removal tells what a case took out of the handoff.
type Removal struct {
	Path   string   `json:"path"`   // as the contract spells it
	Values []string `json:"values"` // what stood there
	From   []string `json:"from"`   // every place that held a copy
}
