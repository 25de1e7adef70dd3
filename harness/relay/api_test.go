package relay_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/relay"
	"example.com/baton/harness/relay/internal/storetest"
	"example.com/baton/openapi"
)

const roles = `workflows:
  w:
    start: a
    roles:
      a: {next: b, memory: {working: write, long_term: write, episodic: read}}
      b: {reads: [goal], writes: []}
  other: {start: c, roles: {c: {}}}`

func TestTheAPIAdmitsOnlyARolesToken(t *testing.T) {
	funcs := agents{"a": replies(ok), "b": replies(ok), "c": replies(ok)}
	b := open(t, storetest.SQLite(t), roles, funcs)
	elsewhere := open(t, storetest.SQLite(t), roles, funcs)
	b.start(nil)
	description, err := openapi.LoadFS(openapi.Tasks, "tasks.yaml")
	b.Expect(err).NotTo(HaveOccurred())
	b.Expect(description.Operations()).NotTo(BeEmpty())

	_, signature, _ := strings.Cut(b.token("a"), ".")
	forged := fmt.Sprintf("%x.%s", "operator", signature)
	for _, op := range description.Operations() {
		if op.ID == "getHealth" {
			continue
		}
		line := op.Method + " " + strings.NewReplacer("{task_id}", "t1", "{", "", "}", "").Replace(op.Path)
		for _, token := range []string{"", "a", elsewhere.token("operator"), forged} {
			status, _ := b.request(token, line, "{}")
			b.Expect(status).To(Equal(http.StatusUnauthorized), "%s with %q", line, token)
		}
	}
	b.Expect(b.task().Version).To(Equal(1))
	b.Expect(b.Token("nobody")).Error().To(HaveOccurred())
}

func TestEachRoleGetsWhatItIsGranted(t *testing.T) {
	storetest.Each(t, func(t *testing.T, store string) {
		b := open(t, store, roles, agents{
			"a": replies(ok), "b": replies(`{"summary": "Refunded twice."}`), "c": replies(ok),
		})
		for id, goal := range map[string]string{"old": "Refund a parcel.", "older": "Ship a parcel."} {
			b.must(b.Start(b.ctx, relay.Request{Workflow: "w", ID: id, Fields: relay.Fields{"goal": goal}}))
			b.must(b.Run(b.ctx, id))
		}
		const (
			newTask     = `{"workflow": "w", "task_id": "t1", "fields": {"goal": "G", "entities": {"id": 1}}}`
			firstDraft  = `{"version": 1, "fields": {"artifacts": {"draft": "one"}, "working": {"n": 1}}}`
			forkedDraft = `{"version": 1, "fields": {"artifacts": {"draft": "fork"}}}`
			newEntity   = `{"version": 1, "fields": {"entities": {"id": 2}}}`
		)
		tooLarge := `{"version": 3, "fields": {"goal": "` + strings.Repeat("x", 4<<20) + `"}}`
		// Each row builds on those before it.
		for _, row := range []struct {
			who, line, body string
			status          int
			answer          string
		}{
			{"a", "POST /tasks", `{"workflow": "w"}`, 403, ``},
			{"operator", "POST /tasks", `{"workflow": "x"}`, 400, `workflow`},
			{"operator", "POST /tasks", newTask, 200, `"status":"running"`},
			{"operator", "POST /tasks", `{"workflow": "other", "task_id": "t1"}`, 409, `belongs to`},
			{"operator", "GET /tasks/t2", ``, 404, ``},
			{"operator", "DELETE /tasks/t1", ``, 405, ``},
			{"c", "GET /tasks/t1", ``, 403, `no role in this task`},
			{"b", "GET /tasks/t1", ``, 200, `"fields":{"goal":"G"}`},
			{"b", "GET /tasks/t1/fields/entities.id", ``, 403, `read entities.id`},
			{"a", "GET /tasks/t1/fields/entities.id", ``, 200, `"value":1`},
			{"b", "PATCH /tasks/t1", newEntity, 403, `write entities.id`},
			{"a", "PATCH /tasks/t1", `{"version": 1, "fields": {"approvals": {"pay": true}}}`, 403, ``},
			{"a", "PATCH /tasks/t1", `{"version": 1, "fields": {"entites": {}}}`, 400, `entites`},
			{"a", "PATCH /tasks/t1", firstDraft, 200, `draft@1`},
			{"a", "PATCH /tasks/t1", forkedDraft, 409, `artifacts.draft`},
			{"a", "PATCH /tasks/t1", `{"version": 2, "fields": {"artifacts": {"draft": "two"}}}`, 200, `draft@2`},
			{"a", "PATCH /tasks/t1", tooLarge, 413, ``},
			{"a", "GET /tasks/t1/artifacts/draft@1", ``, 200, `"one"`},
			{"a", "GET /tasks/t1/artifacts/draft", ``, 200, `"two"`},
			{"b", "GET /tasks/t1/artifacts/draft@1", ``, 403, ``},
			{"b", "GET /tasks/t1/fields/working", ``, 403, ``},
			{"a", "PUT /tasks/t1/memory/tone", `{"version": 0, "value": "warm"}`, 200, `"version":1`},
			{"a", "PUT /tasks/t1/memory/tone", `{"version": 0, "value": "cold"}`, 409, ``},
			{"a", "GET /tasks/old/memory/tone", ``, 200, `warm`},
			{"b", "GET /tasks/t1/memory/tone", ``, 403, ``},
			{"b", "PUT /tasks/t1/memory/tone", `{"version": 1, "value": "cold"}`, 403, ``},
			{"a", "GET /tasks/t1/episodes?q=shipping+parcels", ``, 200, `^\[{[^}]*"older".*"old"`},
			{"b", "GET /tasks/t1/episodes?q=parcel", ``, 403, ``},
			{"a", "GET /tasks/old/history", ``, 403, ``},
			{"operator", "GET /tasks/old/history", ``, 200, `"handoff_id":"old.2"`},
			{"a", "GET /tasks", ``, 403, ``},
			{"operator", "GET /tasks?status=running", ``, 200, `^\[{[^\[]*"task_id":"t1"`},
			{"operator", "GET /tasks?status=done&after=old&limit=1", ``, 200, `"task_id":"older"`},
			{"operator", "GET /tasks?status=waiting", ``, 200, `^\[\]$`},
			{"operator", "GET /tasks?status=stuck", ``, 400, `status`},
			{"a", "POST /tasks/t1/approve", `{"approval": "pay"}`, 403, ``},
			{"operator", "POST /tasks/t1/approve", `{"approval": "pay"}`, 400, `approval`},
			{"operator", "POST /tasks/t1/skip", ``, 409, `does not wait`},
			{"a", "POST /tasks/t1/cancel", ``, 403, ``},
			{"operator", "POST /tasks/t1/pause", ``, 200, `paused`},
			{"operator", "POST /tasks/t1/resume", ``, 200, `running`},
			{"operator", "POST /tasks/t1/cancel", ``, 200, `cancelled`},
			{"a", "GET /tasks/t1/fields/working.n", ``, 404, ``},
			{"a", "PATCH /tasks/t1", `{"version": 3, "fields": {"entities": {"id": 2}}}`, 409, `cancelled`},
		} {
			status, answer := b.request(b.token(row.who), row.line, row.body)
			b.Expect(status).To(Equal(row.status), "%s: %s gave %s", row.who, row.line, answer)
			b.Expect(answer).To(MatchRegexp(row.answer), "%s: %s", row.who, row.line)
		}
	})
}

