// Package gateway stands between agents and their models.
//
// Agents find it through the variables of [Gateway.Env]. It answers a model call from the scenario's
// script, from a recording, or, only when asked, from a live endpoint, and it keeps each exchange as
// evidence. Package chat knows the providers and their formats; nothing here depends on which one is spoken.
// The gateway is also the proxy that refuses requests to anywhere but the mocks.
//
// A run has one [Gateway], and each case one [Session]. Start at [Session.Serve].
package gateway

import (
	"cmp"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/golden"
	"example.com/baton/harness/result"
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

// caseShare is how many times smaller the cap on one case is.
const caseShare = 10

// maxWait is how long a live model may take over one call, which is no part of its agent's timeout. The providers' own
// SDKs wait as long.
const maxWait = 10 * time.Minute

// OtherModels holds the model that live calls ask for in place of the agent's own, by the name of an agent or an app.
// The empty name stands for all.
type OtherModels map[string]string

// For returns the other model of an agent, or "" if it keeps its own.
func (m OtherModels) For(agent string) string {
	app, _, _ := strings.Cut(agent, ".")
	return cmp.Or(m[agent], m[app], m[""])
}

// Options are the settings of a run.
type Options struct {
	project.Gateway

	// Live passes calls on to the providers. Record does so too, and saves them.
	Live, Record bool
	// OnlyChanged, with Record, passes on only the calls that no recording answers.
	OnlyChanged bool
	MaxCalls    int
	Models      OtherModels
	Store       *golden.Store
	// Getenv reads the environment that Baton started in and the project's .env, which name the endpoints and keys.
	Getenv func(name string) string
	// InDotenv reports whether a .env file sets a variable. It may be nil.
	InDotenv func(name string) bool
	// Agents are the project's agents, whose env may show which providers they use.
	Agents map[string]*project.Agent
	// HasScripts reports whether a scenario of the project has a script. It may be nil.
	HasScripts func() bool
	// Notices is told at once of each host that live calls go to although no variable names it. It may be nil.
	Notices io.Writer
}

// Gateway is what the cases of a run share. It is safe for concurrent use.
type Gateway struct {
	opts Options
	// mode is that of the calls that no script answers.
	mode      string
	liveCalls atomic.Int64
	draws     draws
	// earlierCalls are the live calls of a watch's earlier runs, which count toward the same cap.
	earlierCalls int64

	mu        sync.Mutex
	warnings  []string
	announced []string
	spent     result.Spending

	// Each of these is worked out when it is first needed.
	transport         func() *http.Transport
	companyProxy      func() func(*url.URL) (*url.URL, error)
	modelKeys         func() []string
	recordedProviders func() map[string]bool
}

// New returns a gateway. It opens no file and no socket.
func New(opts Options) *Gateway {
	g := &Gateway{opts: opts, mode: Replay}
	g.transport = sync.OnceValue(g.newTransport)
	g.companyProxy = sync.OnceValue(g.readCompanyProxy)
	g.modelKeys = sync.OnceValue(g.readModelKeys)
	g.recordedProviders = sync.OnceValue(g.readRecordedProviders)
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

// Warnings names each recording of this run that ends on an error of the provider's.
func (g *Gateway) Warnings() []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Sorted(slices.Values(g.warnings))
}

func (g *Gateway) warn(text string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.warnings = append(g.warnings, text)
}

// Close drops the idle connections to the providers.
func (g *Gateway) Close() {
	if g.liveCalls.Load() > 0 {
		g.transport().CloseIdleConnections()
	}
}
