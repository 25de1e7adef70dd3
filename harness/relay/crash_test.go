package relay_test

import (
	"bufio"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/relay"
	"example.com/baton/harness/relay/internal/storetest"
)

var kills = flag.Int("kills", 8, "how often TestKills kills the relay's process")

// A child of the test is a process that serves the task API and runs every task.
func TestMain(m *testing.M) {
	if file := os.Getenv("RELAY_CHILD_OF"); file != "" {
		fmt.Fprintln(os.Stderr, serve(file))
		os.Exit(1)
	}
	m.Run()
}

func serve(file string) error {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	r, err := relay.Open(ctx, relay.Config{File: file})
	if err != nil {
		return err
	}
	// Once this process is killed, the system would give a port of its own choosing to another test's server.
	var listener net.Listener
	for try := 0; listener == nil; try++ {
		if listener, err = net.Listen("tcp", fmt.Sprint("127.0.0.1:", 9000+rand.IntN(1000))); try == 100 {
			return err
		}
	}
	go func() { _ = http.Serve(listener, r) }()
	fmt.Printf("http://%s\n", listener.Addr())
	go func() { _, _ = io.Copy(io.Discard, os.Stdin); stop() }() // it never outlives the test
	r.Work(ctx, 4, func(t relay.Task, err error) {
		if err != nil {
			fmt.Fprintln(os.Stderr, t.ID, err)
		}
	})
	return ctx.Err()
}

// cluster is a store, three agents behind one server, and the processes that share them.
type cluster struct {
	fixture
	tb          testing.TB
	file, store string
}

type packet struct {
	TaskID    string `json:"task_id"`
	HandoffID string `json:"handoff_id"`
	To        string `json:"to_agent"`
}

func newCluster(t *testing.T, store string, act func(p packet, process string)) cluster {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var p packet
		if json.NewDecoder(r.Body).Decode(&p) == nil {
			act(p, r.Header.Get("Relay"))
			fmt.Fprintf(w, `{"status": "ok", "entities": {%q: true}}`, p.To)
		}
	}))
	t.Cleanup(server.Close)
	file := writeProject(t, nil, fmt.Sprintf(`  triage: &agent {http: %q, headers: {Relay: "{{env.RELAY_NAME}}"}}
  billing: *agent
  mailer: *agent
workflows: {w: {start: triage, roles: {triage: {next: billing}, billing: {next: mailer}, mailer: {}}}}`,
		server.URL))
	r, err := relay.Open(t.Context(), relay.Config{File: file, Store: store})
	c := cluster{fixture{NewWithT(t), r, t.Context()}, t, file, store}
	c.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { c.Expect(r.Close()).To(Succeed()) })
	return c
}

func (c cluster) spawn(name string) (url string, kill func()) {
	child := exec.Command(os.Args[0])
	child.Env = append(os.Environ(), "RELAY_CHILD_OF="+c.file, "BATON_STORE="+c.store, "RELAY_NAME="+name)
	child.Stderr = os.Stderr
	c.Expect(child.StdinPipe()).Error().NotTo(HaveOccurred())
	out, err := child.StdoutPipe()
	c.Expect(err).NotTo(HaveOccurred())
	c.Expect(child.Start()).To(Succeed())
	kill = sync.OnceFunc(func() { _, _ = child.Process.Kill(), child.Wait() })
	c.tb.Cleanup(kill)
	lines := bufio.NewScanner(out)
	c.Expect(lines.Scan()).To(BeTrue(), "the child could not open the store")
	return lines.Text(), kill
}

func (c cluster) awaitDone(id string) relay.Task {
	read := func() (relay.Task, error) { return c.Task(c.ctx, id) }
	c.Eventually(read, 2*time.Minute).Should(HaveField("Status", relay.Done), id)
	return c.must(c.Task(c.ctx, id))
}

