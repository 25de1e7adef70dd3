package relay_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/relay"
	"example.com/baton/harness/relay/internal/storetest"
)

const patience = 2 * time.Minute

// work runs the relay's tasks until stop is called. Each report goes to a channel, which is closed when Work returns.
func (b fixture) work(t *testing.T) (reports chan string, stop func()) {
	ctx, stop := context.WithCancel(b.ctx)
	reports = make(chan string, 1000)
	var working sync.WaitGroup
	working.Go(func() {
		b.Work(ctx, 3, func(task relay.Task, err error) { reports <- fmt.Sprintln(task.ID, task.Status, err) })
		close(reports)
	})
	t.Cleanup(working.Wait)
	return reports, stop
}

func reportOf(id string, status relay.Status) string { return fmt.Sprintln(id, status, nil) }

func TestWorkReportsEachTaskOnce(t *testing.T) {
	const tasks = 30
	b := pipeline(t, 2)
	reports, stop := b.work(t)
	var wanted, got []string
	for range tasks {
		started := b.must(b.Start(b.ctx, relay.Request{Workflow: "w", Fields: firstFields}))
		wanted = append(wanted, reportOf(started.ID, relay.Done))
	}
	for range tasks {
		got = append(got, <-reports)
	}
	stop()
	for late := range reports {
		got = append(got, late)
	}
	b.Expect(got).To(ConsistOf(wanted))
}

func TestWorkRetriesAndCarriesOnAfterAnApproval(t *testing.T) {
	const text = `workflows: {w: {start: a, roles: {
		a: {next: b, retry: {attempts: 2, backoff: 300ms}}, b: {approval: go}}}}`
	storetest.Each(t, func(t *testing.T, store string) {
		b := open(t, store, text, agents{"a": repliesInTurn(`{"status": "failed"}`, ok), "b": replies(ok)})
		reports, _ := b.work(t)
		b.start(nil)
		b.Expect(<-reports).To(Equal(reportOf("t1", relay.Waiting)))
		b.approve("go")
		b.Expect(<-reports).To(Equal(reportOf("t1", relay.Done)))
		hops := b.history()
		b.Expect(hops[1].Started).To(BeTemporally(">=", hops[0].Started.Add(300*time.Millisecond)))
	})
}

func TestWorkLetsARunningHopFinish(t *testing.T) {
	storetest.Each(t, func(t *testing.T, store string) {
		began, mayEnd := make(chan bool), make(chan bool)
		b := open(t, store, pair, agents{"b": replies(ok), "a": repliesWith(func(object) string {
			close(began)
			<-mayEnd
			return ok
		})})
		health := func() string {
			_, answer := b.request("", "GET /health", "")
			return answer
		}
		reports, stop := b.work(t)
		b.start(nil)
		<-began
		b.Expect(health()).To(MatchJSON(`{"status": "ok"}`))
		stop()
		b.Eventually(health, patience).Should(MatchJSON(`{"status": "stopping"}`))
		close(mayEnd)
		b.Eventually(reports, patience).Should(BeClosed())
		b.Expect(b.route()).To(Equal([]string{"a"}))

		reports, _ = b.work(t)
		b.Expect(<-reports).To(Equal(reportOf("t1", relay.Done)))
		b.Expect(b.history()).To(HaveEach(HaveField("Deliveries", 1)))
	})
}

func TestHealthNeedsTheStore(t *testing.T) {
	b := pipeline(t, 1)
	b.Expect(b.Close()).To(Succeed())
	status, answer := b.request("", "GET /health", "")
	b.Expect(status).To(Equal(http.StatusServiceUnavailable))
	b.Expect(answer).To(MatchJSON(`{"status": "store_unreachable"}`))
}

func TestACancelRecordsWhatAnAgentStillDoes(t *testing.T) {
	var b fixture
	cancel := func() { b.must(b.Cancel(b.ctx, "t1")) }
	function := func(ctx context.Context, _ []byte, _ func(string) string) (any, error) {
		cancel()
		<-ctx.Done()
		return paid, nil
	}
	remote := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		cancel()
		time.Sleep(600 * time.Millisecond) // The relay notices the cancel meanwhile.
		fmt.Fprint(w, paid)
	}))
	defer remote.Close()
	for _, row := range []struct {
		name, text string
		funcs      agents
	}{
		{"a function", "workflows: {w: {start: a, roles: {a: {}}}}", agents{"a": function}},
		{"at a URL", "  a: {http: '" + remote.URL + "'}\nworkflows: {w: {start: a, roles: {a: {}}}}", nil},
		{"in an inner task", "workflows: {w: {start: in, roles: {in: {}}}, in: {start: a, roles: {a: {}}}}",
			agents{"a": function}},
	} {
		t.Run(row.name, func(t *testing.T) {
			b = open(t, storetest.SQLite(t), row.text, row.funcs)
			b.start(nil)
			cancelled := b.run()
			b.Expect(cancelled.Reason).To(HaveSuffix("was at work on t1.1 and may have acted"))
			b.Expect(cancelled.Fields).To(BeEmpty())
			b.Expect(b.history()).To(HaveExactElements(HaveField("Status", "cancelled")))
			b.Expect(asJSON(b.history()[0].Reply)).To(ContainSubstring(`"actions_taken":["paid"]`))
		})
	}
}
