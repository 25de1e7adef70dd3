package gateway

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/proxy"
)

// readCompanyProxy returns the function that picks the proxy for a URL, by the variables that Baton started with.
// Agents get other values for those variables, so the gateway must use that proxy on their behalf.
func (g *Gateway) readCompanyProxy() func(*url.URL) (*url.URL, error) {
	get := func(name string) string { return cmp.Or(g.opts.Getenv(name), g.opts.Getenv(strings.ToLower(name))) }
	config := httpproxy.Config{
		HTTPProxy:  cmp.Or(get("HTTP_PROXY"), get("ALL_PROXY")),
		HTTPSProxy: cmp.Or(get("HTTPS_PROXY"), get("ALL_PROXY")),
		NoProxy:    get("NO_PROXY"),
	}
	return config.ProxyFunc()
}

func (g *Gateway) proxyFor(r *http.Request) (*url.URL, error) { return g.companyProxy()(r.URL) }

// dial connects to a target, through the company's proxy if that applies.
func (g *Gateway) dial(ctx context.Context, target *url.URL) (io.ReadWriteCloser, error) {
	via, err := g.companyProxy()(target)
	switch {
	case err != nil:
		return nil, err
	case via == nil:
		return new(net.Dialer).DialContext(ctx, "tcp", target.Host)
	case via.Scheme == "https":
		return connect(ctx, new(tls.Dialer), via, "443", target.Host)
	case via.Scheme == "http":
		return connect(ctx, new(net.Dialer), via, "80", target.Host)
	}
	socks, err := proxy.FromURL(via, proxy.Direct)
	if err != nil {
		return nil, err
	}
	return socks.Dial("tcp", target.Host)
}

// connect asks an HTTP proxy for a tunnel to target.
func connect(
	ctx context.Context, dialer proxy.ContextDialer, via *url.URL, defaultPort, target string,
) (io.ReadWriteCloser, error) {
	conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(via.Hostname(), cmp.Or(via.Port(), defaultPort)))
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	ask := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: target}, Host: target, Header: http.Header{}}
	if via.User != nil {
		password, _ := via.User.Password()
		login := base64.StdEncoding.EncodeToString([]byte(via.User.Username() + ":" + password))
		ask.Header.Set("Proxy-Authorization", "Basic "+login)
	}
	_ = ask.Write(conn) // If this fails, so does reading the answer.
	buffered := bufio.NewReader(conn)
	answer, err := http.ReadResponse(buffered, ask) //nolint:bodyclose // Its body is the tunnel.
	if err == nil && answer.StatusCode != http.StatusOK {
		err = fmt.Errorf("the proxy at %s answered %s", via.Host, answer.Status)
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return struct {
		io.Reader
		io.WriteCloser
	}{buffered, conn}, nil
}
