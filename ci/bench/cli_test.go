package bench

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
)

const handoff = `{"customer_id": "cus_#", "invoice_ids": ["inv_#"], "summary": "Paid twice in one cycle."}`

func suiteOf(b *testing.B, n int, agent string) string {
	files := map[string]string{"baton.yaml": "{version: 1, agents: {a: {}, b: " + agent +
		"}, contracts: {c: {from: a, to: b}}}"}
	for i := range n {
		files[fmt.Sprintf("scenarios/%d/%d.yaml", i/1000,
			i)] = "contract: c\nexpect: {reply: {status: ok}}\nhandoff: " +
			strings.ReplaceAll(handoff, "#", fmt.Sprint(i))
	}
	return project(b, files)
}

func inTwoLanes(b *testing.B, n int, deliver func()) {
	for b.Loop() {
		var lanes sync.WaitGroup
		for range 2 {
			lanes.Go(func() {
				for range n / 2 {
					deliver()
				}
			})
		}
		lanes.Wait()
	}
}

func BenchmarkSuite(b *testing.B) {
	served, spawned := fmt.Sprintf("{serve: [%q], http: /}", bare), fmt.Sprintf("{run: [%q]}", bare)
	b.Run("http/1000/bare", func(b *testing.B) {
		url, _ := serve(b, bare)
		inTwoLanes(b, 1000, func() { send(client, url, "", handoff) })
	})
	for _, n := range []int{1, 1000, 10_000, 100_000} {
		b.Run(fmt.Sprintf("http/%d/baton", n), func(b *testing.B) {
			run(b, suiteOf(b, n, served), baton, "test", "--jobs", "2", "--json-report", "report.json")
		})
	}
	b.Run("process/1000/bare", func(b *testing.B) {
		inTwoLanes(b, 1000, func() {
			cmd := exec.Command(bare)
			cmd.Stdin = strings.NewReader(handoff)
			must(cmd.Output())
		})
	})
	b.Run("process/1000/baton", func(b *testing.B) {
		run(b, suiteOf(b, 1000, spawned), baton, "test", "--jobs", "2", "--json-report", "report.json")
	})
	b.Run("waiting/200/baton", func(b *testing.B) {
		run(b, suiteOf(b, 200, `{run: [sh, -c, 'sleep 1; echo {\"status\": \"ok\"}']}`), baton, "test")
	})
}

// BenchmarkReport reads a run of 10,000 cases, and writes it in one format.
func BenchmarkReport(b *testing.B) {
	dir := suiteOf(b, 10_000, fmt.Sprintf("{serve: [%q], http: /}", bare))
	must(exec.Command(baton, "test", "--config", dir+"/baton.yaml", "--shard", "1/1", "--json-report",
		dir+"/all.json").Output())
	for _, format := range []string{"json", "junit", "markdown", "html"} {
		b.Run(format, func(b *testing.B) { run(b, dir, baton, "merge", "all.json", "--"+format+"-report", "out") })
	}
}

// BenchmarkReference runs each command on this repository's own project.
func BenchmarkReference(b *testing.B) {
	for _, command := range []string{"test", "check", "coverage", "learn --check", "diff HEAD"} {
		b.Run(command, func(b *testing.B) { run(b, root, append([]string{baton}, strings.Fields(command)...)...) })
	}
	suite := b.TempDir() + "/scenarios.test"
	must(exec.Command("go", "test", "-c", "-o", suite, root+"/scenarios").Output())
	b.Run("go test", func(b *testing.B) { run(b, root, suite, "-test.run=^TestScenarios$") })
	b.Run("ginkgo -p", func(b *testing.B) {
		run(b, root, "go", "tool", "ginkgo", "--procs=2", suite, "--", "-test.run=^TestScenarios$",
			"-baton.config="+root+"/baton.yaml")
	})
}

func BenchmarkMock(b *testing.B) {
	const refund = `{"customer_id": "cus_1", "invoice_id": "inv_1000", "amount_cents": 4900}`
	data := project(b, map[string]string{"data.yaml": "/invoices:\n" +
		lines(10_000, "- {id: inv_#, customer_id: cus_#}\n")}) + "/data.yaml"
	mock := []string{baton, "mock", billing, "--port", "$PORT", "--data", data}
	for _, row := range []struct {
		name, path, body string
		server           []string
	}{
		{"get/bare", "/", "", []string{bare}},
		{"get/baton", "/v1/invoices/inv_1000", "", mock},
		{"post/bare", "/", refund, []string{bare}},
		{"post/baton", "/v1/refunds", refund, mock},
		{"filter-10000/baton", "/v1/invoices?customer_id=cus_5000", "", mock},
		{"mcp/baton", "/_baton/mcp", `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": ` +
			`"createRefund", "arguments": ` + refund + `}}`, mock},
	} {
		b.Run(row.name, func(b *testing.B) {
			url, _ := serve(b, row.server...)
			b.SetParallelism(8)
			b.ResetTimer()
			b.RunParallel(func(pb *testing.PB) {
				for pb.Next() {
					send(client, url+row.path, "key", row.body)
				}
			})
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "requests/s")
		})
	}
	b.Run("start/baton", func(b *testing.B) {
		for b.Loop() {
			url, stop := serve(b, mock[:5]...)
			send(client, url+"/v1/invoices", "key", "")
			stop()
		}
	})
}

func BenchmarkAudit(b *testing.B) {
	const turn = `{"role": "assistant", "tool_calls": [{"id": "c#",
		"function": {"name": "get", "arguments": "{\"order_id\": \"ord_#\"}"}}]},
		{"role": "tool", "tool_call_id": "c#", "content": "{\"id\": \"ord_#\", \"total\": 4900,
		\"lines\": [{\"sku\": \"lamp-#\", \"price\": 4900}], \"state\": \"shipped\"}"},
		{"role": "assistant",
		"content": "Order ord_# has been shipped, and should be with you within three working days."},`
	for _, row := range []struct{ conversations, turns int }{{20_000, 8}, {1, 2000}, {1, 20_000}} {
		b.Run(fmt.Sprintf("%d-of-%d-turns", row.conversations, row.turns), func(b *testing.B) {
			line := `{"id": "#", "messages": [{"role": "user", "content": "Where are ` + lines(row.turns, "ord_# ") +
				`?"},` +
				strings.TrimSuffix(strings.NewReplacer("\n", "", "\t", "").Replace(lines(row.turns, turn)), ",") +
				"]}\n"
			dir := project(b, map[string]string{"log.jsonl": lines(row.conversations, line)})
			b.SetBytes(must(os.Stat(dir + "/log.jsonl")).Size())
			run(b, dir, baton, "audit", "log.jsonl", "--json-report", "report.json")
		})
	}
}
