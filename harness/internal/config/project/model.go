package project

import (
	"errors"
	"regexp"
	"slices"

	"example.com/baton/internal/value"
)

// Gateway tunes the model gateway.
type Gateway struct {
	Masks []*regexp.Regexp `yaml:"masks" doc:"Regular expressions for text in model requests that changes on each run, such as today's date."`
	Allow []string         `yaml:"allow" doc:"Hosts, as HOST or HOST:PORT, that agents may reach besides the mocks."`
	Port  int              `yaml:"port" doc:"A fixed port, for agents that are already running."`
}

// Script is what the model says to one agent, in a scenario that gives the model's turns.
type Script struct {
	Pos value.Pos `yaml:"-"`

	Agent value.Name   `yaml:"agent,required" doc:"The agent whose model this is."`
	Cases []value.Name `yaml:"cases" doc:"The cases that it is for, by name or kind, as in without/customer_id or without. Default: all others."`
	Turns []Turn       `yaml:"turns,required" doc:"One answer for each model call, in order."`
}

// Check reports a case that is not among the scenario's, and a turn that says nothing.
func (s *Script) Check(cases []string) error {
	var errs []error
	for _, name := range s.Cases {
		if !slices.Contains(cases, name.Text) {
			errs = append(errs, name.Unknown("case", cases))
		}
	}
	for _, turn := range s.Turns {
		if turn.Tool == "" && (turn.Args != nil || turn.Say == nil && len(turn.Calls) == 0) {
			errs = append(errs, turn.Pos.Errorf("the turn neither says anything nor names a tool").
				WithFix(`write a text, or "{tool: NAME, args: {...}}"`))
		}
	}
	return errors.Join(errs...)
}

// Turn is one scripted answer.
type Turn struct {
	Pos value.Pos `yaml:"-"`

	Say   any        `yaml:"say,short" doc:"What the model says: a text, or a value that is sent as JSON."`
	Tool  string     `yaml:"tool" doc:"A tool that it calls."`
	Args  any        `yaml:"args" doc:"That call's arguments."`
	Calls []ToolCall `yaml:"calls" doc:"Several tools that it calls at once."`
}

// ToolCall is one of a [Turn]'s calls.
type ToolCall struct {
	Tool string `yaml:"tool,required,short" doc:"The tool's name."`
	Args any    `yaml:"args" doc:"The arguments."`
}
