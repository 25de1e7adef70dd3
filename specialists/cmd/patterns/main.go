// Patterns runs one agent of specialists/patterns: as a process, or as an A2A server on $PORT.
//
//	patterns ledger
//	SPECIALIST_FLAW=passes-the-buck patterns support-desk a2a
package main

import (
	"context"
	"fmt"
	"iter"
	"net/http"
	"os"
	"slices"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"example.com/baton/specialists"
	"example.com/baton/specialists/flawed"
	"example.com/baton/specialists/patterns"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "patterns:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	agents, err := patterns.Agents(os.Getenv(flawed.Env))
	if err != nil {
		return err
	}
	agent, err := specialists.Pick(agents, args)
	if err != nil {
		return err
	}
	if slices.Contains(args, "a2a") {
		return serve(args[0], agent, "127.0.0.1:"+os.Getenv("PORT"))
	}
	return agent.Run()
}

func serve(name string, agent specialists.Func, address string) error {
	execute := func(ctx context.Context, call *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
		return func(yield func(a2a.Event, error) bool) {
			reply, err := agent.Call(ctx, []byte(call.Message.Parts[0].Text()))
			if err != nil {
				yield(nil, err)
				return
			}
			yield(a2a.NewMessage(a2a.MessageRoleAgent, a2a.NewDataPart(reply)), nil)
		}
	}
	mux := http.NewServeMux()
	mux.Handle("/", a2asrv.NewJSONRPCHandler(a2asrv.NewHandler(a2asrv.AgentExecutorFunc(execute))))
	mux.Handle(a2asrv.WellKnownAgentCardPath, a2asrv.NewStaticAgentCardHandler(&a2a.AgentCard{
		Name: name,
		SupportedInterfaces: []*a2a.AgentInterface{
			a2a.NewAgentInterface("http://"+address+"/", a2a.TransportProtocolJSONRPC),
		},
		DefaultInputModes: []string{"text/plain"},
	}))
	return http.ListenAndServe(address, mux)
}
