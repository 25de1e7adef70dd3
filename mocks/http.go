package mocks

import (
	"bytes"
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
	"example.com/baton/openapi"
)

// maxUnroutedParams is how many query parameters are journalled for a call that fits no operation.
const maxUnroutedParams = 100

// Handler serves the API to one caller: its operations under the description's base path, and the
// same operations as MCP tools at [MCPPath]. Making one costs nothing.
//
// For a stub that drops the connection, it panics with [http.ErrAbortHandler], as net/http expects.
func (m *Mock) Handler(caller Caller) http.Handler {
	return &handler{mock: m, caller: caller}
}

// A handler lets in one caller's requests, whether they come by HTTP or by MCP.
type handler struct {
	mock   *Mock
	caller Caller

	mcpOnce sync.Once
	mcp     http.Handler
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == MCPPath {
		h.mcpOnce.Do(func() { h.mcp = h.newToolServer() })
		h.mcp.ServeHTTP(w, r)
		return
	}
	x, refused := h.receive(w, r)
	h.mock.process(x, refused)
	if x.stub != nil && !x.stub.deliver(r) {
		panic(http.ErrAbortHandler)
	}
	send(w, x)
}

// receive routes, decodes and checks a request. All of that needs no lock.
func (h *handler) receive(w http.ResponseWriter, r *http.Request) (*exchange, *refusal) {
	a, path := h.mock.api, r.URL.EscapedPath()
	match := a.description.Route(r.Method, path)
	var p *plan
	var unacceptable *refusal
	if match.Operation != nil {
		p, unacceptable = negotiate(h.mock.planOf(match.Operation), r.Header["Accept"])
	}
	x := newExchange(a, p, h.caller.Agent)
	x.host, x.secure = r.Host, r.TLS != nil
	x.call.Method = r.Method
	x.call.URL = strings.TrimPrefix(path, a.description.BasePath)
	if r.URL.RawQuery != "" {
		x.call.URL += "?" + r.URL.RawQuery
	}
	body, err := readBody(w, r)
	x.size = len(x.call.URL) + len(body)
	if p == nil {
		h.keepEvidence(x, r, body)
		return x, h.noRoute(x, r, match.Allow)
	}
	request := p.op.Decode(r, match.Params, body)
	request.Header = withIDHeaders(request.Header, r.Header)
	if err != nil {
		request.Problems = nil // They would only follow from the error.
	}
	refused := h.admit(x, request, r.Header.Get(p.keyHeader), p.access.isMet(r, &h.caller))
	if refused == nil && err != nil {
		refused = unreadableBody(p, err)
	}
	return x, cmp.Or(refused, unacceptable)
}

// keepEvidence journals what a call held although it fits no operation, so that the ids in it are still seen.
func (h *handler) keepEvidence(x *exchange, r *http.Request, body []byte) {
	call := x.call
	call.Write = r.Method != http.MethodGet && r.Method != http.MethodHead && r.Method != http.MethodOptions
	call.Body, _ = value.ParseJSON(body)
	call.Header = withIDHeaders(nil, r.Header)
	for name, values := range r.URL.Query() {
		if len(call.Query) < maxUnroutedParams {
			call.Query = mergePatch(call.Query, map[string]any{name: values[0]})
		}
	}
	h.hideCredentials(call)
	h.identify(x)
}

// noRoute refuses a call that fits no operation. allow lists the methods that its path has, if it has any.
func (h *handler) noRoute(x *exchange, r *http.Request, allow []string) *refusal {
	refused := &refusal{
		status: http.StatusNotFound, fault: trace.NoRoute,
		message: "No operation is described for " + r.Method + " " + value.Short(r.URL.Path) + ".",
	}
	switch base := h.mock.api.description.BasePath; {
	case allow != nil:
		refused.status = http.StatusMethodNotAllowed
		refused.message += " The path allows " + strings.Join(allow, ", ") + "."
		x.setHeader("Allow", strings.Join(allow, ", "))
	case !strings.HasPrefix(r.URL.Path, base):
		refused.message += " Paths start with " + base + "."
	}
	return refused
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// send writes the response that an exchange holds.
func send(w http.ResponseWriter, x *exchange) {
	header := w.Header()
	if x.media != "" {
		header["Content-Type"] = []string{x.media}
	}
	maps.Copy(header, x.header)
	w.WriteHeader(x.call.Status)
	if x.media == "" {
		return
	}
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	buffer.Reset()
	if text, ok := x.call.Response.(string); ok && !isJSON(x.media) {
		buffer.WriteString(text)
	} else {
		buffer.Write(value.AppendJSON(buffer.AvailableBuffer(), x.call.Response))
	}
	_, _ = w.Write(buffer.Bytes()) // A caller that has gone needs no answer.
}

// urlOf writes the address of a call that did not come by HTTP.
func urlOf(op *openapi.Operation, path, query map[string]any) string {
	address := op.Path
	for name, v := range path {
		address = strings.ReplaceAll(address, "{"+name+"}", url.PathEscape(value.Text(v)))
	}
	values := url.Values{}
	value.Walk(query, func(at value.Loc, v any) bool {
		if kind := value.TypeOf(v); kind != "object" && kind != "array" {
			values.Add(bracketName(at), value.Text(v))
		}
		return true
	})
	return strings.TrimSuffix(address+"?"+values.Encode(), "?")
}

// bracketName writes a place in a query as created[gte]. The items of a list all get their list's name.
func bracketName(at value.Loc) string {
	var name strings.Builder
	name.WriteString(at[0].(string))
	for _, key := range at[1:] {
		if key, ok := key.(string); ok {
			name.WriteString("[" + key + "]")
		}
	}
	return name.String()
}
