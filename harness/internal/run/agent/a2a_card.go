package agent

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2aclient/agentcard"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"

	"example.com/baton/internal/value"
)

const cardPath = "/.well-known/agent-card.json"

// discover makes the client, for the version, the binding and the input mode on the agent's card.
func (a *a2aAgent) discover(ctx context.Context) error {
	given, err := url.Parse(a.recorder.url)
	if err != nil {
		return errors.New("its URL is not valid")
	}
	client := &http.Client{Transport: &a.recorder, CheckRedirect: noRedirect}
	card, bareURL := findCard(ctx, client, *given)
	if a.recorder.broken != nil {
		return a.recorder.broken
	}
	modes := card.DefaultInputModes
	a.takesData = len(modes) == 0 || slices.ContainsFunc(modes, func(mode string) bool {
		return strings.Contains(mode, "json") || mode == "data" || mode == "*/*"
	})
	interfaces := slices.DeleteFunc(card.SupportedInterfaces, func(i *a2a.AgentInterface) bool { return i == nil })
	for _, offered := range interfaces {
		offered.URL = onHost(*given, offered.URL)
	}
	if len(interfaces) == 0 || bareURL != "" {
		interfaces = slices.Insert(interfaces, 0, probe(ctx, client, onHost(*given, bareURL)))
	}
	a.isProtobuf = false
	rest := func(_ context.Context, _ *a2a.AgentCard, at *a2a.AgentInterface) (a2aclient.Transport, error) {
		a.isProtobuf = true
		return a2av0.NewRESTTransport(a2av0.RESTTransportConfig{URL: at.URL, Client: client})
	}
	a.client, err = a2aclient.NewFromEndpoints(ctx, interfaces, a2aclient.WithDefaultsDisabled(),
		a2aclient.WithJSONRPCTransport(client), a2aclient.WithRESTTransport(client),
		a2av0.WithJSONRPCTransport(a2av0.JSONRPCTransportConfig{Client: client}),
		a2aclient.WithCompatTransport(a2av0.Version, a2a.TransportProtocolHTTPJSON, a2aclient.TransportFactoryFn(rest)))
	return err
}

// findCard looks under the given path and then at the root. With no card it returns an empty one.
//
// bareURL is the url of a 0.3 card that has no preferredTransport. That means JSON-RPC, but the SDK drops it.
func findCard(ctx context.Context, client *http.Client, at url.URL) (card *a2a.AgentCard, bareURL string) {
	parse := func(body []byte) (*a2a.AgentCard, error) {
		fields, _ := value.ParseJSON(body) // The SDK's parser reports a mistake.
		given := value.AsObject(fields)
		if value.Blank(given["preferredTransport"]) && given["supportedInterfaces"] == nil {
			bareURL = value.AsString(given["url"])
		}
		return a2av0.NewAgentCardParser()(body)
	}
	resolver := agentcard.Resolver{Client: client, CardParser: parse}
	for _, candidate := range slices.Compact([]string{path.Join("/", at.Path, cardPath), cardPath}) {
		at.Path = candidate
		if card, err := resolver.Resolve(ctx, at.String()); err == nil {
			return card, bareURL
		}
	}
	return &a2a.AgentCard{}, ""
}

// onHost returns the given URL, with the card's path if that lies under it. A card's host is never
// used: it often names a fixed port, or the agent in production.
func onHost(given url.URL, offered string) string {
	if u, err := url.Parse(offered); err == nil && strings.HasPrefix(u.Path, strings.TrimSuffix(given.Path, "/")+"/") {
		given.Path, given.RawPath = u.Path, u.RawPath
	}
	return given.String()
}

// probe finds the version of an agent whose card does not give it. It asks for a task that does not
// exist, since trying each version with the message itself could deliver it twice.
func probe(ctx context.Context, client *http.Client, address string) *a2a.AgentInterface {
	found := &a2a.AgentInterface{
		URL: address, ProtocolBinding: a2a.TransportProtocolJSONRPC, ProtocolVersion: a2av0.Version,
	}
	version := a2aclient.ServiceParams{a2a.SvcParamVersion: {string(a2a.Version)}}
	transport := a2aclient.NewJSONRPCTransport(address, client)
	_, err := transport.GetTask(ctx, version, &a2a.GetTaskRequest{ID: a2a.NewTaskID()})
	if errors.Is(err, a2a.ErrTaskNotFound) {
		found.ProtocolVersion = a2a.Version
	}
	return found
}
