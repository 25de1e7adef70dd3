package specialists

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"slices"
)

// Pick returns the agent that a command line names.
func Pick(agents map[string]Func, args []string) (Func, error) {
	if len(args) == 0 || agents[args[0]] == nil {
		return nil, fmt.Errorf("name one agent of %v", slices.Sorted(maps.Keys(agents)))
	}
	return agents[args[0]], nil
}

// Call gives an agent one input, with this process's environment.
func (agent Func) Call(ctx context.Context, body []byte) (any, error) {
	return agent(ctx, Input{Getenv: os.Getenv, Client: http.DefaultClient}.With(body))
}

// Run makes an agent a process: the input on standard input, the reply on standard output.
func (agent Func) Run() error {
	body, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	reply, err := agent.Call(context.Background(), body)
	if err != nil {
		return err
	}
	if text, ok := reply.(string); ok {
		_, err = fmt.Println(text)
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(reply)
}
