package lane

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

	"example.com/baton/internal/parallel"
)

// An Endpoint is a loopback listener whose handler changes with the case.
type Endpoint struct {
	// Host is its address, as 127.0.0.1:PORT.
	Host string

	port     int
	server   http.Server
	handler  atomic.Pointer[http.Handler]
	pace     atomic.Pointer[lockstep] // set while two deliveries overlap
	diverted atomic.Pointer[Diversion]
	panicked atomic.Pointer[parallel.Panic] // the first in the current case
	traffic  *traffic
}

// A Diversion takes some of an endpoint's requests, whatever the case, and passes them on to other endpoints.
type Diversion interface {
	http.Handler
	// Serves reports whether a request is one of those.
	Serves(*http.Request) bool
	// Close ends the connections that it has taken over.
	Close()
}

func listen(port int) (*Endpoint, error) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err != nil {
		return nil, err
	}
	address := listener.Addr().(*net.TCPAddr)
	e := &Endpoint{Host: address.String(), port: address.Port, traffic: newTraffic(listener)}
	e.server = http.Server{
		Handler: e, ConnState: e.traffic.track, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0),
	}
	// The AWS SDK for JavaScript speaks only HTTP/2, also where there is no TLS.
	e.server.Protocols = new(http.Protocols)
	e.server.Protocols.SetHTTP1(true)
	e.server.Protocols.SetUnencryptedHTTP2(true)
	go e.server.Serve(e.traffic) //nolint:errcheck // It ends only when it is closed.
	return e, nil
}

// URL returns the endpoint's URL, with no path.
func (e *Endpoint) URL() string { return "http://" + e.Host }

// Serve sets the handler. With nil, calls are refused until the next case sets one.
func (e *Endpoint) Serve(handler http.Handler) { e.handler.Store(&handler) }

// Divert puts a diversion in front of the handler, for as long as the endpoint lasts.
func (e *Endpoint) Divert(d Diversion) { e.diverted.Store(&d) }

// diversionFor returns the diversion if it takes a request, or nil.
func (e *Endpoint) diversionFor(r *http.Request) Diversion {
	if d := e.diverted.Load(); d != nil && (*d).Serves(r) {
		return *d
	}
	return nil
}

// CountConnection counts a connection that a handler takes over (+1), and its end (-1). A case waits for such a
// connection as it does for the endpoint's own.
func (e *Endpoint) CountConnection(change int64) { e.traffic.count(&e.traffic.open, change) }

func (e *Endpoint) close() {
	_ = e.server.Close()
	if d := e.diverted.Load(); d != nil {
		(*d).Close()
	}
}

func (e *Endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if d := e.diversionFor(r); d != nil {
		defer e.notePanic(w)
		d.ServeHTTP(w, r)
		return
	}
	e.traffic.begin()
	defer e.traffic.end()
	defer e.notePanic(w)
	if r.Method == http.MethodConnect {
		e.traffic.tunnels.Add(1)
		defer e.traffic.tunnels.Add(-1)
	}
	if pace := e.pace.Load(); pace != nil {
		pace.wait()
	}
	if handler := e.handler.Load(); handler != nil && *handler != nil {
		(*handler).ServeHTTP(w, r)
		return
	}
	http.Error(w, "No case is running.", http.StatusServiceUnavailable)
}

// notePanic keeps a handler's panic for the case. net/http would only drop the connection, and the agent get the blame.
func (e *Endpoint) notePanic(w http.ResponseWriter) {
	cause := recover()
	if abort, _ := cause.(error); errors.Is(abort, http.ErrAbortHandler) {
		panic(cause)
	}
	if cause != nil {
		e.panicked.CompareAndSwap(nil, parallel.Recovered(cause))
		http.Error(w, "Baton has failed.", http.StatusBadRequest) // No client retries this status.
	}
}

// inProcess takes a Go agent's requests to its endpoints with no socket, and refuses any other request.
type inProcess []*Endpoint

func (endpoints inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	served := r.Clone(r.Context())
	if served.Body == nil {
		served.Body = http.NoBody
	}
	defer served.Body.Close()
	for _, e := range endpoints {
		if e.Host == r.URL.Host || e.diversionFor(r) != nil {
			served.RequestURI = r.URL.RequestURI()
			return e.roundTrip(served)
		}
	}
	return nil, fmt.Errorf("%s is none of this agent's mocks", r.URL.Host)
}

func (e *Endpoint) roundTrip(r *http.Request) (response *http.Response, err error) {
	// Only a stub that drops a connection panics here, and the client must see what it would see on a socket.
	defer func() {
		if recover() != nil {
			err = io.ErrUnexpectedEOF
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
