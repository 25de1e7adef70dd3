package mocks

import (
	"cmp"
	"net/http"
	"strings"

	"example.com/baton/internal/value"
)

// An exchange is one call on its way through a mock, whether it came by HTTP, by MCP or from [Mock.Apply].
// It holds the request and, in the end, the response. The stages that work on it are listed in doc.go.
type exchange struct {
	plan   *plan // nil when no operation fits
	call   *Call
	agent  string
	size   int    // roughly how many bytes the call takes up in a journal
	host   string // where the caller reached the mock, for the links in a response
	secure bool   // it came by HTTPS

	media  string      // of the response; empty when it has no body
	header http.Header // further headers of the response
	stub   *activeStub // the stub that matched, if any
}

func newExchange(a *API, p *plan, agent string) *exchange {
	x := &exchange{plan: p, agent: agent, call: &Call{API: a.config.Name}}
	if p != nil {
		x.call.Op, x.call.Method, x.call.Write = p.name, p.op.Method, p.write
		if p.target.holdsRecords() {
			x.call.Collection = p.target.path
		}
	}
	return x
}

// pathID returns the id that the path gives for a record of the plan's target.
func (x *exchange) pathID() string { return value.Text(x.call.Path[x.plan.idParam]) }

// path returns the path that was called, with the base path and without the query.
func (x *exchange) path() string {
	path, _, _ := strings.Cut(x.call.URL, "?")
	return x.plan.api.description.BasePath + path
}

// origin returns the scheme and the host at which the caller reached the mock.
func (x *exchange) origin() string {
	if x.secure {
		return "https://" + x.host
	}
	return "http://" + cmp.Or(x.host, "localhost")
}

func (x *exchange) setHeader(name, text string) {
	if x.header == nil {
		x.header = http.Header{}
	}
	x.header.Set(name, text)
}
