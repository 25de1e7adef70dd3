package mocks

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/baton/internal/value"
)

// MCPPath is where a [Mock.Handler] serves MCP over Streamable HTTP. It is not under the base path.
const MCPPath = "/_baton/mcp"

// newMCP serves every operation as a tool, so that a call outside the caller's scopes can be made,
// refused and journalled. It keeps no session, so nothing outlives the mock.
func (h *handler) newMCP() http.Handler {
	a := h.m.api
	// The tools never change. Unless told so, the SDK holds a request open for each client that listens for changes.
	fixed := &mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}}
	server := mcp.NewServer(&mcp.Implementation{Name: cmp.Or(a.config.Name, a.description.Title, "mock"), Version: "1"}, fixed)
	for _, t := range a.tools() {
		server.AddTool(t.described, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return h.callTool(ctx, t, request)
		})
	}
	options := &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true, MaxRequestBodyBytes: maxBody}
	serve := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		serve.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), carrier{}, r)))
	})
}

// carrier is the context key of the HTTP request that carries a tool call. The SDK hides from a tool
// that the caller has hung up, which must end a stub's delay.
type carrier struct{}

func (h *handler) callTool(ctx context.Context, t tool, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	r, _ := ctx.Value(carrier{}).(*http.Request)
	p := h.m.api.plans[t.op]()
	in, key := t.request(request.Params.Arguments)
	x := h.m.newExchange(p, h.caller.Agent)
	x.host, x.size, x.call.URL = "localhost", len(request.Params.Arguments), urlOf(t.op, in.Path, in.Query)
	// MCP clients send a bearer token, whatever the API itself takes.
	authenticated := p.access.met(r, h.caller.Token) || requirement{credentials: []credential{bearer()}}.met(r, h.caller.Token)
	x.accept(in, key, h.caller, authenticated)
	x.settle()
	if x.stub != nil && !x.stub.deliver(r) {
		return nil, errors.New("the connection to the API was lost")
	}
	result := &mcp.CallToolResult{IsError: x.call.Status >= http.StatusBadRequest}
	text := value.Text(x.call.Response)
	if x.media == "" {
		text = http.StatusText(x.call.Status)
	}
	result.Content = []mcp.Content{&mcp.TextContent{Text: text}}
	if object, ok := x.call.Response.(map[string]any); ok && !result.IsError {
		result.StructuredContent = json.RawMessage(value.JSON(object))
	}
	return result, nil
}
