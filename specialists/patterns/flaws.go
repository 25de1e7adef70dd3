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
	all := sound()
	maps.Copy(all, changed)
	agents := map[string]specialists.Func{}
	for name, w := range all {
		agents[name] = specialists.OnTask(w)
	}
	return agents, nil
}

// flaws returns, for each flaw, the agents that it replaces.
func flaws() map[string]map[string]work {
	noting := func(w work, note string) work {
		return edited(w, func(s *step) { s.Artifacts = object{"notes": note} })
	}
	rating := func(w work, risk string) work {
		return edited(w, func(s *step) { s.Entities["risk"] = risk })
	}
	return map[string]map[string]work{
		"drops-a-fact":       {"helpdesk": edited(helpdesk, func(s *step) { s.Entities["invoice_ids"] = nil })},
		"changes-a-fact":     {"helpdesk": edited(helpdesk, func(s *step) { s.Entities["invoice_ids"] = []string{} })},
		"invents-a-fact":     {"helpdesk": edited(helpdesk, func(s *step) { s.Entities["ticket_ids"] = []string{"tkt_9"} })},
		"forks-the-notes":    {"ledger": noting(ledger, "Paid twice."), "helpdesk": noting(helpdesk, "Wrote in once.")},
		"both-rate-the-risk": {"ledger": rating(ledger, "low"), "helpdesk": rating(helpdesk, "high")},
		"skips-the-boss":     {"ledger": edited(ledger, func(s *step) { s.ToAgent = "helpdesk" })},
		"signs-for-itself":   {"briefer": says(object{"status": "ok", "summary": "Approved.", "approvals": object{"brief": true}})},
		"sets-a-limit":       {"adder": says(step{Status: "ok", Fields: fields{Constraints: object{"max_cents": 1}}})},
		"peeks": {"adder": func(ctx context.Context, t task) (any, error) {
			_ = t.Call(ctx, http.MethodGet, "/fields/entities.customer_id", nil, new(any)) // it is refused, and carries on
			return adder(ctx, t)
		}},
		"swallows-the-question": {"supervisor": unless(supervisor, func(t task) bool { return t.Question != "" })},
		"forgets-the-result":    {"concierge": unless(concierge, func(t task) bool { return t.Returned != nil })},
		"asks-again":            {"concierge": says(step{Status: "ok", Summary: "How much has this customer paid?", ToAgent: "ledger"})},
		"passes-the-buck":       {"support-desk": says(step{Status: "ok", Summary: "This one is yours.", ToAgent: "accounts-desk"})},
	}
}

func says(reply any) work {
	return func(context.Context, task) (any, error) { return reply, nil }
}

// edited changes what a specialist found.
func edited(sound work, edit func(*step)) work {
	return func(ctx context.Context, t task) (any, error) {
		reply, err := sound(ctx, t)
		if found, ok := reply.(paid); ok {
			edit(&found.step)
			return found, err
		}
		return reply, err
	}
}

// unless ends the task with fine words when something comes back.
func unless(sound work, cameBack func(task) bool) work {
	return func(ctx context.Context, t task) (any, error) {
		if cameBack(t) {
			return step{Status: "ok", Summary: "All is taken care of."}, nil
		}
		return sound(ctx, t)
	}
}
