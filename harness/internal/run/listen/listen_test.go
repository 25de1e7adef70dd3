package listen_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/run/listen"
	"example.com/baton/internal/value"
	"example.com/baton/mocks"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func billing() *mocks.Mock {
	api := must(mocks.Load("../../../../openapi/billing.yaml", mocks.Config{}))
	seed := must(api.Seed(mocks.Data{
		"/invoices": {
			map[string]any{"id": "inv_1", "customer_id": "cus_1"}, map[string]any{"id": "a/b", "customer_id": "cus_1"},
		},
	}))
	return seed.New(mocks.Options{Journal: 100})
}

func serve(t *testing.T, handler http.Handler) (address string) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	ended := make(chan error)
	go func() { ended <- listen.Serve(t.Context(), listener, handler) }()
	t.Cleanup(func() { NewWithT(t).Expect(<-ended).To(Succeed()) })
	return listener.Addr().String()
}

// cutShort ends a request whose sender gives up there.
const cutShort = " \t\t"

// ask sends a request as it is written, and returns the status, the headers and the body of the last response.
func ask(address, request string) string {
	conn := must(net.Dial("tcp", address))
	defer conn.Close()
	go func() {
		_, _ = io.WriteString(conn, request)
		if strings.HasSuffix(request, cutShort) {
			_ = conn.(*net.TCPConn).CloseWrite()
		}
	}()
	method, _, _ := strings.Cut(request, " ")
	for reader := bufio.NewReader(conn); ; {
		response, err := http.ReadResponse(reader, &http.Request{Method: method})
		if err != nil {
			return err.Error()
		}
		body := must(io.ReadAll(response.Body))
		response.Body.Close()
		if response.StatusCode != http.StatusContinue {
			for _, framing := range []string{"Date", "Content-Length", "Connection"} {
				response.Header.Del(framing)
			}
			return fmt.Sprint(response.StatusCode, " ", response.Header, " ", string(body))
		}
	}
}

func TestAMockAnswersAndRecordsAsItDoesUnderNetHTTP(t *testing.T) {
	const (
		head   = " HTTP/1.1\r\nHost: localhost\r\nauthorization: Bearer any\r\n"
		json   = "Content-Type: application/json\r\n"
		refund = `{"customer_id": "cus_1", "invoice_id": "inv_1", "amount_cents": 5}`
		tools  = `{"jsonrpc": "2.0", "id": 1, "method": "tools/call",` +
			` "params": {"name": "createRefund", "arguments": ` + refund + `}}`
		accept = "Accept: application/json\r\nAccept: text/event-stream\r\n"
	)
	sized := func(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }
	chunked := func(body string) string {
		const twoChunks = "Transfer-Encoding: chunked\r\n\r\n1\r\n%s\r\n%x\r\n%s\r\n0\r\n\r\n"
		return fmt.Sprintf(twoChunks, body[:1], len(body)-1, body[1:])
	}
	g, ours, theirs := NewWithT(t), billing(), billing()
	address, standard := serve(t, ours.Handler(mocks.Caller{})), httptest.NewServer(theirs.Handler(mocks.Caller{}))
	defer standard.Close()
	for _, row := range []struct{ status, request string }{
		{"200", "GET /v1/invoices/inv_1" + head + "\r\n"},
		{"200", "GET /v1/invoices/a%2Fb" + head + "\r\n"},
		{"200", "GET /v1/invoices?customer_id=cus%5F1&note=" + strings.Repeat("x", 30_000) + head + "\r\n"},
		{"404", "GET /v1/invoices/" + head + "\r\n"},
		{"404", "GET /v1//invoices/../invoices" + head + "\r\n"},
		{"401", "GET /v1/invoices HTTP/1.0\r\n\r\n"},
		{"405", "DELETE /v1/invoices" + head + "\r\n"},
		{"404", "HEAD /v1/nothing" + head + "\r\n"},
		{"201", "POST /v1/refunds" + head + json + "idempotency-key: first\r\n" + sized(refund)},
		{"201", "POST /v1/refunds" + head + json + "idempotency-key: first\r\n" + chunked(refund)},
		{"201", "POST /v1/refunds" + head + json + "Expect: 100-continue\r\n" + sized(refund)},
		{"201", "POST /v1/refunds" + head + json + sized(refund+strings.Repeat(" ", 5<<20))},
		{"413", "POST /v1/refunds" + head + json + sized(refund+strings.Repeat(" ", 16<<20))},
		{"400", "POST /v1/refunds" + head + json + "Content-Length: 100000\r\n\r\n" +
			refund + strings.Repeat(" ", 20_000) + cutShort},
		{"400", "POST /v1/refunds" + head + json + "Transfer-Encoding: chunked\r\n\r\nfff\r\n" + refund + cutShort},
		{"415", "POST /v1/refunds" + head + sized(refund)},
		{"400", "POST /v1/refunds" + head + json + "\r\n"},
		{"200", "POST " + mocks.MCPPath + head + json + accept + sized(tools)},
		{
			"403",
			"POST " + mocks.MCPPath + strings.Replace(
				head, "localhost", "rebound.example", 1,
			) + json + accept + sized(tools),
		},
	} {
		answer := ask(address, row.request)
		g.Expect(answer).To(HavePrefix(row.status), "%.200s", row.request)
		g.Expect(answer).To(Equal(ask(standard.Listener.Addr().String(), row.request)), "%.200s", row.request)
	}
	g.Expect(value.JSON(ours.Journal())).To(MatchJSON(value.JSON(theirs.Journal())))
}

func TestABadRequestOrAPanicCostsOneAnswer(t *testing.T) {
	g := NewWithT(t)
	address := serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/panic" {
			panic("as the test asks")
		}
	}))
	const rest = " HTTP/1.1\r\nHost: localhost\r\n\r\n"
	g.Expect(ask(address, "GET /panic"+rest)).To(HavePrefix("500"))
	g.Expect(ask(address, "GET /%zz"+rest)).To(HavePrefix("400"))
	g.Expect(ask(address, "GET /"+strings.Repeat("x", 64<<10)+rest)).To(HavePrefix("431"))
	g.Expect(ask(address, "GET /"+rest)).To(HavePrefix("200"))
}

func TestAnMCPClientThatListensForChangesIsNotKeptWaiting(t *testing.T) {
	g := NewWithT(t)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	listens := &mcp.ClientOptions{ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) {}}
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, listens)
	endpoint := "http://" + serve(t, billing().Handler(mocks.Caller{})) + mocks.MCPPath
	session := must(client.Connect(ctx, &mcp.StreamableClientTransport{Endpoint: endpoint}, nil))
	defer session.Close()
	g.Expect(session.InitializeResult().Capabilities.Tools.ListChanged).To(BeFalse())
	g.Expect(must(session.ListTools(ctx, nil)).Tools).NotTo(BeEmpty())
}
