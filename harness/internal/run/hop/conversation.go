package hop

import (
	"context"
	"fmt"

	"example.com/baton/harness/internal/run/agent"
	"example.com/baton/harness/trace"
)

// Conversation is what a user says to an agent.
type Conversation struct {
	Turns []any
	// GoesOn is asked before each turn but the first, and may end the conversation there. It may be nil.
	GoesOn func(next any) bool
	// Traffic and IsMidway tell whether a process is still at work. See [agent.Conversation].
	Traffic  func() (begun, underWay int64)
	IsMidway func() bool
}

// Converse is [Deliver] for a conversation. Each turn leaves a Given and a Replied event, and the last
// reply is returned.
func Converse(ctx context.Context, conn agent.Conn, name string, c Conversation, log *trace.Log) (trace.Event, error) {
	given := func(index int) trace.Event {
		return trace.Event{Kind: trace.Given, Agent: name, Value: c.Turns[index], Turn: index + 1}
	}
	replied := func(answer any, end trace.Reply) trace.Event {
		return trace.Event{Kind: trace.Replied, Agent: name, Value: answer, Reply: &end}
	}
	talk := &agent.Conversation{Turns: c.Turns, Traffic: c.Traffic, IsMidway: c.IsMidway}
	talk.Next = func(next int, answer any, end trace.Reply) bool {
		if c.GoesOn != nil && !c.GoesOn(c.Turns[next]) {
			return false
		}
		log.Add(replied(answer, end), given(next))
		return true
	}
	log.Add(given(0))
	answer, end, err := conn.Deliver(ctx, talk)
	if err != nil {
		return trace.Event{}, fmt.Errorf("agent %s: %w", name, err)
	}
	last := replied(answer, end)
	log.Add(last)
	return last, nil
}
