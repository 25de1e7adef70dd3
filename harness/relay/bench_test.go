package relay_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/relay"
	"example.com/baton/harness/relay/internal/storetest"
)

// pipeline is a workflow of n stages. Each one revises a report of 2 KB, and says so.
func pipeline(tb testing.TB, n int) fixture {
	funcs, roles := agents{}, ""
	for i := range n {
		name, next := fmt.Sprintf("s%02d", i), fmt.Sprintf("s%02d", i+1)
		if i == n-1 {
			next = "end"
		}
		funcs[name] = replies(asJSON(stageReply(name)))
		roles += fmt.Sprintf("%s: {next: %s}, ", name, next)
	}
	text := fmt.Sprintf("workflows: {w: {start: s00, max_hops: %d, roles: {%s}}}", n, roles)
	return open(tb, storetest.SQLite(tb), text, funcs)
}

func stageReply(name string) object {
	report := strings.Repeat(name+" ", 512)
	return object{"status": "ok", "summary": name + " revised the report.", "artifacts": object{"report": report}}
}

var firstFields = relay.Fields{"goal": "Write the report.", "entities": object{"customer_id": "cus_8812"}}

// delivered returns the bytes that each stage got, and what it would have got with every earlier reply forwarded.
func delivered(b fixture) (packets, histories []int) {
	b.start(firstFields)
	b.Expect(b.run().Status).To(Equal(relay.Done))
	history := []any{firstFields}
	for _, hop := range b.history() {
		packets = append(packets, hop.Bytes)
		histories = append(histories, len(asJSON(history)))
		history = append(history, stageReply(hop.To))
	}
	return packets, histories
}

func TestBytesStayFlatOverEightStages(t *testing.T) {
	b := pipeline(t, 8)
	packets, histories := delivered(b)
	b.Expect(slices.Compact(packets[1:])).To(HaveLen(1))
	b.Expect(histories[7]).To(BeNumerically(">", 6*histories[1]))
}

func BenchmarkBytes(b *testing.B) {
	var packets, histories []int
	for b.Loop() {
		packets, histories = delivered(pipeline(b, 8))
	}
	for _, stage := range []int{2, 4, 8} {
		b.ReportMetric(float64(packets[stage-1]), fmt.Sprintf("packet-B@%d", stage))
		b.ReportMetric(float64(histories[stage-1]), fmt.Sprintf("history-B@%d", stage))
	}
}

// BenchmarkHop measures durable hops on SQLite, with agents that take no time.
func BenchmarkHop(b *testing.B) {
	for _, n := range []int{8, 25, 50} {
		b.Run(fmt.Sprintf("%d-stages", n), func(b *testing.B) {
			r := pipeline(b, n)
			for b.Loop() {
				task := r.must(r.Start(r.ctx, relay.Request{Workflow: "w", Fields: firstFields}))
				r.Expect(r.must(r.Run(r.ctx, task.ID)).Hops).To(Equal(n))
			}
			b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*n), "ms/hop")
		})
	}
}
