package relay_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/relay"
	"example.com/baton/harness/relay/internal/storetest"
)

const pair = "workflows: {w: {start: a, roles: {a: {next: b}, b: {}}}}"

func TestAHopDeliversOnlyWhatTheRoleMayRead(t *testing.T) {
	storetest.Each(t, func(t *testing.T, store string) {
		const text = "workflows: {w: {start: a, roles: {a: {next: b}, b: {reads: [entities.order_id, artifacts]}}}}"
		b := open(t, store, text, agents{
			"a": replies(`{"summary": "Ship it.", "reasoning": "long", "artifacts": {"label": "big"},
				"entities": {"order_id": 12345678901234567890, "note": "x"}}`),
			"b": replies(ok),
		})
		b.start(relay.Fields{"goal": "Ship."})
		b.Expect(b.run().Status).To(Equal(relay.Done))
		b.Expect(asJSON(b.history()[1].Packet)).To(Equal(`{"artifact_refs":["label@1"],` +
			`"entities":{"order_id":12345678901234567890},"from_agent":"a","handoff_id":"t1.2","schema_version":1,` +
			`"summary":"Ship it.","task_id":"t1","to_agent":"b"}`))
		b.Expect(b.Artifact(b.ctx, "t1", "label@1")).To(Equal("big"))

		b.start(nil)
		b.Expect(b.run().Hops).To(Equal(2), "starting and running again has no second effect")
	})
}

func TestABadHopIsRecordedAndNotMerged(t *testing.T) {
	const text = `
contracts: {c: {from: a, to: b, preset: task, ids: [entities.order_id]}}
workflows: {w: {start: a, max_hops: 4, roles: {a: {next: [{to: b, contract: c}, a]}, b: {}}}}`
	const sound = `{"summary": "Go.", "to_agent": "b", "entities": {"order_id": "o_1"}}`
	crashes := func(context.Context, []byte, func(string) string) (any, error) { return nil, errors.New("down") }
	count := 0
	neverEnds := repliesWith(func(object) string {
		count++
		return fmt.Sprintf(`{"to_agent": "a", "summary": "Try %d."}`, count)
	})
	for _, row := range []struct {
		rule string
		hops int
		a, b relay.Func
	}{
		{"missing-id", 2, replies(`{"summary": "Go.", "to_agent": "b"}`), nil},
		{"schema", 2, replies(sound), replies(`{"status": "fine", "entities": {"bad": 1}}`)},
		{"schema", 1, replies(`{"to_agent": "b", "entities": ["bad"]}`), nil},
		{"crashed", 2, replies(sound), crashes},
		{"no-handoff", 1, replies(``), nil},
		{"bad-route", 1, replies(`{"to_agent": "end", "entities": {"bad": 1}}`), nil},
		{"bad-route", 1, replies(`{"entities": {"bad": 1}}`), nil},
		{"outside-role", 2, replies(sound), replies(`{"status": "ok", "approvals": {"bad": true}}`)},
		{"circular-delegation", 3, replies(`{"to_agent": "a"}`), nil},
		{"too-many-hops", 5, neverEnds, nil},
	} {
		t.Run(row.rule, func(t *testing.T) {
			if row.b == nil {
				row.b = repliesWith(func(object) string {
					t.Error("b was run")
					return ok
				})
			}
			b := open(t, storetest.SQLite(t), text, agents{"a": row.a, "b": row.b})
			b.start(nil)
			task := b.run()
			b.Expect(task.Status).To(Equal(relay.Failed))
			b.Expect(task.Reason).To(HavePrefix("hop %d: %s: ", row.hops, row.rule))
			b.Expect(b.history()[row.hops-1].Status).To(Equal("failed"))
			b.Expect(asJSON(task.Fields)).NotTo(ContainSubstring("bad"))
		})
	}
}

func TestAContractMayBudgetTheHops(t *testing.T) {
	for hops, status := range map[int]relay.Status{1: relay.Failed, 2: relay.Done} {
		text := fmt.Sprintf("contracts: {c: {from: a, to: b, budgets: {hops: %d}}}\n", hops) +
			"workflows: {w: {start: a, roles: {a: {next: {to: b, contract: c}}, b: {}}}}"
		b := open(t, storetest.SQLite(t), text, agents{"a": replies(ok), "b": replies(ok)})
		b.start(nil)
		b.Expect(b.run().Status).To(Equal(status))
	}
}

