package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/judge/rules"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// newResult returns the result of a case that has not run.
func newResult(s *Suite, c *scenario.Case) *result.Result {
	sc := c.Scenario
	out := &result.Result{
		ID: c.ID, Scenario: sc.ID, Description: sc.Description, Contract: sc.Contract.Text,
		Kind: string(c.Kind), Path: c.Path, Labels: c.Labels(), Pos: c.Pos(), Status: result.Skipped,
	}
	if contract := sc.Under; contract != nil {
		out.From, out.To = contract.From.Text, contract.To.Text
		out.CheckOperation = func(op string) error { return s.CheckOperations(contract, []value.Name{{Text: op}}) }
	} else if c.Probe != nil {
		out.From, out.To = c.Probe.Contract.From.Text, c.Probe.Contract.To.Text
	}
	return out
}

// setStatus says how a case ended. err is why it could not run, or nil.
func setStatus(out *result.Result, err error, interrupted bool) {
	switch {
	case err != nil && interrupted:
		out.Status, out.Findings = result.Skipped, nil
	case err != nil:
		out.Status, out.Error = result.Errored, err.Error()
		_, out.BadInput = errors.AsType[*value.Error](err)
	case out.Status == result.Stale:
	case result.FirstBroken(out.Findings) != nil:
		out.Status = result.Failed
	case countKnown(out) > 0:
		out.Status = result.Known
	default:
		out.Status = result.Passed
	}
}

// describe puts a trace and its judgement into a result.
func describe(out *result.Result, e *evidence, judgement *rules.Judgement) {
	out.Findings = judgement.Findings
	out.Verdict = judgement.Verdict
	out.Changes = judgement.Changes
	if judgement.IsStale {
		out.Status = result.Stale
	}
	out.Sources = judgement.Sources()
	out.Events = e.trace.Events
	out.Costs = costsOf(e.trace)
	out.Table = factsByHop(e.trace)
	for _, h := range e.trace.Handoffs {
		out.Handoffs = append(out.Handoffs, reported(e.trace, h)...)
		if h.Probe.Removed != nil {
			out.Removed = h.Probe.Removed
		}
	}
}

// reported returns a handoff as reports list it, with one entry for each sender. The start and the end
// of a task have none, and neither has a sender that handed nothing over.
func reported(t *trace.Trace, h *trace.Handoff) (entries []result.Handoff) {
	if h.Kept || h.To == project.End && h.Step != nil || h.Content == nil && len(h.Receiver) == 0 {
		return nil
	}
	var received []int
	for _, d := range h.Receiver {
		if d.GivenAt >= 0 {
			received = append(received, d.GivenAt)
		}
	}
	lastReplyOf := func(role string) int {
		for _, d := range slices.Backward(t.DeliveriesTo(role)) {
			if received != nil && d.GivenAt < received[0] {
				return d.RepliedAt
			}
		}
		return -1
	}
	for _, from := range sendersOf(h) {
		entry := result.Handoff{From: from, To: h.To, Sent: -1, Received: received}
		switch {
		case h.Step != nil && from == project.Operator:
			entries = append(entries, result.Handoff{From: h.To, To: from, Sent: lastReplyOf(h.To)}) // the question
		case h.Sender != nil:
			entry.Sent = h.Sender.RepliedAt
		case h.Step != nil: // A join has no one sender.
			entry.Sent = lastReplyOf(from)
		}
		entries = append(entries, entry)
	}
	return entries
}

// sendersOf names who brought a handoff about. A role that has asked a person gets its packet again, with the answer.
func sendersOf(h *trace.Handoff) []string {
	switch {
	case h.Step == nil:
		return []string{h.From}
	case value.Loc{"answer"}.In(h.Content) != nil:
		return []string{project.Operator}
	}
	return h.Step.Senders
}

// costsOf sums up each delivery.
func costsOf(t *trace.Trace) (costs []result.Cost) {
	from := map[*trace.Delivery]string{}
	for _, h := range t.Handoffs {
		for _, d := range h.Receiver {
			from[d] = strings.Join(sendersOf(h), ", ")
		}
	}
	for _, d := range t.Deliveries {
		if d.GivenAt < 0 {
			continue // These calls could not be attributed to an agent.
		}
		cost := result.Cost{
			Agent: d.Agent, From: from[d], Bytes: len(value.Text(d.Input)),
			ModelCalls: len(d.Models), Calls: len(d.Calls), FirstOutput: d.End.FirstOutput.Seconds(),
		}
		for _, call := range d.Calls {
			if call.API == "" {
				cost.ToolCalls++
			}
		}
		for _, model := range d.Models {
			cost.Tokens += model.InputTokens + model.OutputTokens
		}
		if len(d.Models) > 0 {
			first := d.Models[0]
			cost.InputTokens = first.InputTokens
			cost.Estimated = first.Estimated
			cost.FirstOutput = first.FirstOutput.Seconds()
		}
		costs = append(costs, cost)
	}
	return costs
}

// factsByHop shows each fact of a task at the start, and after each hop that changed any. Its first row
// is the heading. It is nil for a trace in which no task ran to its end.
func factsByHop(t *trace.Trace) [][]string {
	var heading []string
	var columns []map[string]any
	var hops []*trace.Handoff // those that have a column
	for _, h := range t.Handoffs {
		if t.Task == nil || h.Step == nil || h.Step.After == nil {
			continue
		}
		if columns == nil {
			heading, columns = []string{"fact", "start"}, []map[string]any{h.Step.Before}
		}
		if !maps.EqualFunc(h.Step.After, columns[len(columns)-1], value.Equal) {
			heading = append(heading, fmt.Sprintf("%d %s", h.Hop, h.To))
			columns, hops = append(columns, h.Step.After), append(hops, h)
		}
	}
	if columns == nil {
		return nil
	}
	fields := map[string]any{}
	for _, column := range columns {
		maps.Copy(fields, column)
	}
	table := [][]string{heading}
	for _, field := range project.Names(fields) {
		table = append(table, factRow(field, columns[0], hops))
	}
	return table
}

// factRow says "same" only of a role that was given the fact. One may not read it, or may work beside its writer.
func factRow(field string, start map[string]any, hops []*trace.Handoff) []string {
	row := []string{field, "-"}
	shown, isHeld := start[field]
	if isHeld {
		row[1] = value.Short(shown)
	}
	section, key, _ := strings.Cut(field, ".")
	for _, h := range hops {
		v, isHeld := h.Step.After[field]
		switch {
		case !isHeld:
			row, shown = append(row, "-"), nil
		case value.Equal(v, h.Step.Before[field]) && !value.Equal(v, value.Loc{section, key}.In(h.Content)):
			row = append(row, "not given")
		case value.Equal(v, shown):
			row = append(row, "same")
		default:
			row, shown = append(row, value.Short(v)), v
		}
	}
	return row
}
