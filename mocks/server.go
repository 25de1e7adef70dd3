package mocks

import (
	"net/http/httptest"

	"example.com/baton/internal/value"
)

// Server is a mock that listens on loopback, for a plain Go test.
type Server struct {
	*Mock
	URL string // with the description's base path

	listener *httptest.Server
}

// Start serves the description in the file spec. Records may be any Go values that marshal to JSON
// objects. Any credential of the described kind is accepted, and the journal keeps the last 10,000 calls.
func Start(spec string, data Data, stubs ...Stub) (*Server, error) {
	api, err := Load(spec, Config{})
	if err != nil {
		return nil, err
	}
	values := Data{}
	for path, records := range data {
		list, err := value.From(records)
		if err != nil {
			return nil, err
		}
		values[path] = value.AsList(list)
	}
	seed, err := api.Seed(values)
	if err != nil {
		return nil, err
	}
	m := seed.New(Options{Journal: 10_000})
	if err := m.AddStubs(stubs...); err != nil {
		return nil, err
	}
	listener := httptest.NewServer(m.Handler(Caller{}))
	return &Server{Mock: m, URL: listener.URL + api.description.BasePath, listener: listener}, nil
}

// Close stops the server, once the calls in progress have ended.
func (s *Server) Close() { s.listener.Close() }
