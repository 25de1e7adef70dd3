package relay_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/relay"
	"example.com/baton/harness/relay/internal/storetest"
)

// The stores in testdata/released have a task in each status, most of them named after it.
func TestAReleasedStoreOpensWhole(t *testing.T) {
	t.Run("sqlite", func(t *testing.T) {
		g, store := NewWithT(t), storetest.SQLite(t)
		unzipped, err := gzip.NewReader(bytes.NewReader(readReleased(t, "tasks.db.gz")))
		g.Expect(err).NotTo(HaveOccurred())
		content, err := io.ReadAll(unzipped)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(os.WriteFile(store, content, 0o600)).To(Succeed())
		testReleasedStore(t, store, "6f70657261746f72.3a7b663de2af32702be0d8417e45e03b")
	})
	storetest.EachPostgres(t, func(t *testing.T, store string) {
		storetest.Exec(t, store, string(readReleased(t, "tasks.sql")))
		testReleasedStore(t, store, "6f70657261746f72.8bf39355059f56cd49456eb24f1b48ad")
	})
}

func readReleased(t *testing.T, name string) []byte {
	content, err := os.ReadFile("testdata/released/" + name)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return content
}

// testReleasedStore uses the operator's token that the released version gave out for the store.
func testReleasedStore(t *testing.T, store, token string) {
	b := openConfig(t, relay.Config{
		File: "testdata/released/baton.yaml", Store: store,
		Agents: agents{"planner": replies(ok), "executor": replies(ok)},
	})
	statuses := func() map[string]relay.Status {
		tasks, err := b.List(b.ctx, relay.Filter{})
		b.Expect(err).NotTo(HaveOccurred())
		byID := map[string]relay.Status{}
		for _, task := range tasks {
			byID[task.ID] = task.Status
		}
		return byID
	}
	want := map[string]relay.Status{
		"interrupted": relay.Running, "queued": relay.Running, "done": relay.Done, "cancelled": relay.Cancelled,
		"waiting": relay.Waiting, "asking": relay.Waiting, "nested": relay.Waiting,
		"failed": relay.Failed, "paused": relay.Paused,
	}
	b.Expect(statuses()).To(Equal(want))
	for line, held := range map[string]string{
		"GET /tasks/done/history":            "Scaled the checkout.",
		"GET /tasks/done/artifacts/plan@1":   "Eight replicas.",
		"GET /tasks/done/memory/region":      "west",
		"GET /tasks/done/episodes?q=scaling": `"task_id":"done"`,
	} {
		_, answer := b.request(token, line, "")
		b.Expect(answer).To(ContainSubstring(held), line)
	}

	b.work(t)
	b.must(b.Resume(b.ctx, "asking", "Eight."))
	b.must(b.Resume(b.ctx, "failed", ""))
	b.must(b.Resume(b.ctx, "paused", ""))
	for _, id := range []string{"waiting", "asking", "nested", "failed", "paused"} {
		b.must(b.Approve(b.ctx, id, relay.Decision{Approval: "scale"}))
	}
	for id := range want {
		want[id] = relay.Done
	}
	want["cancelled"] = relay.Cancelled
	b.Eventually(statuses, patience).Should(Equal(want))

	hops, err := b.History(b.ctx, "interrupted")
	b.Expect(hops, err).To(HaveLen(2))
	b.Expect(hops[1]).To(And(HaveField("HandoffID", "interrupted.2"), HaveField("Deliveries", 2)))
}
