package relay_test

import (
	"context"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/relay"
	"example.com/baton/harness/relay/internal/storetest"
)

const paid = `{"summary": "Paid.", "actions_taken": ["paid"]}`

func constraint(name string, v any) relay.Fields { return relay.Fields{"constraints": object{name: v}} }

func TestAOnceRoleRunsAgainOnlyIfAPersonAsks(t *testing.T) {
	const inner = "{start: a, roles: {a: {next: b}, b: {once: true}}}"
	for name, workflows := range map[string]string{
		"in the task":      "{w: " + inner + "}",
		"in an inner task": "{w: {start: in, roles: {in: {}}}, in: " + inner + "}",
	} {
		t.Run(name, func(t *testing.T) {
			var payments atomic.Int32
			b := open(t, storetest.SQLite(t), "workflows: "+workflows, agents{
				"a": replies(ok),
				"b": repliesWith(func(object) string {
					payments.Add(1)
					return paid
				}),
			})
			b.start(nil)
			b.run()
			b.set(constraint("channel", "ops"))
			b.Expect(b.run().Reason).To(ContainSubstring("has acted already"))
			b.set(relay.Fields{"entities": object{"note": 1}})
			b.Expect(b.run().Status).To(Equal(relay.Waiting), "another write is no decision")

			b.must(b.Skip(b.ctx, "t1"))
			b.Expect(b.run().Status).To(Equal(relay.Done))
			b.Expect(payments.Load()).To(BeEquivalentTo(1))

			b.set(constraint("channel", "finance"))
			b.Expect(b.run().Status).To(Equal(relay.Waiting))
			b.resume()
			b.Expect(b.run().Status).To(Equal(relay.Done))
			b.Expect(payments.Load()).To(BeEquivalentTo(2))
		})
	}
}

func TestAStageIsToldWhatItAlreadyDid(t *testing.T) {
	b := open(t, storetest.SQLite(t), "workflows: {w: {start: a, roles: {a: {reads: [constraints]}}}}", agents{
		"a": repliesInTurn(paid, `{"summary": "Nothing to do."}`),
	})
	b.start(nil)
	for n := range 3 {
		b.set(constraint("n", n))
		b.run()
	}
	b.Expect(asJSON(b.history()[2].Packet["already_done"])).To(
		Equal(`[{"actions_taken":["paid"],"handoff_id":"t1.1","summary":"Paid."}]`))
}

func TestAStageRunsAgainOnlyIfWhatItReadHasChanged(t *testing.T) {
	const text = `workflows: {w: {start: a, roles: {
		a: {next: b}, b: {next: c, reads: [entities.plan, decisions]}, c: {reads: [constraints.channel]}}}}`
	const first = `{"summary": "Go.", "entities": {"plan": 1}}`
	for _, row := range []struct {
		name, second string
		runsAgain    bool
	}{
		{"the same reply", first, false},
		{"a field that it does not read", `{"summary": "Go.", "entities": {"other": 2}}`, false},
		{"a field that it reads", `{"summary": "Go.", "entities": {"plan": 2}}`, true},
		{"a field that it wrote", `{"summary": "Go.", "entities": {"owner": "a"}}`, true},
		{"a new decision", `{"summary": "Go.", "decisions": ["hurry"]}`, true},
		{"another summary", `{"summary": "Stop."}`, true},
	} {
		t.Run(row.name, func(t *testing.T) {
			b := open(t, storetest.SQLite(t), text, agents{
				"a": repliesInTurn(first, row.second),
				"b": replies(`{"entities": {"owner": "b"}}`),
				"c": replies(`{"decisions": ["told"]}`),
			})
			b.start(nil)
			b.run()
			b.set(constraint("channel", "ops"))
			b.Expect(b.run().Status).To(Equal(relay.Done))
			want := []string{"a", "c"}
			if row.runsAgain {
				want = []string{"a", "b", "c"}
			}
			b.Expect(b.route()[3:]).To(Equal(want))
		})
	}
}

func TestAnInterruptedHopKeepsItsIDThroughANewPlan(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	b := open(t, storetest.SQLite(t), pair, agents{"a": replies(ok), "b": repliesWith(func(object) string {
		interrupt()
		return paid
	})})
	b.start(nil)
	b.Expect(b.Run(ctx, "t1")).Error().To(MatchError(context.Canceled))
	b.set(constraint("channel", "ops"))
	b.Expect(b.run().Status).To(Equal(relay.Done))
	b.Expect(b.route()).To(Equal([]string{"a", "b", "a"}))
	b.Expect(b.history()[1]).To(And(HaveField("HandoffID", "t1.2"), HaveField("Deliveries", 2)))
}
