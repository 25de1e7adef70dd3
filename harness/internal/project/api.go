package project

import "example.com/baton/internal/value"

// API is one mocked API.
type API struct {
	Name string    `yaml:"-"`
	Pos  value.Pos `yaml:"-"`

	Spec     value.Name   `yaml:"spec,required,short" doc:"The OpenAPI or Swagger description."`
	URLEnv   string       `yaml:"url_env" doc:"The variable that gives agents the URL. Default: NAME_URL."`
	TokenEnv string       `yaml:"token_env" doc:"The variable that gives each agent its token. Default: NAME_TOKEN."`
	MCPEnv   string       `yaml:"mcp_env" doc:"The variable that gives agents the URL of the MCP tools. Default: NAME_MCP_URL."`
	IDs      []string     `yaml:"ids" doc:"Id fields whose names do not look like ids."`
	Private  []string     `yaml:"private" doc:"Record fields whose values must never cross a handoff."`
	Reads    []value.Name `yaml:"reads" doc:"Operations that change nothing, although they are POSTs."`
	Port     int          `yaml:"port" doc:"A fixed port, for agents that are already running."`
	Token    string       `yaml:"token" doc:"A fixed token, for agents that are already running."`
}
