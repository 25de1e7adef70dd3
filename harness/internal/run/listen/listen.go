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
		// The default logger would print a malformed request, credentials and all.
		Logger: log.New(io.Discard, "", 0),
	}
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	return server.Serve(listener)
}

// An adapter shows one of fasthttp's requests, and its response, as those of net/http.
type adapter struct {
	*fasthttp.RequestCtx
	request                       http.Request
	requestHeader, responseHeader http.Header
	body                          body
}

var adapters = sync.Pool{New: func() any {
	return &adapter{requestHeader: http.Header{}, responseHeader: http.Header{}}
}}

func (x *adapter) Header() http.Header    { return x.responseHeader }
func (x *adapter) WriteHeader(status int) { x.SetStatusCode(status) }

// answer gives one request to handler. A panic there costs only that answer.
func answer(ctx context.Context, c *fasthttp.RequestCtx, handler http.Handler) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Printf("panic: %v\n%s", cause, debug.Stack())
			c.Error("The mock failed.", http.StatusInternalServerError)
		}
	}()
	x := adapters.Get().(*adapter)
	defer adapters.Put(x)
	if err := x.read(ctx, c); err != nil {
		c.Error("The URL is malformed.", http.StatusBadRequest)
		return
	}
	handler.ServeHTTP(x, &x.request)
	for name, lines := range x.responseHeader {
		for _, line := range lines {
			c.Response.Header.Add(name, line)
		}
	}
}

// read copies the request, all but its body, out of the memory that fasthttp reuses.
func (x *adapter) read(ctx context.Context, c *fasthttp.RequestCtx) error {
	head := &c.Request.Header
	address, err := url.ParseRequestURI(string(head.RequestURI()))
	if err != nil {
		return err
	}
	x.RequestCtx = c
	clear(x.requestHeader)
	clear(x.responseHeader)
	for key, line := range head.All() {
		name := string(key)
		x.requestHeader[name] = append(x.requestHeader[name], string(line))
	}
	r := http.Request{
		Method: string(c.Method()), URL: address, Body: http.NoBody,
		Header: x.requestHeader, Host: x.requestHeader.Get("Host"),
	}
	if size := head.ContentLength(); size > 0 || size == -1 { // -1 is a body in chunks.
		x.body = body{c.RequestBodyStream(), size}
		r.Body, r.ContentLength = &x.body, int64(size)
	}
	// The MCP SDK needs the local address, to refuse a web page that has rebound its own name to loopback.
	x.request = *r.WithContext(context.WithValue(ctx, http.LocalAddrContextKey, c.LocalAddr()))
	return nil
}

// body fails if it ends before its stated length, which fasthttp's stream takes for a plain end.
type body struct {
	stream  io.Reader
	missing int // how many bytes of its stated length are still to come
}

func (b *body) Read(p []byte) (int, error) {
	n, err := b.stream.Read(p)
	b.missing -= n
	if errors.Is(err, io.EOF) && b.missing > 0 {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

func (*body) Close() error { return nil }
