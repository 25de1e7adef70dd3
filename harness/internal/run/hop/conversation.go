package hop

import (
	"context"

	"example.com/baton/harness/internal/run/agent"
	"example.com/baton/harness/trace"
)

// Converse is [Deliver] for a conversation. Each turn leaves a Given and a Replied event, and the last
// reply is returned. talk.Next may be nil.
func Converse(
	ctx context.Context, conn agent.Conn, name string, talk agent.Conversation, log *trace.Log,
) (trace.Event, error) {
	given := func(index int) trace.Event {
		return trace.Event{Kind: trace.Given, Agent: name, Value: talk.Turns[index], Turn: index + 1}
	}
	goesOn := talk.Next
	talk.Next = func(next int, answer any, end trace.Reply) bool {
		if goesOn != nil && !goesOn(next, answer, end) {
			return false
		}
		log.Add(Replied(name, answer, end), given(next))
		return true
	}
	log.Add(given(0))
	return await(ctx, conn, name, &talk, log)
}
