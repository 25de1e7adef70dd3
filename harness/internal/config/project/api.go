package project

import (
	"slices"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
	"example.com/baton/openapi"
)

// API is one mocked API.
type API struct {
	Name string    `yaml:"-"`
	Pos  value.Pos `yaml:"-"`

	Spec     value.Name `yaml:"spec,required,short" doc:"The OpenAPI or Swagger description."`
	URLEnv   string     `yaml:"url_env" doc:"The variable that gives agents the URL. Default: NAME_URL."`
	TokenEnv string     `yaml:"token_env" doc:"The variable that gives each agent its token. Default: NAME_TOKEN."`

	MCPEnv string `yaml:"mcp_env" doc:"The variable that gives agents the MCP tools' URL. Default: NAME_MCP_URL."`

	Hosts   []value.Name `yaml:"hosts" doc:"Hosts at which the mock answers too. Default: those of its servers."`
	IDs     []string     `yaml:"ids" doc:"Id fields whose names do not look like ids."`
	Private []string     `yaml:"private" doc:"Record fields whose values must never cross a handoff."`
	Reads   []value.Name `yaml:"reads" doc:"Operations that change nothing, although they are POSTs."`
	Port    int          `yaml:"port" doc:"A fixed port, for agents that are already running."`
	Token   string       `yaml:"token" doc:"A fixed token, for agents that are already running."`

	Collections map[string]Collection `yaml:"collections" doc:"Corrections to what the mock infers, by path."`

	// isOthers says that the description is that of [Project.Other]. ownHosts are then those of this project's.
	isOthers bool
	ownHosts []string
}

// DefaultHosts returns the hosts at which the mock answers if the API lists none. Another project's
// description never chooses them.
func (a *API) DefaultHosts(description *openapi.Description) []string {
	if a.isOthers {
		return a.ownHosts
	}
	return description.Hosts()
}

// Collection corrects what a mock infers about one collection.
type Collection struct {
	Pos value.Pos `yaml:"-"`

	ID         string   `yaml:"id" doc:"The field that holds a record's id."`
	Prefix     string   `yaml:"prefix" doc:"What minted ids start with."`
	Envelope   string   `yaml:"envelope" doc:"The dotted place of the records in a list response."`
	Parent     string   `yaml:"parent" doc:"In a nested collection, the field that holds the parent's id."`
	SameAs     string   `yaml:"same_as" doc:"The collection whose records this path serves."`
	References []string `yaml:"references" doc:"Request fields that must name one of its records."`

	Filters map[string]string `yaml:"filters" doc:"The field and operator of each query parameter: total gte."`

	Upsert bool `yaml:"upsert" doc:"A PUT to an unknown id creates the record."`
}

// IsIDField reports whether a field holds ids: it is named like one, or an API lists it under ids. A nil
// project goes by the name alone.
func (p *Project) IsIDField(field string) bool {
	if naming.IsIDField(field) {
		return true
	}
	if p == nil {
		return false
	}
	for _, api := range p.APIs {
		if slices.Contains(api.IDs, field) {
			return true
		}
	}
	return false
}
