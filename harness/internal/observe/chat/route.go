package chat

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

// Route says what a request to the gateway is, as far as its path and headers show.
type Route struct {
	// Provider is nil for a request that is meant for no provider, such as a health check.
	Provider *Provider
	// Format is nil for a request that is no conversation in a known format.
	Format *Format

	// model and streamed are set where the path gives them, and not the body.
	model    string
	streamed bool
	// unreadable is set for a conversation that Baton cannot read. It says what that is, and what to use instead.
	unreadable string
	// opaque says that the request is known to be no conversation, even if its body looks like one.
	opaque bool
	// countField is set for a request that counts tokens. It names the field of the answer that holds the count.
	countField string
}

// RouteOf returns the route of a request.
func RouteOf(r *http.Request) Route {
	for _, p := range Providers {
		route, claimed := p.route(r)
		if !claimed {
			continue
		}
		if r.Method != http.MethodPost {
			route = Route{opaque: true}
		}
		route.Provider = p
		return route
	}
	return Route{}
}

// conversationKeys are the fields by which a request in an unknown format shows that it holds a conversation.
var conversationKeys = []string{
	"messages", "message", "contents", "prompt", "chat_history", "instructions", "system", "tools", "assistant_id",
	"textGenerationConfig",
}

// Check returns an error for a request that may hold a conversation which Baton cannot read. Passing such a request
// on unread would hide what a model was given. The error names the way round.
func (route Route) Check(r *http.Request, body []byte) error {
	switch {
	case strings.EqualFold(r.Header.Get("Upgrade"), "websocket"):
		return fmt.Errorf("the model gateway cannot read the WebSocket transport (%s); "+
			"have the client use HTTP while it is tested", r.URL.Path)
	case route.unreadable != "":
		return fmt.Errorf("the model gateway cannot read %s", route.unreadable)
	case route.Format != nil || route.opaque || route.countField != "":
		return nil
	}
	fields, _ := parseObject(body) // A body that is no JSON object has none of the keys.
	if slices.ContainsFunc(conversationKeys, func(key string) bool { return fields[key] != nil }) {
		return fmt.Errorf("the model gateway cannot read the format of POST %s; have the client use one of %s",
			r.URL.Path, strings.Join(formatNames(), ", "))
	}
	return nil
}

func formatNames() (names []string) {
	for _, p := range Providers {
		for _, f := range p.Formats {
			names = append(names, f.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Parse reads the body of a request whose route has a format.
func (route Route) Parse(body []byte) (*Request, error) {
	r, err := route.Format.ParseRequest(body)
	if err != nil {
		return nil, err
	}
	if r.Settings["background"] == true {
		return nil, errors.New("the model gateway cannot read an answer that is made in the background; " +
			"turn that setting off while the agent is tested")
	}
	if route.model != "" {
		r.Model = route.model
	}
	r.Streamed = r.Streamed || route.streamed
	return r, nil
}

// EstimateCount answers a request that counts tokens with an estimate. It returns nil for any other request.
func (route Route) EstimateCount(body []byte) []byte {
	if route.countField == "" {
		return nil
	}
	size := len(body)
	if r, err := route.Provider.Formats[0].ParseRequest(body); err == nil && len(r.Messages) > 0 {
		size = r.Size()
	}
	return value.JSON(object{route.countField: EstimateTokens(size)})
}

// endsWith reports whether a request's path ends in one of the suffixes, a last slash aside.
func endsWith(r *http.Request, suffixes ...string) bool {
	path := strings.TrimSuffix(r.URL.Path, "/")
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(path, suffix) })
}

// cleanPath returns a request's escaped path with one slash in front. An app that adds a path to an endpoint often
// makes two.
func cleanPath(r *http.Request) string { return "/" + strings.TrimLeft(r.URL.EscapedPath(), "/") }
