package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"example.com/baton/harness"
	"example.com/baton/specialists"
)

// timeCases runs a project through the Go API, and reports the time of one case, loading included.
func timeCases(b *testing.B, options ...harness.Option) {
	cases := 0
	for b.Loop() {
		for _, result := range must(harness.Run(b.Context(), options...)).Cases {
			if cases++; result.Status != "passed" {
				b.Fatalf("%s: %s %.500s", result.ID, result.Error, must(json.Marshal(result.Findings)))
			}
		}
	}
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(cases), "ms/case")
}

// BenchmarkEngine runs the reference scenarios one case at a time, so that the figure bounds what the
// engine adds to a case: it also holds the in-process agents and their calls to the mocks.
func BenchmarkEngine(b *testing.B) {
	options := []harness.Option{harness.Flags("--jobs", "1", "--label-filter", "!support && !letter")}
	for name, f := range specialists.Agents() {
		options = append(options, harness.Agent(name, func(ctx context.Context, in harness.Input) (any, error) {
			return f(ctx, specialists.Input(in))
		}))
	}
	timeCases(b, options...)
}

// BenchmarkSize has one input at its usual size, and at ten times that.
func BenchmarkSize(b *testing.B) {
	for _, scale := range []int{1, 10} {
		for _, row := range []struct {
			name                       string
			records, words, calls, ids int
		}{
			{"records", 1000 * scale, 1, 1, 1},
			{"handoff-words", 1, 10_000 * scale, 1, 1},
			{"calls", 50 * scale, 1, 50 * scale, 1},
			{"ids", 10 * scale, 1, 1, 10 * scale},
		} {
			b.Run(fmt.Sprintf("%s/%d", row.name, max(row.records, row.words)), func(b *testing.B) {
				dir := project(b, map[string]string{
					"baton.yaml": fmt.Sprintf("{version: 1, apis: {billing: %q}, agents: {a: {}, b: {}}, contracts: "+
						"{c: {from: a, to: b, prose: [summary], ids: [%s]}}}",
						billing, lines(row.ids, "invoice#_id, ")),
					"scenarios/s.yaml": "contract: c\ninput: go\ndata:\n billing:\n  /invoices:\n" +
						lines(row.records, "  - {id: inv_#, customer_id: cus_#}\n"),
				})
				sent := "{" + lines(row.ids, `"invoice#_id": "inv_#", `) + `"summary": "` +
					lines(row.words, "item # ") + `"}`
				options := []harness.Option{harness.Config(dir + "/baton.yaml"),
					harness.Agent("b", refunding(row.ids, row.calls)),
					harness.Agent("a", func(_ context.Context, in harness.Input) (any, error) {
						send(in.Client, in.Getenv("BILLING_URL")+"/invoices", in.Getenv("BILLING_TOKEN"), "")
						return sent, nil
					})}
				must(harness.Run(b.Context(), append(options, harness.Flags("--update"))...))
				timeCases(b, options...)
			})
		}
	}
}

func refunding(ids, calls int) harness.Func {
	return func(_ context.Context, in harness.Input) (any, error) {
		for i := range ids {
			name := fmt.Sprintf("invoice%d_id", 1000+i)
			if id, _ := in.Value.(map[string]any)[name].(string); id == "" {
				return "What is the " + name + "?", nil
			}
		}
		send(in.Client, in.Getenv("BILLING_URL")+"/invoices", in.Getenv("BILLING_TOKEN"), "")
		for i := range calls {
			send(in.Client, in.Getenv("BILLING_URL")+"/refunds", in.Getenv("BILLING_TOKEN"),
				fmt.Sprintf(`{"customer_id": "cus_%d", "invoice_id": "inv_%[1]d", "amount_cents": 100}`, 1000+i))
		}
		return "Done.", nil
	}
}

// BenchmarkGateway times a model call of 4 KB over a socket: replayed, and to a server that does no work.
func BenchmarkGateway(b *testing.B) {
	const calls = 200
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"choices": [{"message": {"role": "assistant", "content": "Yes."}}]}`)
	}))
	defer model.Close()
	b.Setenv("OPENAI_BASE_URL", model.URL)
	var spent time.Duration
	converse := func(url string) {
		began := time.Now()
		for i := range calls {
			send(client, url+"/chat/completions", "key",
				fmt.Sprintf(`{"model": "m", "messages": [{"role": "user", "content": "%s %d"}]}`,
					strings.Repeat("word ", 800), i))
		}
		spent += time.Since(began)
	}
	config := harness.Config(project(b, map[string]string{
		"baton.yaml": "{version: 1, agents: {a: {}, b: {}}, contracts: {c: {from: a, to: " +
			"b}}}", "scenarios/s.yaml": "{contract: c, handoff: go}",
	}) + "/baton.yaml")
	agent := harness.Agent("b", func(_ context.Context, in harness.Input) (any, error) {
		converse(in.Getenv("OPENAI_BASE_URL"))
		return "Done.", nil
	})
	must(harness.Run(b.Context(), config, agent, harness.Flags("--record", "--max-model-calls", "2000")))
	for name, work := range map[string]func(*testing.B){
		"replay": func(b *testing.B) { timeCases(b, config, agent) },
		"bare": func(b *testing.B) {
			for b.Loop() {
				converse(model.URL)
			}
		},
	} {
		b.Run(name, func(b *testing.B) {
			spent = 0
			work(b)
			b.ReportMetric(spent.Seconds()*1000/float64(b.N*calls), "ms/call")
		})
	}
}
