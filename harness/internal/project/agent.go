package project

import (
	"time"

	"example.com/baton/internal/value"
)

// Agent says how to reach one agent, and what it may do.
type Agent struct {
	Name string    `yaml:"-"`
	Pos  value.Pos `yaml:"-"`

	Run     Command       `yaml:"run" doc:"A command that handles one input and exits."`
	Serve   Command       `yaml:"serve" doc:"A command that serves on $PORT, started once a lane."`
	HTTP    string        `yaml:"http" doc:"The path to POST the input to, or the full URL of an agent that is already running."`
	A2A     string        `yaml:"a2a" doc:"The path of its A2A endpoint, or the full URL of an agent that is already running."`
	Timeout time.Duration `yaml:"timeout" doc:"How long one delivery may take. Default: 30s."`
	Scopes  []value.Name  `yaml:"scopes" doc:"OAuth scopes or api.operationId names that it may use. Default: all."`
	Knows   []string      `yaml:"knows" doc:"Constant ids from its prompt or its settings."`
}

// Command is a program and its arguments: a list, or a line that is split into words with no shell.
type Command []string
