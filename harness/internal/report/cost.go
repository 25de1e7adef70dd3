package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"example.com/baton/harness/result"
)

// boundary adds up the deliveries from one agent to another.
type boundary struct {
	Name       string `json:"name"`
	Deliveries int    `json:"deliveries"`
	result.Cost
}

// boundaries sums the costs of each pair of agents over all draws, in the order in which the pairs first appear.
func boundaries(cases []*result.Result) (all []*boundary) {
	byName := map[string]*boundary{}
	for _, c := range cases {
		for _, cost := range slices.Concat(each(c.Draws(), func(d result.Draw) []result.Cost { return d.Costs })...) {
			name := senderOf(c, cost) + " → " + cost.Agent
			b := byName[name]
			if b == nil {
				b = &boundary{Name: name}
				byName[name] = b
				all = append(all, b)
			}
			b.Deliveries++
			b.Bytes += cost.Bytes
			b.InputTokens += cost.InputTokens
			b.Estimated = b.Estimated || cost.Estimated
			b.ModelCalls += cost.ModelCalls
			b.Calls += cost.Calls
			b.ToolCalls += cost.ToolCalls
			b.FirstOutput += cost.FirstOutput
		}
	}
	return all
}

// senderOf names the agent whose handoff a delivery carried, or "input" for the scenario's own.
func senderOf(c *result.Result, cost result.Cost) string {
	if cost.From == "" && cost.Agent == c.To { // A stored report may name only the contract's two agents.
		return c.From
	}
	return cmp.Or(cost.From, "input")
}

// costTable gives the mean cost of one delivery over each boundary. Its first row is the heading.
func costTable(cases []*result.Result) (rows [][]string) {
	for _, b := range boundaries(cases) {
		if rows == nil {
			rows = [][]string{
				{"mean for", "bytes", "tokens in", "model calls", "API calls", "tool calls", "first output"},
			}
		}
		mean := func(total int) string { return fmt.Sprintf("%.1f", float64(total)/float64(b.Deliveries)) }
		rows = append(rows, []string{
			b.Name, strconv.Itoa(b.Bytes / b.Deliveries), tokens(b.InputTokens/b.Deliveries, b.Estimated),
			mean(b.ModelCalls), mean(b.Calls - b.ToolCalls), mean(b.ToolCalls),
			fmt.Sprintf("%.3fs", b.FirstOutput/float64(b.Deliveries)),
		})
	}
	return rows
}
