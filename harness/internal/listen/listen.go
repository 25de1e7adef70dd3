// Package listen serves the mock of `baton mock` with fasthttp, which answers a third more requests than net/http.
//
// fasthttp's own adaptor does not fit: it starts a goroutine for each request, and it hands over
// strings whose memory is reused, while a mock's journal keeps them.
package listen

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"runtime/debug"
	"sync"

	"github.com/valyala/fasthttp"
)

// maxHead is the size of the largest request line and headers. Each connection holds a buffer of this size.
const maxHead = 64 << 10

// Serve answers requests until ctx ends. Each response is sent whole when handler returns, so it
// cannot stream, and handler must keep neither the request nor its header map.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &fasthttp.Server{
		Handler:                      func(c *fasthttp.RequestCtx) { answer(ctx, c, handler) },
		ReadBufferSize:               maxHead,
		StreamRequestBody:            true, // The handler sets the limit, and records a refusal.
		DisablePreParseMultipartForm: true,
		NoDefaultContentType:         true,
		NoDefaultServerHeader:        true,
		Logger:                       log.New(io.Discard, "", 0), // It would print a malformed request, credentials and all.
	}
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	return server.Serve(listener)
}

// exchange shows one of fasthttp's requests, and its response, as those of net/http.
type exchange struct {
	*fasthttp.RequestCtx
	request http.Request
	in, out http.Header
	body    body
}

var exchanges = sync.Pool{New: func() any { return &exchange{in: http.Header{}, out: http.Header{}} }}

func (x *exchange) Header() http.Header    { return x.out }
func (x *exchange) WriteHeader(status int) { x.SetStatusCode(status) }

func answer(ctx context.Context, c *fasthttp.RequestCtx, handler http.Handler) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Printf("panic: %v\n%s", cause, debug.Stack())
			c.Error("The mock failed.", http.StatusInternalServerError)
		}
	}()
	x := exchanges.Get().(*exchange)
	defer exchanges.Put(x)
	if err := x.read(ctx, c); err != nil {
		c.Error("The URL is malformed.", http.StatusBadRequest)
		return
	}
	handler.ServeHTTP(x, &x.request)
	for name, lines := range x.out {
		for _, line := range lines {
			c.Response.Header.Add(name, line)
		}
	}
}

func (x *exchange) read(ctx context.Context, c *fasthttp.RequestCtx) error {
	head := &c.Request.Header
	address, err := url.ParseRequestURI(string(head.RequestURI()))
	x.RequestCtx = c
	clear(x.in)
	clear(x.out)
	for key, line := range head.All() {
		name := string(key)
		x.in[name] = append(x.in[name], string(line))
	}
	r := http.Request{Method: string(c.Method()), URL: address, Header: x.in, Host: x.in.Get("Host"), Body: http.NoBody}
	if size := head.ContentLength(); size > 0 || size == -1 { // -1 is a body in chunks.
		x.body = body{c.RequestBodyStream(), size}
		r.Body, r.ContentLength = &x.body, int64(size)
	}
	// By the local address, the MCP SDK refuses a page that rebinds its own name to loopback.
	x.request = *r.WithContext(context.WithValue(ctx, http.LocalAddrContextKey, c.LocalAddr()))
	return err
}

// body fails if it ends before its stated length, which fasthttp's stream takes for a plain end.
type body struct {
	stream io.Reader
	owed   int
}

func (b *body) Read(p []byte) (int, error) {
	n, err := b.stream.Read(p)
	if b.owed -= n; errors.Is(err, io.EOF) && b.owed > 0 {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

func (*body) Close() error { return nil }