func TestAFailedHopIsTriedAgainUnderItsID(t *testing.T) {
	const shut = `{"status": "failed", "summary": "The bank is shut.", "entities": {"x": 1}}`
	b := open(t, storetest.SQLite(t), pair, agents{"a": replies(ok), "b": repliesInTurn(shut, ok)})
	b.start(nil)
	failed := b.run()
	b.Expect(failed.Reason).To(ContainSubstring("The bank is shut."))
	b.Expect(failed.Fields).To(BeEmpty())
	b.must(b.Resume(b.ctx, "t1", ""))
	b.Expect(b.run().Status).To(Equal(relay.Done))
	b.Expect(b.history()[1:]).To(HaveExactElements(HaveField("HandoffID", "t1.2"), HaveField("HandoffID", "t1.2")))
}

func TestSecretsStayOutOfTheTask(t *testing.T) {
	t.Setenv("CRM_TOKEN", "hunter2hunter2")
	b := open(t, storetest.SQLite(t), "apis: {crm: {spec: none.yaml, private: [phone]}}\n"+pair, agents{
		"a": replies(`{
			"summary": "Call 555-0143 with hunter2hunter2 about order 4111111111111111, card 4242424242424242.",
			"entities": {"phone": "555-0143", "order_id": "4111111111111111"}}`),
		"b": replies(ok),
	})
	b.start(nil)
	b.Expect(b.run().Status).To(Equal(relay.Done))
	b.Expect(b.history()[1].Packet["summary"]).To(
		Equal("Call [redacted] with [redacted] about order 4111111111111111, card [redacted]."))
	b.Expect(asJSON([]any{b.task(), b.history()})).NotTo(MatchRegexp("555-0143|hunter2|42424242"))
}

func TestBranchesRunSideBySideAndJoin(t *testing.T) {
	storetest.Each(t, func(t *testing.T, store string) {
		var both sync.WaitGroup
		both.Add(2)
		meet := func(reply string) relay.Func {
			return repliesWith(func(object) string {
				both.Done()
				both.Wait()
				return reply
			})
		}
		b := open(t, store, `workflows: {w: {start: a, roles: {
			a: {next: [b, c], fan_out: true}, b: {next: e}, c: {next: d}, d: {next: e}, e: {join: true}}}}`, agents{
			"a": replies(ok), "d": replies(ok), "e": replies(ok),
			"b": meet(`{"entities": {"b": 1, "same": 1}, "decisions": ["b"]}`),
			"c": meet(`{"entities": {"c": 1, "same": 1}, "decisions": ["c"]}`),
		})
		b.start(nil)
		b.Expect(asJSON(b.run().Fields)).To(Equal(`{"decisions":["b","c"],"entities":{"b":1,"c":1,"same":1}}`))
		b.Expect(b.route()).To(Equal([]string{"a", "b", "c", "d", "e"}))
	})
}

func TestAChangedConstraintRerunsOnlyItsReadersAndWhatFollows(t *testing.T) {
	storetest.Each(t, func(t *testing.T, store string) {
		b := open(t, store, `workflows: {w: {start: a, roles: {
			a: {next: [b, c], fan_out: true, reads: [goal]},
			b: {next: d, reads: [constraints.budget]}, c: {next: d, reads: [constraints.date]},
			d: {join: true, reads: [entities], approval: pay}}}}`, agents{
			"a": replies(ok), "c": replies(ok), "d": replies(ok),
			"b": repliesWith(func(p object) string { return asJSON(object{"entities": p["constraints"]}) }),
		})
		b.start(relay.Fields{"constraints": object{"budget": 100, "date": "May"}, "approvals": object{"pay": true}})
		b.run()
		b.set(relay.Fields{"constraints": object{"unread": 1, "date": "May"}})
		b.Expect(b.run()).To(And(HaveField("Hops", 4), HaveField("Status", relay.Done)))

		b.set(relay.Fields{"constraints": object{"budget": 50}})
		b.Expect(b.run().Reason).To(Equal("d needs approvals.pay to be true"), "the approval was for the earlier plan")
		b.set(relay.Fields{"approvals": object{"pay": true}})
		b.Expect(b.run().Status).To(Equal(relay.Done))
		b.Expect(b.route()).To(Equal([]string{"a", "b", "c", "d", "b", "d"}))
		rerun := b.history()[4].Packet
		b.Expect(asJSON(rerun["previous"])).To(Equal(`{"entities":{"budget":100}}`))
		b.Expect(asJSON(rerun["changed"])).To(Equal(`{"constraints.budget":{"from":100,"to":50}}`))
		b.Expect(b.history()[5].Packet["branches"]).To(And(HaveKey("b"), HaveKey("c")), "c's work stands")
	})
}

