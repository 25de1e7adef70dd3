//go:build unix

package relay_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/relay"
	"example.com/baton/harness/relay/internal/storetest"
)

var (
	faults       = flag.Int("faults", 6, "how often TestKillsAndFreezes kills or freezes a server")
	defaultLease = flag.Bool("default-lease", false, "have TestTakeover wait for the lease that users get")
)

// shortLease lets a task be taken over hundreds of times in a few minutes.
const shortLease = 500 * time.Millisecond

// deliveries counts how often each handoff id was delivered, by task and role.
type deliveries struct {
	mu     sync.Mutex
	counts map[[2]string]map[string]int
}

func (d *deliveries) add(p packet) {
	d.mu.Lock()
	defer d.mu.Unlock()
	key := [2]string{p.TaskID, p.To}
	if d.counts == nil {
		d.counts = map[[2]string]map[string]int{}
	}
	if d.counts[key] == nil {
		d.counts[key] = map[string]int{}
	}
	d.counts[key][p.HandoffID]++
}

func (d *deliveries) of(hop relay.Hop) map[string]int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.counts[[2]string{hop.TaskID, hop.To}]
}

// A client starts tasks through one server's API and writes to each, and keeps what the server acknowledged.
type client struct {
	url     atomic.Value
	started []string
	written map[string]bool
}

func (c *client) run(ctx context.Context, name, token string) {
	c.written = map[string]bool{}
	isAcknowledged := func(method, path, body string) bool {
		status, _, err := send(ctx, method, c.url.Load().(string)+path, token, body)
		return err == nil && status == http.StatusOK
	}
	for n := 0; ctx.Err() == nil; n++ {
		id := fmt.Sprint(name, n)
		if isAcknowledged(http.MethodPost, "/tasks", `{"workflow": "w", "task_id": "`+id+`"}`) {
			c.started = append(c.started, id)
			// This write races with the task's first hops.
			time.Sleep(rand.N(200 * time.Millisecond))
			const note = `{"version": 1, "fields": {"entities": {"note": true}}}`
			c.written[id] = isAcknowledged(http.MethodPatch, "/tasks/"+id, note)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// Two servers take requests and run tasks, while one after the other is killed or frozen. Most of the freezes
// outlast the lease, so the frozen server wakes up with replies for hops that the other has taken over.
func TestKillsAndFreezes(t *testing.T) {
	storetest.Each(t, func(t *testing.T, store string) {
		var delivered deliveries
		c := newCluster(t, store, shortLease, func(p packet) {
			delivered.add(p)
			time.Sleep(rand.N(100 * time.Millisecond))
		})
		ctx, stopClients := context.WithCancel(c.ctx)
		defer stopClients()
		var servers [2]server
		var clients [2]client
		var running sync.WaitGroup
		for i := range servers {
			servers[i] = c.spawn()
			clients[i].url.Store(servers[i].url)
			running.Go(func() { clients[i].run(ctx, fmt.Sprintf("c%d-", i), c.token("operator")) })
		}

		random := rand.New(rand.NewPCG(1, 2))
		for fault := range *faults {
			time.Sleep(time.Duration(random.Int64N(int64(300 * time.Millisecond))))
			i := random.IntN(len(servers))
			if fault%2 == 0 {
				servers[i].kill()
				servers[i] = c.spawn()
				clients[i].url.Store(servers[i].url)
				continue
			}
			servers[i].freeze()
			time.Sleep(time.Duration(random.Int64N(int64(3 * shortLease))))
			servers[i].thaw()
		}
		stopClients()
		running.Wait()

		var tasks, writes, repeats int
		for i := range clients {
			for _, id := range clients[i].started {
				tasks++
				for _, hop := range c.awaitMergedOnce(id) {
					// An agent that is idempotent on the handoff id acts once as long as the id stays the same.
					c.Expect(delivered.of(hop)).To(And(HaveLen(1), HaveKey(hop.HandoffID)))
					repeats += delivered.of(hop)[hop.HandoffID] - 1
				}
				if clients[i].written[id] {
					writes++
					c.Expect(c.must(c.Task(c.ctx, id)).Fields["entities"]).To(HaveKey("note"), id)
				}
			}
		}
		c.Expect(tasks).NotTo(BeZero())
		t.Logf("%d kills and freezes caused %d repeated deliveries; %d tasks and %d writes were acknowledged",
			*faults, repeats, tasks, writes)
	})
}

func TestTakeover(t *testing.T) {
	lease := shortLease
	if *defaultLease {
		lease = 0
	}
	for name, fault := range map[string]func(server){"killed": server.kill, "frozen": server.freeze} {
		t.Run(name, func(t *testing.T) {
			// A process that freezes inside a write keeps a SQLite file locked, so only PostgreSQL promises this.
			each := storetest.EachPostgres
			if name == "killed" {
				each = storetest.Each
			}
			each(t, func(t *testing.T, store string) {
				t.Parallel()
				testTakeover(t, store, lease, fault)
			})
		})
	}
}

func testTakeover(t *testing.T, store string, lease time.Duration, fault func(server)) {
	arrived, mayReply := make(chan packet, 100), make(chan bool)
	c := newCluster(t, store, lease, func(p packet) {
		arrived <- p
		select {
		case <-mayReply:
		case <-t.Context().Done():
		}
	})
	first := c.spawn()
	c.start(nil)
	<-arrived
	c.spawn()
	fault(first)
	faulted := time.Now()
	c.Eventually(arrived, patience).Should(Receive(HaveField("HandoffID", "t1.1")))
	t.Logf("the task was taken over after %s", time.Since(faulted).Round(100*time.Millisecond))

	// A frozen server wakes up while the hop is still under way, and both servers then get a reply.
	first.thaw()
	close(mayReply)
	c.Expect(c.awaitMergedOnce("t1")[0].Deliveries).To(BeNumerically(">=", 2))
}

func TestTwoHealthyServersNeverDeliverTheSameHop(t *testing.T) {
	storetest.Each(t, func(t *testing.T, store string) {
		const tasks = 20
		var delivered deliveries
		c := newCluster(t, store, 0, func(p packet) {
			delivered.add(p)
			time.Sleep(30 * time.Millisecond)
		})
		c.spawn()
		c.spawn()
		for i := range tasks {
			c.must(c.Start(c.ctx, relay.Request{Workflow: "w", ID: strconv.Itoa(i)}))
		}
		for i := range tasks {
			for _, hop := range c.awaitMergedOnce(strconv.Itoa(i)) {
				c.Expect(delivered.of(hop)).To(Equal(map[string]int{hop.HandoffID: 1}))
			}
		}
	})
}

func TestALeaseOutlastsItsTermWhileItsHopRuns(t *testing.T) {
	const term = 2 * time.Second
	var b fixture
	b = open(t, storetest.SQLite(t), pair, agents{"b": replies(ok), "a": repliesWith(func(object) string {
		time.Sleep(term + term/4)
		_, err := b.Run(b.ctx, "t1")
		b.Expect(err).To(MatchError(relay.ErrBusy))
		return ok
	})})
	t.Parallel()
	b.SetLeaseTerm(term)
	b.start(nil)
	b.Expect(b.run().Status).To(Equal(relay.Done))
}
