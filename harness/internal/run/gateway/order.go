package gateway

import (
	"slices"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

// isReordered reports whether a request differs from a recorded one only by chance. Agents that run side by side may
// write into one history, in the order in which they happen to finish. The prompt, the user's turns, and the calls and
// results of the request's own agent must stand where they stood.
func (p *player) isReordered(e *exchange, now *maskedKey) bool {
	moved := map[message]int{}
	for i, m := range now.messages {
		if then := e.masked.messages[i]; then != m {
			if !p.mayMove(then) {
				return false
			}
			moved[then]++
			moved[m]--
		}
	}
	for _, surplus := range moved {
		if surplus != 0 {
			return false
		}
	}
	return p.followsPeers(e)
}

func (p *player) mayMove(m message) bool {
	isIt := func(turn any) bool { return value.Contains(m.text, value.Text(turn)) }
	return m.role == chat.Assistant || m.role == chat.User && !slices.ContainsFunc(p.normal.c.Turns, isIt)
}

// followsPeers reports whether two other agents were given the same input before an exchange.
func (p *player) followsPeers(e *exchange) bool {
	earlier := p.recording.exchanges[:slices.Index(p.recording.exchanges, e)]
	for i, first := range earlier {
		isPeer := func(second *exchange) bool {
			agents := []string{first.key.head.agent, second.key.head.agent}
			return agents[0] != agents[1] && !slices.Contains(agents, e.key.head.agent) &&
				slices.Equal(first.key.history(), second.key.history())
		}
		if slices.ContainsFunc(earlier[i+1:], isPeer) {
			return true
		}
	}
	return false
}
