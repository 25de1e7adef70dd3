package provenance

import (
	"strings"

	"example.com/baton/harness/internal/prose/money"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// InventedAmount is an amount of money that an agent wrote in prose, and that has no source.
type InventedAmount struct {
	Agent string
	At    int    // the event
	Text  string // as the agent wrote it
}

// InventedAmounts returns the amounts without a source in the agents' writes, handoffs and replies.
func (a *Analysis) InventedAmounts() (found []InventedAmount) {
	written := map[*trace.Delivery][]any{}
	for _, h := range a.trace.Handoffs {
		if h.Transcript != nil && h.Sender != nil {
			written[h.Sender] = append([]any{}, h.Transcript.Written...)
		}
	}
	ledgers := map[*memory]*ledger{}
	for _, d := range a.trace.Deliveries {
		check := func(at int, v any, isExample func(string) bool) {
			for _, text := range a.unsourced(ledgers, d.Agent, at, v) {
				if !isExample(text) {
					found = append(found, InventedAmount{Agent: d.Agent, At: at, Text: text})
				}
			}
		}
		never := func(string) bool { return false }
		for _, c := range d.Calls {
			if c.Write {
				check(c.At, c.Body, never)
			}
		}
		if own, isTranscript := written[d]; isTranscript {
			check(d.RepliedAt, own, never)
		} else if d.RepliedAt >= 0 {
			check(d.RepliedAt, d.Reply, a.context.Reply(d).GivesAsExample)
		}
	}
	return found
}

// A ledger holds the amounts that one agent was shown in the events before next.
type ledger struct {
	money.Sources
	next   int
	writes int             // how many of its writes have been added up
	seen   map[string]bool // the texts of its model requests, each of which repeats the earlier ones
}

// unsourced returns the amounts in the texts of v that an agent had no source for at an event.
func (a *Analysis) unsourced(ledgers map[*memory]*ledger, agent string, at int, v any) (amounts []string) {
	value.Strings(v, func(_ value.Loc, text string) {
		// A field that holds nothing but an amount is a value, which the golden compares.
		found := money.In(text)
		if len(found) == 0 || found[0].Text == strings.TrimSpace(text) && !reply.IsPlain(v) {
			return
		}
		own := a.Memories.of(agent, at)
		if ledgers[own] == nil {
			ledgers[own] = &ledger{next: own.start, seen: map[string]bool{}}
			for _, constant := range a.knows(agent) {
				ledgers[own].Add(constant)
			}
		}
		a.catchUp(ledgers[own], agent, at)
		unsourced := ledgers[own].Unsourced(text)
		if len(unsourced) > 0 && a.addWrites(ledgers[own], agent, at) {
			unsourced = ledgers[own].Unsourced(text)
		}
		for _, amount := range unsourced {
			amounts = append(amounts, amount.Text)
		}
		if len(unsourced) == 0 {
			ledgers[own].Add(text) // A sum that the agent has worked out may be used again later.
		}
	})
	return amounts
}

// catchUp adds to a ledger what its agent was shown before an event, its model's prompt included.
func (a *Analysis) catchUp(l *ledger, agent string, before int) {
	a.Memories.each(agent, l.next, before, func(_ int, v any) { l.Add(v) })
	for ; l.next < before; l.next++ {
		e := a.trace.Events[l.next]
		if e.Model == nil || e.Agent != agent {
			continue
		}
		for _, text := range e.Model.Shown {
			if !l.seen[text] {
				l.seen[text] = true
				l.Add(text)
			}
		}
	}
}

// addWrites lets an agent report the total of its own writes to one operation, such as two refunds. It
// reports whether there is a write that the ledger did not have.
func (a *Analysis) addWrites(l *ledger, agent string, before int) bool {
	byOp, count := map[string][]any{}, 0
	for _, c := range a.trace.Calls {
		if c.Agent == agent && c.At < before && c.Write && c.Succeeded() {
			byOp[c.Op] = append(byOp[c.Op], c.Body)
			count++
		}
	}
	if count == l.writes {
		return false
	}
	l.writes = count
	for _, bodies := range byOp {
		l.Add(bodies)
	}
	return true
}
