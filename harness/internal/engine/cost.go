package engine

import (
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// costs sums up each delivery: an agent's events from what it was given to its reply.
func costs(events []trace.Event) []result.Cost {
	var all []result.Cost
	open := map[string]int{}
	for _, e := range events {
		i, delivering := open[e.Agent]
		if e.Staged || !delivering && e.Kind != trace.Given {
			continue
		}
		if !delivering {
			i, open[e.Agent] = len(all), len(all)
			all = append(all, result.Cost{Agent: e.Agent})
		}
		addCost(&all[i], e)
		if e.Kind == trace.Replied {
			delete(open, e.Agent)
		}
	}
	return all
}

func addCost(c *result.Cost, e trace.Event) {
	switch e.Kind {
	case trace.Given:
		c.Bytes += len(value.Text(e.Value))
	case trace.Called:
		c.Calls++
	case trace.ModelCalled:
		if c.ModelCalls++; c.ModelCalls == 1 {
			c.InputTokens, c.Estimated, c.FirstOutput = e.Model.InputTokens, e.Model.Estimated, e.Model.FirstOutput.Seconds()
		}
	case trace.Replied:
		if c.ModelCalls == 0 && e.Reply != nil {
			c.FirstOutput = e.Reply.FirstOutput.Seconds()
		}
	}
}
