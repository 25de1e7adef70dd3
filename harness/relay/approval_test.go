package relay_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/relay"
	"example.com/baton/harness/relay/internal/storetest"
)

const approvedLoop = "{start: a, roles: {a: {next: b}, b: {next: [a, end], approval: go}}}"

func twoPlans() agents {
	return agents{
		"a": repliesInTurn(`{"summary": "Scale to 8."}`, `{"summary": "Scale to 0."}`),
		"b": repliesInTurn(`{"to_agent": "a"}`, `{"to_agent": "end"}`),
	}
}

func TestAnApprovalCoversOnePlan(t *testing.T) {
	for name, workflows := range map[string]string{
		"in the task":      "{w: " + approvedLoop + "}",
		"in an inner task": "{w: {start: in, roles: {in: {}}}, in: " + approvedLoop + "}",
		"in a second inner task": `{w: {start: in, roles: {in: {next: again}, again: {next: [in, end]}}},
			in: {start: a, roles: {a: {next: b}, b: {approval: go}}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			funcs := twoPlans()
			if name == "in a second inner task" {
				funcs["again"] = repliesInTurn(`{"to_agent": "in"}`, `{"to_agent": "end"}`)
				funcs["b"] = replies(ok)
			}
			b := open(t, storetest.SQLite(t), "workflows: "+workflows, funcs)
			b.start(nil)
			for range 2 {
				b.Expect(b.run().Reason).To(HaveSuffix("b needs approvals.go to be true"))
				b.resume()
				b.Expect(b.run().Status).To(Equal(relay.Waiting), "resuming grants nothing")
				b.approve("go")
			}
			b.Expect(b.run().Status).To(Equal(relay.Done))
		})
	}
}

func TestTheHistorySaysWhoApprovedAndWhen(t *testing.T) {
	b := open(t, storetest.SQLite(t), "workflows: {w: "+approvedLoop+"}", twoPlans())
	b.start(nil)
	b.Expect(b.run().Next).To(HaveExactElements(HaveField("Summary", "Scale to 8.")))
	b.must(b.Approve(b.ctx, "t1", relay.Decision{Approval: "go", Deny: true, By: "lee"}))
	b.Expect(b.run().Hops).To(Equal(1))
	b.approve("go")
	b.Expect(b.run().Approvals).To(HaveExactElements(
		And(HaveField("By", "lee"), HaveField("Granted", false)),
		And(HaveField("By", "dana"), HaveField("Granted", true)),
	))
	approval := b.history()[1].Approval
	b.Expect(approval.By).To(Equal("dana"))
	b.Expect(approval.At).To(BeTemporally("~", time.Now(), time.Hour))
}

func TestAnApprovalInAdvanceCoversOnlyTheFirstPlan(t *testing.T) {
	b := open(t, storetest.SQLite(t), "workflows: {w: "+approvedLoop+"}", twoPlans())
	b.start(relay.Fields{"approvals": object{"go": true}})
	b.Expect(b.run().Status).To(Equal(relay.Waiting))
	b.Expect(b.route()).To(Equal([]string{"a", "b", "a"}))
}

func TestAnApprovalOfAPlanThatHasGoneIsRefused(t *testing.T) {
	b := open(t, storetest.SQLite(t), "workflows: {w: "+approvedLoop+"}", twoPlans())
	b.start(nil)
	seen := b.run().Version
	b.approve("go")
	b.run()
	_, err := b.Approve(b.ctx, "t1", relay.Decision{Approval: "go", Version: seen})
	b.Expect(err).To(MatchError(relay.ErrConflict))
}

func TestAnApprovalExpiresWhenWhatItCoversChanges(t *testing.T) {
	const text = "workflows: {w: {start: a, roles: {a: {next: b}, b: {approval: go, reads: [entities.amount]}}}}"
	for entity, status := range map[string]relay.Status{"amount": relay.Waiting, "unread": relay.Done} {
		t.Run(entity, func(t *testing.T) {
			b := open(t, storetest.SQLite(t), text, agents{"a": replies(ok), "b": replies(ok)})
			b.start(nil)
			b.run()
			b.approve("go")
			b.set(relay.Fields{"entities": object{entity: 9000}})
			b.Expect(b.run().Status).To(Equal(status))
		})
	}
}

func TestRolesThatShareAnApproval(t *testing.T) {
	for _, row := range []struct {
		name, roles string
		status      relay.Status
	}{
		{"one after the other", "a: {next: b}, b: {next: c, approval: go}, c: {approval: go}", relay.Done},
		{"side by side", "a: {next: [b, c], fan_out: true}, b: {approval: go}, c: {approval: go}", relay.Done},
		{"with a planner between", "a: {next: b, approval: go}, b: {next: c}, c: {approval: go}", relay.Waiting},
	} {
		t.Run(row.name, func(t *testing.T) {
			b := open(t, storetest.SQLite(t), "workflows: {w: {start: a, roles: {"+row.roles+"}}}",
				agents{"a": replies(ok), "b": replies(ok), "c": replies(ok)})
			b.start(nil)
			b.run()
			b.approve("go")
			b.Expect(b.run().Status).To(Equal(row.status))
		})
	}
}

func TestAnApprovalOutlastsAFailureAndAQuestion(t *testing.T) {
	b := open(t, storetest.SQLite(t), "workflows: {w: {start: a, roles: {a: {approval: go}}}}", agents{
		"a": repliesInTurn(`{"status": "failed"}`, `{"status": "needs_input", "summary": "Which day?"}`, ok),
	})
	b.start(relay.Fields{"approvals": object{"go": true}})
	b.Expect(b.run().Status).To(Equal(relay.Failed))
	b.resume()
	b.Expect(b.run().Reason).To(Equal("a asks: Which day?"))
	b.must(b.Resume(b.ctx, "t1", "Monday."))
	b.Expect(b.run().Status).To(Equal(relay.Done))
}

func TestAnApprovalDoesNotCoverAChangeDuringItsHop(t *testing.T) {
	const workflow = "{start: a, roles: {a: {next: b}, b: {next: c, approval: go}, c: {next: end, approval: go}}}"
	var b fixture
	var statuses []int
	b = open(t, storetest.SQLite(t), "workflows: {w: "+workflow+"}", agents{
		"a": replies(`{"summary": "Planned.", "entities": {"amount": 4900, "payee": "Ann"}}`),
		"b": func(ctx context.Context, packet []byte, getenv func(string) string) (any, error) {
			ask := func(role, method, path, body string) {
				request := httptest.NewRequestWithContext(ctx, method, "/tasks/t1"+path, strings.NewReader(body))
				token, _ := b.Token(role)
				request.Header.Set("Authorization", "Bearer "+token)
				request.Header.Set("Content-Type", "application/json")
				answer := httptest.NewRecorder()
				b.ServeHTTP(answer, request)
				statuses = append(statuses, answer.Code)
			}
			now, _ := b.Task(ctx, "t1")
			ask("b", "GET", "", "")
			raise := fmt.Sprintf(`{"version": %d, "fields": {"entities": {"amount": 490000}}}`, now.Version)
			ask("a", "PATCH", "", raise)
			for _, path := range []string{"", "/fields/entities", "/fields/entities.amount", "/fields/entities.payee"} {
				ask("b", "GET", path, "")
			}
			return replies(ok)(ctx, packet, getenv)
		},
		"c": replies(ok),
	})
	b.start(nil)
	b.run()
	b.approve("go")
	b.Expect(b.run().Reason).To(Equal("c needs approvals.go to be true"))
	b.Expect(statuses).To(Equal([]int{200, 200, 409, 409, 409, 200}))
}