func TestAChangedConstraintReachesAnInnerWorkflow(t *testing.T) {
	b := open(t, storetest.SQLite(t), `workflows:
  w: {start: inner, roles: {inner: {}}}
  inner: {start: a, roles: {a: {next: b, reads: [goal]}, b: {}}}`, agents{
		"a": replies(`{"entities": {"a": 1}}`),
		"b": repliesWith(func(p object) string {
			return asJSON(object{"entities": object{"spent": p["constraints"].(object)["budget"]}})
		}),
	})
	b.start(relay.Fields{"constraints": object{"budget": 100}})
	b.run()
	b.set(relay.Fields{"constraints": object{"budget": 50}})
	b.Expect(asJSON(b.run().Fields["entities"])).To(Equal(`{"a":1,"spent":50}`))
}

func TestPauseResumeAndCancel(t *testing.T) {
	storetest.Each(t, func(t *testing.T, store string) {
		var b fixture
		b = open(t, store, pair, agents{
			"a": repliesWith(func(object) string {
				b.must(b.Pause(b.ctx, "t1"))
				return `{"working": null, "entities": {"a": 1}}`
			}),
			"b": repliesWith(func(object) string {
				b.must(b.Cancel(b.ctx, "t1"))
				return `{"entities": {"b": 1}}`
			}),
		})
		b.start(relay.Fields{"working": object{"note": 1}})
		b.Expect(b.run()).To(And(HaveField("Status", relay.Paused), HaveField("Hops", 1)))
		b.must(b.Resume(b.ctx, "t1", ""))
		b.Expect(b.run().Status).To(Equal(relay.Cancelled))
		b.Expect(asJSON(b.task().Fields)).To(Equal(`{"entities":{"a":1}}`))
		b.Expect(b.history()[1].Status).To(Equal("cancelled"))
		b.Expect(b.Resume(b.ctx, "t1", "")).Error().To(MatchError(relay.ErrConflict))
	})
}

func TestAnInterruptedHop(t *testing.T) {
	for once, status := range map[bool]relay.Status{false: relay.Done, true: relay.Failed} {
		ctx, interrupt := context.WithCancel(t.Context())
		var runs atomic.Int32
		text := fmt.Sprintf("workflows: {w: {start: a, roles: {a: {once: %t}}}}", once)
		b := open(t, storetest.SQLite(t), text, agents{
			"a": repliesWith(func(object) string {
				runs.Add(1)
				interrupt()
				return ok
			}),
		})
		b.start(nil)
		b.Expect(b.Run(ctx, "t1")).Error().To(MatchError(context.Canceled))
		b.Expect(b.run().Status).To(Equal(status))
		if once {
			b.Expect(runs.Load()).To(BeEquivalentTo(1))
			b.must(b.Resume(b.ctx, "t1", ""))
			b.run()
		}
		b.Expect(b.history()).To(HaveExactElements(And(HaveField("HandoffID", "t1.1"), HaveField("Deliveries", 2))))
	}
}

