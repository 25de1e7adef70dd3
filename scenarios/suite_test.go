// Package scenarios runs the YAML files beside it as a Ginkgo suite. A new scenario needs no Go.
package scenarios

import (
	"context"
	"os"
	"testing"

	"example.com/baton/harness"
	"example.com/baton/specialists"
	"example.com/baton/specialists/flawed"
)

// TestScenarios runs the agents in this process, so it never tests a stale bin/specialist.
func TestScenarios(t *testing.T) {
	agents, err := flawed.Agents(os.Getenv(flawed.Env))
	if err != nil {
		t.Fatal(err)
	}
	var options []harness.Option
	for name, f := range agents {
		options = append(options, harness.Agent(name, func(ctx context.Context, in harness.Input) (any, error) {
			return f(ctx, specialists.Input(in))
		}))
	}
	harness.Suite(t, options...)
}
