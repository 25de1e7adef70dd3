package intercept

import (
	"bufio"
	"context"
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"time"
)

// tlsHandshake is the first byte that a TLS client sends. No HTTP request starts with it.
const tlsHandshake = 0x16

// openTunnel takes over the connection of a CONNECT request, and serves what comes through it in the background. A
// tunnel may outlast a case, as the agent does.
func (p *Proxy) openTunnel(w http.ResponseWriter, config *tls.Config, handler http.Handler) error {
	p.countTunnel(+1)
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		p.countTunnel(-1)
		return err
	}
	go func() {
		defer p.countTunnel(-1)
		defer conn.Close()
		defer context.AfterFunc(p.open, func() { _ = conn.Close() })()
		serveTunnel(bufferedConn{conn, buffered.Reader}, config, handler)
	}()
	return nil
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
