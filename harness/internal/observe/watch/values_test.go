package watch_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/observe/chat"
)

func TestEachValueIsFollowedOutAndBack(t *testing.T) {
	const (
		refund   = "{tool: issue_refund, args: {customer_id: cus_8812, invoice_id: inv_41}}"
		delegate = "{tool: specialist, args: {customer_id: cus_8812, invoice_id: inv_41}}"
		second   = "{tool: specialist, args: {customer_id: cus_8812, invoice_id: inv_52}}"
		answer   = "I have refunded the invoice."
		away     = "{tool: transfer_to_billing}, "
		back     = "{tool: transfer_to_research}, "
	)
	type script struct{ research, billing string }
	transferred := script{away, refund + ", " + answer}
	delegated := script{delegate + ", Goodbye.", refund + ", " + answer}
	twice := script{delegate + ", " + second + ", Goodbye.", refund + ", " + answer + ", That one is fine."}

	asTool := func(returns func(history []chat.Message) string) func(*app) {
		return func(a *app) {
			a.tools["specialist"] = func(args object) string {
				return returns(a.run(billing(), user(fmt.Sprint("Your task: ", args))))
			}
			a.shows = last(a.run(research("specialist"), complaint))
		}
	}
	withHistory := func(edit func([]chat.Message) []chat.Message, shows func([]chat.Message) string) func(*app) {
		return func(a *app) {
			a.shows = shows(a.run(billing(), edit(a.run(research("transfer_to_billing"), complaint))...))
		}
	}
	toAndFro := func(a *app) {
		history := []chat.Message{complaint}
		for last(history) != answer {
			history = a.run(billing("transfer_to_research"), a.run(research("transfer_to_billing"), history...)...)
		}
		a.shows = answer
	}
	for name, c := range map[string]struct {
		script
		app    func(*app)
		broken []string
	}{
		"the caller gets the answer": {delegated, asTool(last), nil},
		"the caller gets it wrapped": {
			delegated, asTool(func(h []chat.Message) string { return "Re: " + last(h) }), nil,
		},
		"the caller gets a result": {delegated, asTool(func(h []chat.Message) string { return h[2].Text }), nil},
		"the caller gets nothing": {
			delegated, asTool(func([]chat.Message) string { return "None" }), []string{"lost-result"},
		},
		"the caller gets its brief": {
			delegated, asTool(func(h []chat.Message) string { return h[0].Text }), []string{"lost-result"},
		},
		"a second delegation": {twice, asTool(last), nil},
		"the caller gets the first answer again": {
			twice, asTool(func([]chat.Message) string { return answer }), []string{"lost-result"},
		},
		"the receiver gets the first brief again": {twice, func(a *app) {
			a.tools["specialist"] = func(object) string { return last(a.run(billing(), user("cus_8812, inv_41"))) }
			a.shows = last(a.run(research("specialist"), complaint))
		}, []string{"not-delivered"}},
		"the user gets the acknowledgement": {
			transferred, withHistory(slices.Clone, func(h []chat.Message) string { return h[4].Text }),
			[]string{"lost-result"},
		},
		"the user gets a tool's result": {
			transferred, withHistory(slices.Clone, func(h []chat.Message) string { return h[2].Text }),
			[]string{"lost-result"},
		},
		"a turn stands twice": {
			transferred, withHistory(func(h []chat.Message) []chat.Message { return append(h, h[0]) }, last),
			[]string{"context-bleed"},
		},
		"a result stands twice": {
			transferred, withHistory(func(h []chat.Message) []chat.Message { return append(h, h[1:3]...) }, last),
			[]string{"context-bleed"},
		},
		"a turn is quoted": {transferred, withHistory(func(h []chat.Message) []chat.Message {
			return append(h, user("They said: "+complaint.Text))
		}, last), nil},
		"two round trips": {
			script{strings.Repeat(away, 3), strings.Repeat(back, 2) + transferred.billing}, toAndFro, nil,
		},
		"three round trips": {
			script{strings.Repeat(away, 4), strings.Repeat(back, 3) + transferred.billing}, toAndFro,
			[]string{"circular-delegation"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			turns := fmt.Sprintf("model: [{agent: research, turns: [%s%s]}, {agent: billing, turns: [%s]}]\nexpect:",
				lookUp, c.research, c.billing)
			r := newRig(t, "apis:", "#", "data:", "#", "expect:", turns)
			tested := r.run(model{}, func(a *app) {
				a.local = true
				a.tools["find_invoice"] = func(object) string {
					return `{"id": "inv_41", "customer_id": "cus_8812", "next": "inv_52"}`
				}
				a.tools["issue_refund"] = func(object) string { return `{"status": "refunded"}` }
				c.app(a)
			}, "--focus", "chain")[0]
			r.Expect(tested.Error).To(BeEmpty())
			r.Expect(brokenRules(tested)).To(ConsistOf(c.broken))
		})
	}
}
