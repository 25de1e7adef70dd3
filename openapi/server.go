package openapi

import (
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

// A server is an address at which the real API is served.
type server struct {
	host string // in lower case and without a port; "" for a relative URL
	path string // as in "/api/v2", or ""
}

// Hosts returns the sorted host names of all servers, with their variables at their defaults. Descriptions often
// leave a placeholder there, so not every one need be a valid name.
func (d *Description) Hosts() []string {
	var hosts []string
	for _, o := range d.operations {
		for _, s := range slices.Concat(d.servers, o.servers()) {
			if s.host != "" && !slices.Contains(hosts, s.host) {
				hosts = append(hosts, s.host)
			}
		}
	}
	slices.Sort(hosts)
	return hosts
}

// servers returns the operation's own servers, else its path's, else the description's.
func (o *Operation) servers() []server {
	for _, holder := range []map[string]any{o.node, o.item} {
		if len(value.AsList(holder["servers"])) > 0 {
			return serversOf(holder)
		}
	}
	return o.description.servers
}

// serversOf returns the servers that a description, a path or an operation lists. There is always at least one.
func serversOf(holder map[string]any) (servers []server) {
	for _, item := range value.AsList(holder["servers"]) {
		address := text(value.AsObject(item)["url"])
		for name, variable := range value.AsObject(value.AsObject(item)["variables"]) {
			address = strings.ReplaceAll(address, "{"+name+"}", text(value.AsObject(variable)["default"]))
		}
		servers = append(servers, newServer(splitHost(address)))
	}
	if servers == nil {
		// Swagger 2 has one server, in two keys of its own.
		return []server{newServer(text(holder["host"]), text(holder["basePath"]))}
	}
	return servers
}

func newServer(host, path string) server {
	host, _, _ = strings.Cut(strings.ToLower(host), ":")
	s := server{host: strings.Trim(host, ".")}
	if trimmed := strings.Trim(path, "/."); trimmed != "" {
		s.path = "/" + unescape(trimmed)
	}
	return s
}

// splitHost takes a server's URL apart. It does without net/url, which refuses the placeholders that descriptions
// leave in hosts, and it knows a host that has no scheme by its dot.
func splitHost(address string) (host, path string) {
	address, _, _ = strings.Cut(address, "?")
	_, afterScheme, hasScheme := strings.Cut(address, "//")
	if hasScheme {
		address = afterScheme
	}
	if first, rest, _ := strings.Cut(address, "/"); hasScheme || strings.ContainsAny(first, ".:{") {
		return first, rest
	}
	return "", address
}
