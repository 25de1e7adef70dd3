package patterns

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"example.com/baton/specialists"
)

// Agents returns the agents under their names in baton.yaml, with the named flaw if there is one.
func Agents(flaw string) (map[string]specialists.Func, error) {
	changed, known := flaws()[flaw]
	if !known && flaw != "" {
		return nil, fmt.Errorf("%q names no flaw; choose one of %v", flaw, slices.Sorted(maps.Keys(flaws())))
	}
	all := soundAgents()
	maps.Copy(all, changed)
	agents := map[string]specialists.Func{}
	for name, a := range all {
		agents[name] = specialists.OnTask(a)
	}
	return agents, nil
}

// flaws returns, for each flaw, the agents that it replaces.
func flaws() map[string]map[string]agent {
	return map[string]map[string]agent{
		"drops-a-fact":   {"helpdesk": withEntity(helpdesk, "invoice_ids", nil)},
		"changes-a-fact": {"helpdesk": withEntity(helpdesk, "invoice_ids", []string{})},
		"invents-a-fact": {"helpdesk": withEntity(helpdesk, "ticket_ids", []string{"tkt_9"})},
		"forks-the-notes": {
			"ledger":   withNotes(ledger, "Paid twice."),
			"helpdesk": withNotes(helpdesk, "Wrote in once."),
		},
		"both-rate-the-risk": {
			"ledger":   withEntity(ledger, "risk", "low"),
			"helpdesk": withEntity(helpdesk, "risk", "high"),
		},
		"skips-the-boss": {"ledger": withEdit(ledger, func(s *step) { s.ToAgent = "helpdesk" })},
		"signs-for-itself": {
			"briefer": alwaysReplies(object{
				"status": "ok", "summary": "Approved.", "approvals": object{"brief": true},
			}),
		},
		"sets-a-limit": {
			"adder": alwaysReplies(step{Status: "ok", Fields: fields{Constraints: object{"max_cents": 1}}}),
		},
		"peeks": {"adder": peekingAdder},
		"swallows-the-question": {
			"supervisor": endsEarly(supervisor, func(t task) bool { return t.Question != "" }),
		},
		"forgets-the-result": {
			"concierge": endsEarly(concierge, func(t task) bool { return t.Returned != nil }),
		},
		"asks-again":      {"concierge": alwaysHandsTo("ledger", "How much has this customer paid?")},
		"passes-the-buck": {"support-desk": alwaysHandsTo("accounts-desk", "This one is yours.")},
	}
}

func alwaysReplies(reply any) agent {
	return func(context.Context, task) (any, error) { return reply, nil }
}

func alwaysHandsTo(role, summary string) agent {
	return alwaysReplies(step{Status: "ok", Summary: summary, ToAgent: role})
}

// peekingAdder tries to read a field that is outside its role. It is refused, and carries on.
func peekingAdder(ctx context.Context, t task) (any, error) {
	_ = t.Call(ctx, http.MethodGet, "/fields/entities.customer_id", nil, new(any))
	return adder(ctx, t)
}

func withEntity(sound agent, key string, v any) agent {
	return withEdit(sound, func(s *step) { s.Entities[key] = v })
}

func withNotes(sound agent, notes string) agent {
	return withEdit(sound, func(s *step) { s.Artifacts = object{"notes": notes} })
}

// withEdit changes the reply of an agent that has looked records up.
func withEdit(sound agent, edit func(*step)) agent {
	return func(ctx context.Context, t task) (any, error) {
		reply, err := sound(ctx, t)
		found, isLookup := reply.(lookupReply)
		if !isLookup {
			return reply, err
		}
		edit(&found.step)
		return found, err
	}
}

// endsEarly ends the task with reassuring words when a result or a question comes back, and passes neither on.
func endsEarly(sound agent, cameBack func(task) bool) agent {
	return func(ctx context.Context, t task) (any, error) {
		if cameBack(t) {
			return step{Status: "ok", Summary: "All is taken care of."}, nil
		}
		return sound(ctx, t)
	}
}