func TestConcurrentWritesToOneFieldConflict(t *testing.T) {
	storetest.Each(t, func(t *testing.T, store string) {
		b := open(t, store, pair, agents{"a": replies(ok), "b": replies(ok)})
		version := b.start(nil).Version
		var writers sync.WaitGroup
		var won atomic.Int32
		for i := range 8 {
			writers.Go(func() {
				b.must(b.Update(b.ctx, "t1", version, relay.Fields{"entities": object{fmt.Sprint("own", i): i}}))
				_, err := b.Update(b.ctx, "t1", version, relay.Fields{"goal": fmt.Sprint(i)})
				if !errors.Is(err, relay.ErrConflict) {
					won.Add(1)
				}
			})
		}
		writers.Wait()
		b.Expect(won.Load()).To(BeEquivalentTo(1))
		b.Expect(b.task().Fields["entities"]).To(HaveLen(8))
	})
}

func TestAResultIsNotLostByALaterReply(t *testing.T) {
	const text = "workflows: {w: {start: a, roles: {a: {next: [b, end]}, b: {next: %s, reports: [refund_id, total]}}}}"
	const first = `{"summary": "One.", "refund_id": "re_1", "total": 77}`
	for _, row := range []struct{ name, next, second, final, lost string }{
		{"nothing", "caller", `{"summary": "Hello."}`, "Hello.", "77"},
		{"null", "caller", `{"refund_id": null, "total": null}`, "77", "re_1"},
		{"one of two fields", "caller", `{"total": 77}`, "77", "re_1"},
		{"a second result", "caller", `{"refund_id": "re_2", "total": 88}`, "re_1 re_2 88", "77"},
		{"kept by the caller", "caller", `{"summary": "Hello."}`, "re_1 77", ""},
		{"a revised value", "a", `{"total": 88}`, "re_1 88", ""},
		{"a second id", "a", `{"refund_id": "re_2"}`, "re_2 77", "re_1"},
		{"its own last reply", "[a, end]", `{"summary": "77", "to_agent": "end"}`, "", "re_1"},
	} {
		t.Run(row.name, func(t *testing.T) {
			toCaller := strings.Replace(first, "{", `{"to_agent": "a", `, 1)
			b := open(t, storetest.SQLite(t), fmt.Sprintf(text, row.next), agents{
				"a": repliesInTurn(`{"to_agent": "b"}`, `{"to_agent": "b", "summary": "Again."}`,
					asJSON(object{"to_agent": "end", "summary": row.final})),
				"b": repliesInTurn(toCaller, row.second),
			})
			b.start(nil)
			if row.lost == "" {
				b.Expect(b.run().Status).To(Equal(relay.Done))
			} else {
				b.Expect(b.run().Reason).To(ContainSubstring("lost-result: b returned " + row.lost))
			}
		})
	}
}

func TestARetryPolicy(t *testing.T) {
	const fails = `{"status": "failed", "summary": "Busy."}`
	const retried = "a: {retry: {attempts: 3, backoff: 1ms}}"
	for _, row := range []struct {
		name, workflows string
		a               relay.Func
		status          relay.Status
		hops            int
	}{
		{"succeeds in time", "w: {start: a, max_hops: 1, roles: {" + retried + "}}",
			repliesInTurn(fails, fails, ok), relay.Done, 3},
		{"gives up", "w: {start: a, roles: {" + retried + "}}", replies(fails), relay.Failed, 3},
		{"leaves a broken rule alone", "w: {start: a, roles: {" + retried + "}}",
			replies(`{"to_agent": "nobody"}`), relay.Failed, 1},
		{"holds in an inner task", "w: {start: in, roles: {in: {}}}, in: {start: a, roles: {" + retried + "}}",
			repliesInTurn(fails, fails, ok), relay.Done, 1},
	} {
		t.Run(row.name, func(t *testing.T) {
			b := open(t, storetest.SQLite(t), "workflows: {"+row.workflows+"}", agents{"a": row.a})
			b.start(nil)
			b.Expect(b.run().Status).To(Equal(row.status))
			b.Expect(b.history()).To(And(HaveLen(row.hops), HaveEach(HaveField("HandoffID", "t1.1"))))
		})
	}
}

func TestARoleThatActsOnceHasNoRetry(t *testing.T) {
	file := writeProject(t, agents{"a": nil}, "workflows: {w: {start: a, roles: {a: {once: true, retry: 3}}}}")
	_, err := relay.Open(t.Context(), relay.Config{File: file})
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("must act only once")))
}
