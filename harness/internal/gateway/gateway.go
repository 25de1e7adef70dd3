// Package gateway stands between agents and their models.
//
// Agents find it through the variables of [Gateway.Env]. It answers a model call from the scenario's
// script, from a recording, or, only when asked, from a live endpoint, and it keeps each exchange as
// evidence. It is also the proxy that refuses requests to anywhere but the mocks.
//
// A run has one [Gateway], and each case one [Session].
package gateway

import (
	"net/http"
	"sync"
	"sync/atomic"

	"example.com/baton/harness/internal/golden"
	"example.com/baton/harness/internal/project"
)

// The modes: how a model call was answered.
const (
	Scripted = "scripted"
	Replay   = "replay"
	Live     = "live"
	Record   = "record"
)

// DefaultMaxCalls is the cap on one run's live calls, unless [Options] sets another.
const DefaultMaxCalls = 1000

// Options are the settings of a run.
type Options struct {
	project.Gateway

	Live     bool // pass calls on to the endpoint
	Record   bool // pass them on, and save them
	MaxCalls int
	Store    *golden.Store
	// Getenv reads the environment that Baton started in and the project's .env, which name the endpoint and its keys.
	Getenv func(name string) string
}

// Gateway is what the cases of a run share. It is safe for concurrent use.
type Gateway struct {
	opts      Options
	mode      string // for calls that no script answers
	liveCalls atomic.Int64
	transport func() *http.Transport
	modelKeys func() []string
}

// New returns a gateway. It opens no file and no socket.
func New(opts Options) *Gateway {
	g := &Gateway{opts: opts, mode: Replay, transport: sync.OnceValue(newTransport)}
	g.modelKeys = sync.OnceValue(g.readModelKeys)
	switch {
	case opts.Record:
		g.mode = Record
	case opts.Live:
		g.mode = Live
	}
	if opts.MaxCalls <= 0 {
		g.opts.MaxCalls = DefaultMaxCalls
	}
	return g
}

// Close drops the idle connections to the endpoint.
func (g *Gateway) Close() {
	if g.liveCalls.Load() > 0 {
		g.transport().CloseIdleConnections()
	}
}