// The bank pays once for each idempotency key, and the key is the handoff_id. So a refund is
// repeated if a task's billing hop ever comes under a second id.
func TestKills(t *testing.T) {
	storetest.Each(t, func(t *testing.T, store string) {
		var mu sync.Mutex
		refunds := map[string]map[string]bool{}
		c := newCluster(t, store, func(p packet, _ string) {
			mu.Lock()
			defer mu.Unlock()
			if p.To != "billing" {
				return
			}
			if refunds[p.TaskID] == nil {
				refunds[p.TaskID] = map[string]bool{}
			}
			refunds[p.TaskID][p.HandoffID] = true
		})
		c.must(c.Start(c.ctx, relay.Request{Workflow: "w", ID: "notes"}))
		c.must(c.Pause(c.ctx, "notes"))

		random, token := rand.New(rand.NewPCG(1, 2)), c.token("operator")
		var tasks, notes []string // those that were acknowledged
		for round := range *kills {
			backlog := fmt.Sprint("backlog", round) // so that there is a hop to interrupt from the start
			tasks = append(tasks, c.must(c.Start(c.ctx, relay.Request{Workflow: "w", ID: backlog})).ID)
			url, kill := c.spawn("only")
			timer := time.AfterFunc(time.Duration(random.Int64N(int64(40*time.Millisecond))), kill)
			acknowledged := func(method, path, body string) bool {
				status, answer, err := send(c.ctx, method, url+path, token, body)
				c.Expect(err != nil || status == http.StatusOK).To(BeTrue(), "%d %s", status, answer)
				return err == nil
			}
			for n := 0; ; n++ {
				name := fmt.Sprintf("r%dn%d", round, n)
				note := `{"version": 1, "fields": {"entities": {"` + name + `": true}}}`
				if !acknowledged(http.MethodPatch, "/tasks/notes", note) {
					break
				}
				notes = append(notes, name)
				if n == 0 && acknowledged(http.MethodPost, "/tasks", `{"workflow": "w", "task_id": "`+name+`"}`) {
					tasks = append(tasks, name)
				}
			}
			timer.Stop()
			kill()
		}

		c.spawn("last")
		redelivered := 0
		for _, id := range tasks {
			c.Expect(asJSON(c.awaitDone(id).Fields)).To(
				Equal(`{"entities":{"billing":true,"mailer":true,"triage":true}}`))
			hops, err := c.History(c.ctx, id)
			c.Expect(hops, err).To(HaveLen(3))
			for _, hop := range hops {
				redelivered += hop.Deliveries - 1
			}
			mu.Lock()
			c.Expect(refunds[id]).To(Equal(map[string]bool{hops[1].HandoffID: true}))
			mu.Unlock()
		}
		kept := c.must(c.Task(c.ctx, "notes")).Fields["entities"]
		for _, name := range notes {
			c.Expect(kept.(object)[name]).To(BeTrue(), name)
		}
		t.Logf("%d kills interrupted %d deliveries; %d tasks and %d writes were acknowledged",
			*kills, redelivered, len(tasks), len(notes))
		if *kills >= 100 {
			c.Expect(redelivered).To(BeNumerically(">", 0), "no kill fell within a hop")
			c.Expect(notes).NotTo(BeEmpty())
		}
	})
}

func TestTwoProcessesNeverRunTheSameHop(t *testing.T) {
	storetest.Each(t, func(t *testing.T, store string) {
		var mu sync.Mutex
		runs, working, bothAtWork := map[string]int{}, map[string]bool{}, make(chan struct{})
		release := sync.OnceFunc(func() { close(bothAtWork) })
		c := newCluster(t, store, func(p packet, process string) {
			mu.Lock()
			runs[p.HandoffID]++
			if working[process] = true; len(working) == 2 {
				release()
			}
			mu.Unlock()
			<-bothAtWork // so the second process meets the tasks that the first is in the middle of
		})
		t.Cleanup(release)
		const tasks = 20
		for i := range tasks {
			c.must(c.Start(c.ctx, relay.Request{Workflow: "w", ID: strconv.Itoa(i)}))
		}
		c.spawn("first")
		c.spawn("second")
		for i := range tasks {
			c.awaitDone(strconv.Itoa(i))
		}
		mu.Lock()
		defer mu.Unlock()
		c.Expect(runs).To(And(HaveLen(3*tasks), HaveEach(1)))
	})
}
