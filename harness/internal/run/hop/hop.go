// Package hop makes one delivery to one agent, and records it.
//
// The engine and the relay both deliver through it, so a single handoff and a workflow's hop leave
// the same evidence.
package hop

import (
	"context"
	"fmt"

	"example.com/baton/harness/internal/run/agent"
	"example.com/baton/harness/trace"
)

// Deliver gives input to the agent called name, once. It adds a Given event to log before the agent
// can act, and then the Replied event, which it also returns.
//
// A crash is part of the reply. An error means that the delivery could not be made or was
// cancelled, and then no reply is recorded.
func Deliver(ctx context.Context, conn agent.Conn, name string, input any, log *trace.Log) (trace.Event, error) {
	log.Add(trace.Event{Kind: trace.Given, Agent: name, Value: input})
	return await(ctx, conn, name, input, log)
}

func await(ctx context.Context, conn agent.Conn, name string, input any, log *trace.Log) (trace.Event, error) {
	answer, end, err := conn.Deliver(ctx, input)
	if err != nil {
		return trace.Event{}, fmt.Errorf("agent %s: %w", name, err)
	}
	reply := Replied(name, answer, end)
	log.Add(reply)
	return reply, nil
}

// Replied returns the event of an agent's reply.
func Replied(name string, answer any, end trace.Reply) trace.Event {
	return trace.Event{Kind: trace.Replied, Agent: name, Value: answer, Reply: &end}
}
