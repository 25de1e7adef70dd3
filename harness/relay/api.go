package relay

import (
	"context"
	"fmt"
	"net/http"
	"time"
)

const healthTimeout = 2 * time.Second

// ServeHTTP serves the task API that openapi/tasks.yaml describes. It runs no task; [Relay.Work] does.
func (r *Relay) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	if req.URL.Path == "/health" && (req.Method == http.MethodGet || req.Method == http.MethodHead) {
		r.serveHealth(w, req)
		return
	}
	r.tasks.Serve(w, req, r.tokens.holder(req.Header.Get("Authorization")))
}

// serveHealth needs no token, so it tells nothing about the store beyond whether it answers.
func (r *Relay) serveHealth(w http.ResponseWriter, req *http.Request) {
	ctx, cancel := context.WithTimeout(req.Context(), healthTimeout)
	defer cancel()
	status := "ok"
	switch {
	case r.stopping.Load() > 0:
		status = "stopping"
	case r.store.Ping(ctx) != nil:
		status = "store_unreachable"
	}
	w.Header().Set("Content-Type", "application/json")
	if status != "ok" {
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	fmt.Fprintf(w, `{"status":%q}`, status)
}
