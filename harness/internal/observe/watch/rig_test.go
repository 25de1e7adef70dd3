package watch_test

import (
	"cmp"
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/trace"
)

const projectFile = `version: 1
apis: {billing: {spec: %q}}
apps:
  support:
    agents:
      research: {prompt: You sort}
      billing: {has_tool: issue_refund}
contracts:
  refund:
    from: support.research
    to: support.billing
    ids: [customer_id, invoice_id]
`

const scenarioFile = `contract: refund
data: {billing: {/invoices: [{id: inv_41, customer_id: cus_8812, period: 2026-02, amount_cents: 4900}]}}
input: I paid for February twice.
expect:
  handoff: {customer_id: cus_8812, invoice_id: inv_41}
`

var complaint = user("I paid for February twice.")

func research(tools ...string) agent {
	return agent{prompt: "You sort requests.", tools: append(tools, "find_invoice")}
}

func billing(tools ...string) agent {
	return agent{prompt: "You refund.", tools: append(tools, "issue_refund", "get_invoice")}
}

func last(history []chat.Message) string { return history[len(history)-1].Text }

func swarm(a *app) { a.run(billing(), a.run(research("transfer_to_billing"), complaint)...) }

func nested(a *app, tool string, outer, inner agent) {
	a.tools[tool] = func(args object) string { return last(a.run(inner, user(fmt.Sprint("Your task: ", args)))) }
	a.run(outer, complaint)
}

// patterns are the ways in which frameworks pass work on.
var patterns = map[string]func(*app){
	"whole history": swarm,
	"stored history": func(a *app) {
		a.stored = a.format == chat.Responses
		swarm(a)
	},
	"local tools": func(a *app) {
		a.local = true
		swarm(a)
	},
	"history without the call": func(a *app) {
		history := a.run(research("transfer_to_billing"), complaint)
		a.run(billing(), history[:len(history)-2]...)
	},
	"history as text": func(a *app) {
		a.run(billing(), user(fmt.Sprint("For context: ", a.run(research("transfer_to_billing"), complaint))))
	},
	"supervisor": func(a *app) {
		history := a.run(billing(), a.run(research("transfer_to_billing"), complaint)...)
		back := call("transfer_back_to_research", object{})
		a.run(research("transfer_to_billing"),
			append(history, back, chat.Message{Role: chat.Result, ID: back.ID, Text: "Back."})...)
	},
	"agent as a tool": func(a *app) { nested(a, "specialist", research("specialist"), billing()) },
	"tools in plain text": func(a *app) {
		outer, inner := research("delegate_work_to_coworker"), billing()
		outer.inText, inner.inText = true, true
		nested(a, "delegate_work_to_coworker", outer, inner)
	},
	"pasted output": func(a *app) { a.run(billing(), user("Context: "+last(a.run(research(), complaint)))) },
	"typed answers": func(a *app) { a.run(billing("final_result"), a.run(research("final_result"), complaint)...) },
	"answer named for its type": func(a *app) {
		a.run(billing("Outcome"), a.run(research("transfer_to_billing"), complaint)...)
	},
	"question tool": func(a *app) { a.run(billing("ask_user"), a.run(research("transfer_to_billing"), complaint)...) },
	"a last word after the handoff": func(a *app) {
		a.run(billing(), a.run(research("handoff_to_agent"), complaint)...)
	},
	"late guardrail": func(a *app) {
		history := a.run(research("transfer_to_billing"), complaint)
		a.run(agent{prompt: "Is this safe?"}, complaint)
		a.run(billing(), history...)
	},
	"guardrail": func(a *app) {
		a.run(agent{prompt: "Is this safe?"}, complaint)
		swarm(a)
	},
}

// rig is a project with one app.
type rig struct {
	*WithT
	t      *testing.T
	dir    string
	format *chat.Format
	stream bool
}

// newRig takes pairs of old and new text, which edit the project's files.
func newRig(t *testing.T, edits ...string) *rig {
	r := &rig{WithT: NewWithT(t), t: t, dir: t.TempDir()}
	spec, _ := filepath.Abs("../../../../openapi/billing.yaml")
	r.Expect(os.Mkdir(filepath.Join(r.dir, "scenarios"), 0o755)).To(Succeed())
	for name, text := range map[string]string{"baton.yaml": fmt.Sprintf(projectFile, spec),
		"scenarios/s.yaml": scenarioFile} {
		r.Expect(os.WriteFile(filepath.Join(r.dir, name), []byte(strings.NewReplacer(edits...).Replace(text)), 0o644)).
			To(Succeed())
	}
	return r
}

func (r *rig) try(m model, pattern func(*app), flags ...string) (*harness.Report, error) {
	endpoint := httptest.NewServer(m)
	defer endpoint.Close()
	r.t.Setenv("OPENAI_BASE_URL", endpoint.URL+"/v1")
	r.t.Setenv("ANTHROPIC_BASE_URL", endpoint.URL)
	return harness.Run(r.t.Context(), harness.Config(r.dir), harness.Flags(flags...),
		harness.Agent("support", func(ctx context.Context, in harness.Input) (any, error) {
			a := &app{ctx: ctx, in: in, format: cmp.Or(r.format, chat.Completions), stream: r.stream,
				tools: map[string]func(object) string{}}
			pattern(a)
			return cmp.Or(a.shows, "Goodbye. Which customer id or invoice is next?"), nil
		}))
}

// run returns the cases chain, without/customer_id and without/invoice_id.
func (r *rig) run(m model, pattern func(*app), flags ...string) []*harness.Result {
	r.t.Helper()
	report, err := r.try(m, pattern, flags...)
	r.Expect(err).NotTo(HaveOccurred())
	return report.Cases
}

func blames(result *harness.Result) (all []string) {
	for _, f := range result.Findings {
		all = append(all, strings.TrimSpace(f.Agent+" "+f.Rule+" "+f.Value))
	}
	return all
}

func callers(result *harness.Result) (all []string) {
	for _, e := range result.Events {
		if e.Kind == trace.Called && e.Call.API != "" {
			all = append(all, e.Agent+" "+e.Call.Op)
		}
	}
	return all
}
