package mocks

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/baton/internal/value"
)

// MCPPath is where a [Mock.Handler] serves MCP over Streamable HTTP. It is not under the base path.
const MCPPath = "/_baton/mcp"

// httpRequestKey is the context key of the HTTP request that carries a tool call. The SDK hides from a tool
// that the caller has hung up, which must end a stub's delay.
type httpRequestKey struct{}

// maxTools is the most tools that OpenAI accepts in one request.
const maxTools = 128

// newToolServer serves every operation as an MCP tool, so that a call outside the caller's scopes can be made,
// refused and journalled, although it is not offered. It keeps no session, so nothing outlives the mock.
func (h *handler) newToolServer() http.Handler {
	a := h.mock.api
	about := &mcp.Implementation{Name: cmp.Or(a.config.Name, a.description.Title, "mock"), Version: "1"}
	// The tools never change. Unless told so, the SDK holds a request open for each client that listens for changes.
	fixed := &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}
	// One page holds every tool, so that leaving some out can empty no page.
	server := mcp.NewServer(about, &mcp.ServerOptions{Capabilities: fixed, PageSize: len(a.tools()) + 1})
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, request)
			if list, ok := result.(*mcp.ListToolsResult); ok && err == nil {
				list.Tools = h.offeredTools()
			}
			return result, err
		}
	})
	for _, t := range a.tools() {
		server.AddTool(t.described, func(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return h.callTool(ctx.Value(httpRequestKey{}).(*http.Request), t, call.Params.Arguments)
		})
	}
	options := &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true, MaxRequestBodyBytes: maxBody}
	serve := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		serve.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), httpRequestKey{}, r)))
	})
}

// offeredTools returns the tools in the caller's scopes, by name. It warns if a model provider would refuse so many.
func (h *handler) offeredTools() []*mcp.Tool {
	a, tools := h.mock.api, []*mcp.Tool{}
	for _, t := range a.tools() {
		if inScope(a, t.op, h.caller.Scopes) {
			tools = append(tools, t.described)
		}
	}
	slices.SortFunc(tools, func(x, y *mcp.Tool) int { return cmp.Compare(x.Name, y.Name) })
	if len(tools) > maxTools {
		a.warnings.add("%s is offered %d MCP tools, and OpenAI accepts %d at most: list the operations that it needs "+
			"under the agent's scopes", cmp.Or(h.caller.Agent, "a client"), len(tools), maxTools)
	}
	return tools
}

// callTool answers one tool call, which came in the HTTP request r.
func (h *handler) callTool(r *http.Request, t tool, arguments []byte) (*mcp.CallToolResult, error) {
	p := h.mock.planOf(t.op)
	request, key := t.request(arguments)
	request.Header = withIDHeaders(request.Header, r.Header)
	x := newExchange(h.mock.api, p, h.caller.Agent)
	x.size = len(arguments)
	x.call.URL = urlOf(t.op, request.Path, request.Query)
	// MCP clients send a bearer token, whatever the API itself takes.
	asBearer := requirement{credentials: []credential{bearer}}
	authenticated := p.access.isMet(r, &h.caller) || asBearer.isMet(r, &h.caller)
	h.mock.process(x, h.admit(x, request, key, authenticated))
	if x.stub != nil && !x.stub.deliver(r) {
		return nil, errors.New("the connection to the API was lost")
	}
	return toolResult(x), nil
}

func toolResult(x *exchange) *mcp.CallToolResult {
	text := value.Text(x.call.Response)
	if x.media == "" {
		text = http.StatusText(x.call.Status)
	}
	result := &mcp.CallToolResult{
		Content: []mcp.Content{&mcp.TextContent{Text: text}},
		IsError: x.call.Status >= http.StatusBadRequest,
	}
	if object, ok := x.call.Response.(map[string]any); ok && !result.IsError {
		result.StructuredContent = json.RawMessage(value.JSON(object))
	}
	return result
}
