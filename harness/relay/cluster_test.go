//go:build unix

package relay_test

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	mathrand "math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/relay"
)

// A child of the test is a process that serves the task API and runs every task.
func TestMain(m *testing.M) {
	if file := os.Getenv("RELAY_CHILD_OF"); file != "" {
		fmt.Fprintln(os.Stderr, serve(file))
		os.Exit(1)
	}
	m.Run()
}

func serve(file string) error {
	ctx := context.Background()
	r, err := relay.Open(ctx, relay.Config{File: file})
	if err != nil {
		return err
	}
	if term, _ := time.ParseDuration(os.Getenv("RELAY_LEASE")); term > 0 {
		r.SetLeaseTerm(term)
	}
	listener, err := listenOnLowPort()
	if err != nil {
		return err
	}
	go func() { _ = http.Serve(listener, r) }()
	go r.Work(ctx, 8, func(relay.Task, error) {})
	fmt.Printf("http://%s\n", listener.Addr())
	// The test holds the other end of standard input, so this process never outlives it.
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}

// listenOnLowPort avoids the ports that the system gives out, since another test could get one of those once this
// process is killed.
func listenOnLowPort() (listener net.Listener, err error) {
	for range 100 {
		listener, err = net.Listen("tcp", fmt.Sprint("127.0.0.1:", 9000+mathrand.IntN(1000)))
		if err == nil {
			break
		}
	}
	return listener, err
}

// A cluster is a store, three agents behind one HTTP server, and the processes that share them.
type cluster struct {
	fixture
	tb          testing.TB
	file, store string
	// lease replaces the default term, unless it is 0.
	lease time.Duration
}

type packet struct {
	TaskID    string `json:"task_id"`
	HandoffID string `json:"handoff_id"`
	To        string `json:"to_agent"`
}

const clusterWorkflow = `  triage: &agent {http: %q, timeout: 2m}
  billing: *agent
  mailer: *agent
workflows: {w: {start: triage, roles: {triage: {next: billing}, billing: {next: mailer}, mailer: {}}}}`

// newCluster calls act for each delivery. Each reply adds a decision that no other reply has, so the number of a
// task's decisions is the number of replies that were merged.
func newCluster(t *testing.T, store string, lease time.Duration, act func(packet)) cluster {
	agents := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var p packet
		if json.NewDecoder(r.Body).Decode(&p) == nil {
			act(p)
			fmt.Fprintf(w, `{"status": "ok", "decisions": [%q]}`, rand.Text())
		}
	}))
	t.Cleanup(agents.Close)
	file := writeProject(t, nil, fmt.Sprintf(clusterWorkflow, agents.URL))
	return cluster{openConfig(t, relay.Config{File: file, Store: store}), t, file, store, lease}
}

// A server is one process of a cluster.
type server struct {
	url string
	cmd *exec.Cmd
}

func (c cluster) spawn() server {
	child := exec.Command(os.Args[0])
	child.Env = append(os.Environ(), "RELAY_CHILD_OF="+c.file, "BATON_STORE="+c.store, "RELAY_LEASE="+c.lease.String())
	child.Stderr = os.Stderr
	c.Expect(child.StdinPipe()).Error().NotTo(HaveOccurred())
	out, err := child.StdoutPipe()
	c.Expect(err).NotTo(HaveOccurred())
	c.Expect(child.Start()).To(Succeed())
	c.tb.Cleanup(server{cmd: child}.kill)
	lines := bufio.NewScanner(out)
	c.Expect(lines.Scan()).To(BeTrue(), "the child could not open the store")
	return server{lines.Text(), child}
}

// kill may be called again, and then does nothing.
func (s server) kill() {
	if s.cmd.Process.Kill() == nil {
		_ = s.cmd.Wait() // It tells of the signal.
	}
}

func (s server) freeze() { _ = s.cmd.Process.Signal(syscall.SIGSTOP) }

func (s server) thaw() { _ = s.cmd.Process.Signal(syscall.SIGCONT) }

// awaitMergedOnce waits until a task is done, and wants each of its three hops to have been merged exactly once.
func (c cluster) awaitMergedOnce(id string) []relay.Hop {
	read := func() (relay.Task, error) { return c.Task(c.ctx, id) }
	c.Eventually(read, patience).Should(HaveField("Status", relay.Done), id)
	c.Expect(c.must(read()).Fields["decisions"]).To(HaveLen(3), id)
	hops, err := c.History(c.ctx, id)
	c.Expect(hops, err).To(HaveExactElements(
		HaveField("To", "triage"), HaveField("To", "billing"), HaveField("To", "mailer")), id)
	return hops
}
