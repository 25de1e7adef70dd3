package intercept

import (
	"bufio"
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"time"
)

// tlsHandshake is the first byte that a TLS client sends. No HTTP request starts with it.
const tlsHandshake = 0x16

// tunnels are the connections that one agent has opened with CONNECT. A tunnel may outlast a case, as the agent does.
type tunnels struct {
	count func(change int64)

	mu     sync.Mutex
	conns  map[net.Conn]bool
	closed bool
}

// open takes over the connection of a CONNECT request, and serves what comes through it in the background.
func (t *tunnels) open(w http.ResponseWriter, config *tls.Config, handler http.Handler) error {
	t.count(+1)
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		t.count(-1)
		return err
	}
	go func() {
		defer t.count(-1)
		defer t.forget(conn)
		if t.remember(conn) {
			serveTunnel(bufferedConn{conn, buffered.Reader}, config, handler)
		}
	}()
	return nil
}

// remember reports whether the connection may be served, which it may not once the tunnels are closed.
func (t *tunnels) remember(conn net.Conn) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.conns == nil {
		t.conns = map[net.Conn]bool{}
	}
	t.conns[conn] = true
	return !t.closed
}

func (t *tunnels) forget(conn net.Conn) {
	_ = conn.Close() // It is usually closed already.
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.conns, conn)
}

func (t *tunnels) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.closed = true
	for conn := range t.conns {
		_ = conn.Close()
	}
}

// serveTunnel answers requests until the connection ends. Some clients, such as Node's, tunnel plain HTTP too.
func serveTunnel(tunnel bufferedConn, config *tls.Config, handler http.Handler) {
	// An error here means that the client hung up, which Peek then reports.
	_, _ = io.WriteString(tunnel, "HTTP/1.1 200 OK\r\n\r\n")
	first, err := tunnel.reader.Peek(1)
	if err != nil {
		return
	}
	listener := &singleListener{addr: tunnel.LocalAddr(), conn: make(chan net.Conn, 1)}
	if first[0] == tlsHandshake {
		listener.conn <- tls.Server(tunnel, config)
	} else {
		listener.conn <- tunnel
	}
	server := http.Server{
		Handler: handler, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0),
		ConnState: func(_ net.Conn, state http.ConnState) {
			if state == http.StateClosed {
				close(listener.conn)
			}
		},
	}
	_ = server.Serve(listener) // It ends with net.ErrClosed, once the connection has.
}

// A bufferedConn reads first what the server had already read ahead of the CONNECT request.
type bufferedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c bufferedConn) Read(p []byte) (int, error) { return c.reader.Read(p) }

// A singleListener hands one connection to an http.Server, and then waits until its channel is closed.
type singleListener struct {
	addr net.Addr
	conn chan net.Conn
}

func (l *singleListener) Accept() (net.Conn, error) {
	if conn, ok := <-l.conn; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (l *singleListener) Close() error   { return nil }
func (l *singleListener) Addr() net.Addr { return l.addr }
