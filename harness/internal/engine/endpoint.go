package engine

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"time"
)

// An endpoint is a loopback listener whose handler changes with the case.
type endpoint struct {
	host    string // 127.0.0.1:PORT
	port    int
	server  http.Server
	handler atomic.Pointer[http.Handler]
	traffic *traffic
}

func listen(port int) (*endpoint, error) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err != nil {
		return nil, err
	}
	address := listener.Addr().(*net.TCPAddr)
	e := &endpoint{host: address.String(), port: address.Port, traffic: newTraffic(listener)}
	e.server = http.Server{Handler: e, ConnState: e.traffic.track, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	go e.server.Serve(e.traffic) //nolint:errcheck // It ends only when closed.
	return e, nil
}

func (e *endpoint) url() string { return "http://" + e.host }

// serve sets the handler. With nil, calls are refused until the next case.
func (e *endpoint) serve(handler http.Handler) { e.handler.Store(&handler) }

func (e *endpoint) close() { _ = e.server.Close() }

func (e *endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	e.traffic.begin()
	defer e.traffic.end()
	if handler := e.handler.Load(); handler != nil && *handler != nil {
		(*handler).ServeHTTP(w, r)
		return
	}
	http.Error(w, "No case is running.", http.StatusServiceUnavailable)
}

// inProcess takes a Go agent's requests to its endpoints with no socket, and refuses any other.
type inProcess []*endpoint

func (endpoints inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	served := r.Clone(r.Context())
	if served.Body == nil {
		served.Body = http.NoBody
	}
	defer served.Body.Close()
	for _, e := range endpoints {
		if e.host == r.URL.Host {
			served.RequestURI = r.URL.RequestURI()
			return e.roundTrip(served)
		}
	}
	return nil, fmt.Errorf("%s is none of this agent's mocks", r.URL.Host)
}

func (e *endpoint) roundTrip(r *http.Request) (response *http.Response, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			if abort, _ := cause.(error); !errors.Is(abort, http.ErrAbortHandler) {
				panic(cause)
			}
			err = io.ErrUnexpectedEOF // as a dropped connection looks
		}
	}()
	recorder := httptest.NewRecorder()
	e.ServeHTTP(recorder, r)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	response = recorder.Result()
	response.Request = r
	return response, nil
}
