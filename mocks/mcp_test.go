package mocks_test

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"example.com/baton/internal/value"
	"example.com/baton/mocks"
)

type withToken struct{}

func (withToken) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer key")
	return http.DefaultTransport.RoundTrip(r)
}

func toolsURL(server *mocks.Server) string {
	return strings.TrimSuffix(server.URL, "/v1") + mocks.MCPPath
}

func connect(t *testing.T, url string) *mcp.ClientSession {
	transport := &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: withToken{}}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func TestEveryArgumentHasASafeNameThatReachesItsPlace(t *testing.T) {
	spellings := rapid.OneOf(rapid.StringMatching(`[ab_$é\[\] .]{1,4}`), rapid.StringMatching(`a{64}[ab]{0,2}`))
	rapid.Check(t, func(rt *rapid.T) {
		names := rapid.SliceOfNDistinct(spellings, 1, 5, rapid.ID).Draw(rt, "names")
		fields, want := object{}, object{}
		for _, name := range names {
			fields[name] = object{"type": "string", "description": name}
			want[name] = name
		}
		body := value.JSON(object{"type": "object", "properties": fields})
		_, server := serve(t, describe(t, "POST /notes #add < "+string(body)+" > 204"), "")
		g, session := NewWithT(rt), connect(t, toolsURL(server))
		listed, err := session.ListTools(t.Context(), nil)
		g.Expect(err).NotTo(HaveOccurred())

		arguments := object{}
		for name, schema := range listed.Tools[0].InputSchema.(object)["properties"].(object) {
			g.Expect(name).To(MatchRegexp(`^[a-zA-Z0-9_.-]{1,64}$`))
			arguments[name] = schema.(object)["description"]
		}
		_, err = session.CallTool(t.Context(), &mcp.CallToolParams{Name: "add", Arguments: arguments})
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(server.Journal()[0].Body).To(Equal(want))
	})
}

func TestTooManyToolsGiveAWarning(t *testing.T) {
	for count, warnings := range map[int]int{128: 0, 129: 1} {
		t.Run(strconv.Itoa(count), func(t *testing.T) {
			var lines []string
			for i := range count {
				lines = append(lines, fmt.Sprintf("GET /thing%d > 204", i))
			}
			api := describe(t, lines...)
			c, server := serve(t, api, "")
			c.Expect(connect(t, toolsURL(server)).ListTools(t.Context(), nil)).To(HaveField("Tools", HaveLen(count)))
			c.Expect(api.Warnings()).To(HaveLen(warnings))
		})
	}
}

func TestMCPToolsShareStateScopesAndJournal(t *testing.T) {
	m, clients := serveAs(
		t, mocks.Caller{Token: "key", Scopes: []string{"billing.createRefund", "billing.listRefunds"}},
	)
	c := clients[0]
	session := connect(t, c.origin+mocks.MCPPath)
	c.Expect(session.ListTools(t.Context(), nil)).
		To(HaveField("Tools", HaveExactElements(HaveField("Name", "createRefund"), HaveField("Name", "listRefunds"))))

	call := func(tool string, arguments object) (*mcp.CallToolResult, error) {
		return session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	}
	c.Expect(call("createRefund", object{"amount_cents": "lots"})).To(HaveField("IsError", true))
	c.Expect(call("getInvoice", object{"invoice_id": "inv_1"})).To(HaveField("IsError", true))
	c.Expect(call("createRefund", object{"customer_id": "cus_1", "invoice_id": "inv_1", "amount_cents": 7})).
		To(HaveField("IsError", false))
	c.Expect(m.Journal()).
		To(HaveExactElements(HaveField("Status", 400), HaveField("Status", 403), HaveField("Effect", true)))
	c.expect("GET /refunds", `"amount_cents":7`)
}

// postTool calls getInvoice as a client of protocol 2025-06-18 does, and returns the HTTP status, or 0.
func postTool(ctx context.Context, url, padding string) int {
	body := `{"jsonrpc": "2.0", "id": 1, "method": "tools/call",` +
		` "params": {"name": "getInvoice", "arguments": {"invoice_id": "inv_1"}}` + padding + "}"
	r, _ := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	r.Header = http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
		"Mcp-Protocol-Version": {"2025-06-18"},
	}
	response, err := withToken{}.RoundTrip(r)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

func TestMCPHasTheSameBodyLimit(t *testing.T) {
	c, server := start(t, billing, invoices)
	c.Expect(postTool(t.Context(), toolsURL(server), strings.Repeat(" ", 5<<20))).To(Equal(200))
	c.Expect(postTool(t.Context(), toolsURL(server), strings.Repeat(" ", 16<<20))).To(BeElementOf(413, 0))
	c.Expect(server.Journal()).To(HaveLen(1))
}

func TestADelayEndsWhenItsMCPCallerHangsUp(t *testing.T) {
	g := NewWithT(t)
	server, err := mocks.Start(billing, invoices, mocks.Stub{Op: "getInvoice", Delay: time.Hour})
	g.Expect(err).NotTo(HaveOccurred())
	ctx, hangUp := context.WithCancel(t.Context())
	go postTool(ctx, toolsURL(server), "")
	g.Eventually(server.Journal, time.Minute).Should(HaveLen(1))
	hangUp()

	closed := make(chan struct{})
	go func() { server.Close(); close(closed) }()
	g.Eventually(closed, time.Minute).Should(BeClosed())
}
