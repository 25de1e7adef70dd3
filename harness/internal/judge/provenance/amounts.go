package provenance

import (
	"strings"

	"example.com/baton/harness/internal/prose/amounts"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// InventedAmount is an amount of money that an agent wrote in prose, and that has no source.
type InventedAmount struct {
	Agent string
	At    int    // the event
	Text  string // as the agent wrote it
}

// InventedAmounts returns the amounts without a source in the agents' writes, handoffs and replies.
func (a *Analysis) InventedAmounts() []InventedAmount {
	a.traceAmounts()
	return a.invented
}

// AmountsIn returns the amounts in a delivery's reply, each with its origin.
func (a *Analysis) AmountsIn(d *trace.Delivery) []amounts.Amount {
	a.traceAmounts()
	return a.amounts[d]
}

func (a *Analysis) traceAmounts() {
	if a.amounts != nil {
		return
	}
	a.amounts = map[*trace.Delivery][]amounts.Amount{}
	written := map[*trace.Delivery][]any{}
	for _, h := range a.trace.Handoffs {
		if h.Written != nil {
			written[h.Sender] = h.Written
		}
	}
	ledgers := map[*memory]*ledger{}
	for _, d := range a.trace.Deliveries {
		check := func(at int, v any, isExample func(string) bool) []amounts.Amount {
			found := a.amountsIn(ledgers, d.Agent, at, v)
			for _, amount := range found {
				if amount.Origin == amounts.Invented && !isExample(amount.Text) && !a.Memories.sawMedia(d.Agent, at) {
					a.invented = append(a.invented, InventedAmount{Agent: d.Agent, At: at, Text: amount.Text})
				}
			}
			return found
		}
		never := func(string) bool { return false }
		for _, c := range d.Calls {
			if c.Write && !c.MayOnlyRead {
				check(c.At, c.Body, never)
			}
		}
		if own := written[d]; own != nil {
			check(d.RepliedAt, own, never)
		} else if d.RepliedAt >= 0 {
			a.amounts[d] = check(d.RepliedAt, d.Reply, a.context.Reply(d).GivesAsExample)
		}
	}
}

// A ledger holds the numbers that one agent was shown in the events before next.
type ledger struct {
	amounts.Sources
	next int
	seen map[string]bool // the texts of its model requests, each of which repeats the earlier ones
}

func (l *ledger) addTools(tools []trace.Action) {
	for _, tool := range tools {
		if key := tool.Name + ": " + tool.Description; !l.seen[key] {
			l.seen[key] = true
			l.Add(strings.Join(descriptionsOf(tool), "\n"))
		}
	}
}

// amountsIn returns the amounts in the texts of v, with the origin that each had for an agent at an event.
func (a *Analysis) amountsIn(ledgers map[*memory]*ledger, agent string, at int, v any) (found []amounts.Amount) {
	value.Strings(v, func(_ value.Loc, text string) {
		// A field that holds nothing but an amount is a value, which the golden compares.
		if said := amounts.In(text); len(said) == 0 || said[0].Text == strings.TrimSpace(text) && !reply.IsPlain(v) {
			return
		}
		own := a.Memories.of(agent, at)
		if ledgers[own] == nil {
			ledgers[own] = &ledger{next: own.start, seen: map[string]bool{}}
			for _, constant := range a.knows(agent) {
				ledgers[own].Add(constant)
			}
			ledgers[own].addTools(a.trace.Offered[agent]) // A log may show no model call.
		}
		a.catchUp(ledgers[own], agent, at)
		found = append(found, ledgers[own].Trace(text)...)
	})
	return found
}

// catchUp adds to a ledger what its agent was shown before an event, its model's prompt and tools included. The calls
// to one operation make a list, so that the agent may give the total of two refunds.
func (a *Analysis) catchUp(l *ledger, agent string, before int) {
	for ; l.next < before; l.next++ {
		switch e := a.trace.Events[l.next]; {
		case e.Agent != agent && e.Agent != Anyone:
		case e.Kind == trace.Given:
			l.Add(e.Value)
		case e.Call != nil:
			l.AddItem(e.Call.Op, e.Call.Response)
			if e.Call.Effect {
				l.AddItem("to "+e.Call.Op, e.Call.Body)
			} else if naming.IsRead(e.Call.Op) {
				l.Add(e.Call.Body) // It may tell of a limit that it chose for a search.
			}
		case e.Model != nil:
			for _, text := range e.Model.Shown {
				if !l.seen[text] {
					l.seen[text] = true
					l.Add(text)
				}
			}
			l.addTools(e.Model.Offered)
		}
	}
}
