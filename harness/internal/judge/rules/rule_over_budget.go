package rules

import (
	"cmp"
	"strconv"
	"strings"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

var overBudget = Rule{
	Name: "over-budget",
	Doc: "A cap under `budgets` is passed: the handoff's size, a text's words, the receiver's turns, calls, " +
		"input tokens, time to first output, a workflow's hops, or reads of what the handoff already carries " +
		"under `records`.",
	Cure: "Send references in place of content, give the agent a stopping rule, and tell it to use the cache " +
		"before it fetches. If the cost is right, raise the cap.",
	checks: []check{
		{needs: content, onHandoff: checkHandoffSize},
		{needs: step | content, onHandoff: checkHopCount},
		{needs: calls, onHandoff: checkCallCounts},
		{needs: calls | finalReply, onHandoff: checkReceiversCosts},
	},
}

// checkCap compares what a delivery spent with a cap, which may be nil. spent is called only if there is one.
func checkCap(h *handoff, f *findings, d *trace.Delivery, most *int, what string, spent func() int) {
	if most != nil && spent() > *most {
		f.add(blame(d.Agent, d.RepliedAt).at(h.contract.Budgets.Pos).wanting("at most %d %s", *most, what),
			"%s is over budget, with %d %s", d.Agent, spent(), what)
	}
}

func checkHandoffSize(h *handoff, f *findings) {
	budgets := h.contract.Budgets
	size := func() int { return len(value.JSON(h.Content)) }
	checkCap(h, f, h.sender, budgets.HandoffBytes, "bytes in the handoff", size)
	for _, field := range budgets.Words {
		if len(field.Path.Select(h.Content)) == 0 {
			f.add(h.blameSender().at(field.Path.Pos),
				"the handoff holds nothing at %s, so its words cannot be counted", field.Path)
		}
		words := func() int { return countWords(field.Path.Items(h.Content)) }
		checkCap(h, f, h.sender, wholeNumber(field.Want), "words in "+field.Path.String(), words)
	}
}

func checkHopCount(h *handoff, f *findings) {
	if most := h.contract.Budgets.Hops; most != nil && h.Step.Count > *most {
		f.add(blame(h.From).at(h.contract.Budgets.Pos),
			"this is handoff %d of the task, and the budget is %d", h.Step.Count, *most)
	}
}

func checkCallCounts(h *handoff, f *findings) {
	deliveries := h.deliveries()
	if h.whole.trace.CapsCoverAll {
		deliveries = h.whole.trace.Deliveries
	}
	for _, d := range deliveries {
		checkCap(h, f, d, h.contract.Budgets.Calls, "calls", func() int { return len(d.Calls) })
		checkCap(h, f, d, h.contract.Budgets.ModelCalls, "model calls", func() int { return len(d.Models) })
	}
}

func checkReceiversCosts(h *handoff, f *findings) {
	budgets, d := h.contract.Budgets, h.last()
	if budgets.Turns != nil {
		inHandoff, _ := budgets.Turns.Path.First(d.Input)
		turns := func() int { return cmp.Or(len(d.Models), len(d.Calls)) }
		checkCap(h, f, d, cmp.Or(budgets.Turns.Max, wholeNumber(inHandoff)), "turns", turns)
	}
	// Reading again is right where the records may have changed, or where something was taken away.
	if h.Probe.Kind != trace.ChangeRecords && h.Probe.Removed == nil {
		checkCap(h, f, d, budgets.Refetches, "reads of what the handoff carries", func() int { return refetches(h, d) })
	}
	first := d.End.FirstOutput
	if len(d.Models) > 0 {
		first = d.Models[0].FirstOutput
		checkCap(h, f, d, budgets.InputTokens, "input tokens", func() int { return d.Models[0].InputTokens })
	}
	if budgets.FirstOutput > 0 {
		most := int(budgets.FirstOutput.Milliseconds())
		checkCap(h, f, d, &most, "ms to its first output", func() int { return int(first.Milliseconds()) })
	}
}

// wholeNumber returns a whole number, or nil for anything else.
func wholeNumber(v any) *int {
	n, err := strconv.Atoi(value.Text(v))
	if err != nil {
		return nil
	}
	return &n
}

func countWords(v any) int { return len(strings.Fields(strings.Join(value.Texts(v), " "))) }

// refetches counts the reads whose records were all in the handoff's cache.
func refetches(h *handoff, d *trace.Delivery) (count int) {
	cache := recordSet{}
	for _, path := range h.contract.Records {
		cache.collect(h.whole.ids.IDs, path.Items(d.Input))
	}
	for _, c := range d.Calls {
		read := recordSet{}
		if !c.Write && c.Succeeded() {
			read.collect(h.whole.ids.IDs, c.Response)
		}
		if len(read) > 0 && cache.covers(read) {
			count++
		}
	}
	return count
}
