package lane

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"sync/atomic"
	"time"
)

// traffic is a listener that counts what passes through it, so that a case can wait for its last call.
type traffic struct {
	*net.TCPListener
	calls    atomic.Int64 // ever begun
	serving  atomic.Int64 // calls under way
	tunnels  atomic.Int64 // those of them that are tunnels of the proxy, which stay open while idle
	open     atomic.Int64 // connections
	wakeUps  atomic.Int64 // times that a deadline has interrupted Accept
	progress chan struct{}
}

func newTraffic(l *net.TCPListener) *traffic {
	return &traffic{TCPListener: l, progress: make(chan struct{}, 1)}
}

func (t *traffic) Accept() (net.Conn, error) {
	for {
		conn, err := t.TCPListener.Accept()
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			return conn, err
		}
		_ = t.SetDeadline(time.Time{}) // It fails only when closed, which Accept then reports.
		t.count(&t.wakeUps, 1)
	}
}

func (t *traffic) track(_ net.Conn, state http.ConnState) {
	switch state {
	case http.StateNew:
		t.count(&t.open, 1)
	case http.StateClosed, http.StateHijacked:
		t.count(&t.open, -1)
	}
}

func (t *traffic) begin() {
	t.calls.Add(1)
	t.serving.Add(1)
}

func (t *traffic) end() { t.count(&t.serving, -1) }

func (t *traffic) count(counter *atomic.Int64, change int64) {
	counter.Add(change)
	select {
	case t.progress <- struct{}{}:
	default:
	}
}

// await returns once done holds, ctx has ended, or nothing has moved for a second.
func (t *traffic) await(ctx context.Context, done func() bool) {
	for !done() {
		select {
		case <-t.progress:
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
			return
		}
	}
}

// awaitCalls waits for the calls that are under way.
func (t *traffic) awaitCalls(ctx context.Context) {
	t.await(ctx, func() bool { return t.serving.Load() == 0 })
}

// drain waits for all that a dead process sent: its last call may still lie unread in a socket.
func (t *traffic) drain(ctx context.Context) {
	t.await(ctx, func() bool { return !backlogged(t.TCPListener) })
	// Once Accept has woken up, every connection that it took earlier has been counted.
	before := t.wakeUps.Load()
	if t.SetDeadline(time.Unix(1, 0)) == nil {
		t.await(ctx, func() bool { return t.wakeUps.Load() > before && t.open.Load() == 0 })
	}
}
