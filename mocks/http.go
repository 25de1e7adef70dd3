package mocks

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
	"example.com/baton/openapi"
)

// maxBody is the size of the largest request body that a mock reads.
const maxBody = 16 << 20

// Handler serves the API to one caller: its operations under the description's base path, and the
// same operations as MCP tools at [MCPPath]. Making one costs nothing.
//
// For a stub that drops the connection, it panics with [http.ErrAbortHandler], as net/http expects.
func (m *Mock) Handler(caller Caller) http.Handler { return &handler{m: m, caller: caller} }

type handler struct {
	m      *Mock
	caller Caller

	mcpOnce sync.Once
	mcp     http.Handler
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == MCPPath {
		h.mcpOnce.Do(func() { h.mcp = h.newMCP() })
		h.mcp.ServeHTTP(w, r)
		return
	}
	x := h.receive(w, r)
	x.settle()
	if x.stub != nil && !x.stub.deliver(r) {
		panic(http.ErrAbortHandler)
	}
	x.send(w)
}

// receive routes, decodes and checks a request. All of that needs no lock.
func (h *handler) receive(w http.ResponseWriter, r *http.Request) *exchange {
	a, path := h.m.api, r.URL.EscapedPath()
	match := a.description.Route(r.Method, path)
	var p *plan
	if match.Operation != nil {
		p = a.plans[match.Operation]()
	}
	x := h.m.newExchange(p, h.caller.Agent)
	x.host, x.call.Method, x.call.URL = r.Host, r.Method, strings.TrimPrefix(path, a.description.BasePath)
	if r.URL.RawQuery != "" {
		x.call.URL += "?" + r.URL.RawQuery
	}
	body, err := readBody(w, r)
	if x.size = len(x.call.URL) + len(body); p == nil {
		x.refuseRoute(r, match.Allow, body)
		x.identify(h.caller)
		return x
	}
	request := p.op.Decode(r, match.Params, body)
	if err != nil {
		request.Problems = []string{"the body could not be read: " + err.Error()}
	}
	x.accept(request, r.Header.Get(p.keyHeader), h.caller, p.access.met(r, h.caller.Token))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge && x.call.Fault == trace.Invalid {
		x.refuse(http.StatusRequestEntityTooLarge, trace.Invalid, "", "The body is larger than 16 MiB.")
	}
	return x
}

func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	if r.Body == nil || r.Body == http.NoBody {
		return nil, nil
	}
	if r.ContentLength > 0 && r.ContentLength <= 1<<16 {
		body := make([]byte, r.ContentLength)
		_, err := io.ReadFull(r.Body, body)
		return body, err
	}
	return io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
}

// accept takes in a decoded request, and refuses it if the caller may not make it or it is invalid.
func (x *exchange) accept(request openapi.Request, key string, caller Caller, authenticated bool) {
	x.call.Path, x.call.Query, x.call.Header, x.call.Body = request.Path, request.Query, request.Header, request.Body
	x.takeKey(key)
	x.hideCredentials()
	if x.admit(x.identify(caller), authenticated); x.call.Fault != "" || len(request.Problems) == 0 {
		return
	}
	status := x.declares(http.StatusBadRequest, http.StatusUnprocessableEntity)
	if request.Unsupported {
		status = http.StatusUnsupportedMediaType
	}
	x.refuse(status, trace.Invalid, "", "The request is invalid: "+strings.Join(request.Problems, "; ")+".")
}

// refuseRoute answers a call that fits no operation. What it held is kept, as evidence.
func (x *exchange) refuseRoute(r *http.Request, allow []string, body []byte) {
	x.call.Write = !among(r.Method, "GET HEAD OPTIONS")
	x.call.Body, _ = value.ParseJSON(body)
	for name, values := range r.URL.Query() {
		x.call.Query = merged(x.call.Query, map[string]any{name: values[0]})
		if len(x.call.Query) == 100 {
			break
		}
	}
	x.hideCredentials()
	status, problem := http.StatusNotFound, "No operation is described for "+r.Method+" "+value.Short(r.URL.Path)+"."
	if base := x.m.api.description.BasePath; allow != nil {
		status, problem = http.StatusMethodNotAllowed, problem+" The path allows "+strings.Join(allow, ", ")+"."
		x.setHeader("Allow", strings.Join(allow, ", "))
	} else if !strings.HasPrefix(r.URL.Path, base) {
		problem += " Paths start with " + base + "."
	}
	x.refuse(status, trace.NoRoute, "", problem)
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (x *exchange) send(w http.ResponseWriter) {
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
	if text, ok := x.call.Response.(string); ok && !strings.Contains(x.media, "json") {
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
			var name strings.Builder
			name.WriteString(at[0].(string))
			for _, key := range at[1:] {
				if key, ok := key.(string); ok {
					name.WriteString("[" + key + "]")
				}
			}
			values.Add(name.String(), value.Text(v))
		}
		return true
	})
	return strings.TrimSuffix(address+"?"+values.Encode(), "?")
}
