// Specialist runs one reference agent as a process: the input on standard input, the reply on
// standard output.
//
//	specialist billing
//	SPECIALIST_FLAW=makes-up-id specialist billing
//	specialist llm billing
//
// A flaw changes only the agent that it belongs to, so one variable serves a whole run.
package main

import (
	"fmt"
	"os"

	"example.com/baton/specialists"
	"example.com/baton/specialists/flawed"
	"example.com/baton/specialists/llm"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "specialist:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	family := flawed.Agents
	if len(args) > 0 && args[0] == "llm" {
		family, args = llm.Agents, args[1:]
	}
	agents, err := family(os.Getenv(flawed.Env))
	if err != nil {
		return err
	}
	agent, err := specialists.Pick(agents, args)
	if err != nil {
		return err
	}
	return agent.Run()
}
