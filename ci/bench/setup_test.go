// Package bench times Baton through its interfaces, beside the bare limit. Run it with `make bench`.
package bench

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var (
	root    = must(filepath.Abs("../.."))
	baton   = root + "/bin/baton"
	bare    = root + "/bin/bare"
	billing = root + "/openapi/billing.yaml"
	client  = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}
)

// project writes files into a new folder.
func project(b *testing.B, files map[string]string) string {
	dir := b.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			b.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			b.Fatal(err)
		}
	}
	return dir
}

// run times a command that must succeed.
func run(b *testing.B, dir string, args ...string) {
	for b.Loop() {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, out[max(len(out)-2000, 0):])
		}
	}
}

// serve starts a server on $PORT, and returns its URL once it listens.
func serve(b *testing.B, args ...string) (url string, stop func()) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	address := listener.Addr().(*net.TCPAddr)
	listener.Close()
	cmd := exec.Command(args[0], strings.Fields(strings.ReplaceAll(strings.Join(args[1:], " "), "$PORT",
		fmt.Sprint(address.Port)))...)
	cmd.Env = append(os.Environ(), fmt.Sprint("PORT=", address.Port))
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	stop = sync.OnceFunc(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	b.Cleanup(stop)
	for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(200 * time.Microsecond) {
		if conn, err := net.Dial("tcp", address.String()); err == nil {
			conn.Close()
			return "http://" + address.String(), stop
		}
	}
	b.Fatal("the server did not start")
	return "", stop
}

// send makes a request that must succeed: a POST if it has a body.
func send(client *http.Client, url, token, body string) {
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	r := must(http.NewRequest(method, url, strings.NewReader(body)))
	r.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"},
		"Accept": {"application/json, text/event-stream"}}
	response, err := client.Do(r)
	if err != nil {
		panic(err)
	}
	defer response.Body.Close()
	if answer := must(io.ReadAll(response.Body)); response.StatusCode >= 300 {
		panic(fmt.Sprintf("%s: %s", response.Status, answer))
	}
}

// lines joins n copies of a format, each with its number.
func lines(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(format, "#", fmt.Sprint(1000+i)))
	}
	return text.String()
}
