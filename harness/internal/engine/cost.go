package engine

import (
	"example.com/baton/internal/event"
	"example.com/baton/internal/value"
)

// costs sums up each delivery: an agent's events from what it was given to its reply.
func costs(events []event.Event) []Cost {
	var all []Cost
	open := map[string]int{}
	for _, e := range events {
		i, delivering := open[e.Agent]
		if e.Staged || !delivering && e.Kind != event.Given {
			continue
		}
		if !delivering {
			i, open[e.Agent] = len(all), len(all)
			all = append(all, Cost{Agent: e.Agent})
		}
		all[i].add(e)
		if e.Kind == event.Replied {
			delete(open, e.Agent)
		}
	}
	return all
}

func (c *Cost) add(e event.Event) {
	switch e.Kind {
	case event.Given:
		c.Bytes += len(value.Text(e.Value))
	case event.Called:
		c.Calls++
	case event.Thought:
		if c.ModelCalls++; c.ModelCalls == 1 {
			c.InputTokens, c.Estimated, c.FirstOutput = e.Model.InputTokens, e.Model.Estimated, e.Model.FirstOutput.Seconds()
		}
	case event.Replied:
		if c.ModelCalls == 0 && e.Reply != nil {
			c.FirstOutput = e.Reply.FirstOutput.Seconds()
		}
	}
}