func TestAConflictFailsTheHopUnlessTheAgentPutsItRight(t *testing.T) {
	for retries, reason := range map[bool]string{false: `^hop 1: lost-update: `, true: `^$`} {
		var b fixture
		a := func(ctx context.Context, _ []byte, getenv func(string) string) (any, error) {
			write := func(version int) error {
				body := fmt.Sprintf(`{"version": %d, "fields": {"entities": {"owner": "a"}}}`, version)
				url := getenv("BATON_TASKS_URL") + "/tasks/t1"
				_, _, err := send(ctx, http.MethodPatch, url, getenv("BATON_TASKS_TOKEN"), body)
				return err
			}
			read := b.task().Version
			b.set(relay.Fields{"entities": object{"owner": "operator"}})
			if err := write(read); err != nil || !retries {
				return ok, err
			}
			return ok, write(b.task().Version)
		}
		b = open(t, storetest.SQLite(t), pair, agents{"a": a, "b": replies(ok)})
		b.start(nil)
		b.Expect(b.run().Reason).To(MatchRegexp(reason))
	}
}

func TestTheWorkflowsSchemaTypesEveryWrite(t *testing.T) {
	schema := filepath.Join(t.TempDir(), "task.json")
	const wantsInteger = `{"properties": {"entities": {"properties": {"n": {"type": "integer"}}}}}`
	NewWithT(t).Expect(os.WriteFile(schema, []byte(wantsInteger), 0o600)).To(Succeed())
	text := fmt.Sprintf("workflows: {w: {start: a, schema: %q, roles: {a: {}}}}", schema)
	b := open(t, storetest.SQLite(t), text, agents{"a": replies(`{"entities": {"n": "x"}}`)})
	b.start(relay.Fields{"entities": object{"n": 1}})
	_, err := b.Update(b.ctx, "t1", 1, relay.Fields{"entities": object{"n": 1.5}})
	b.Expect(err).To(MatchError(relay.ErrInvalid))
	b.Expect(b.run().Reason).To(MatchRegexp(`^hop 1: schema: .*entities.n`))
}
