//go:build frameworks

package frameworks_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/result"
)

// TestFromSpansToAPassingTest goes the whole way from an incident to a test that guards against it.
func TestFromSpansToAPassingTest(t *testing.T) {
	g := NewWithT(t)
	baton := filepath.Join(t.TempDir(), "baton")
	built, err := exec.Command(cmp.Or(os.Getenv("GO"), "go"), "build", "-o", baton, "../../harness/cmd/baton").
		CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), string(built))
	model := httptest.NewServer(http.HandlerFunc(answerAsAModel))
	defer model.Close()
	t.Setenv("OPENAI_BASE_URL", model.URL+"/v1")
	t.Setenv("OPENAI_API_KEY", "stand-in")

	// The flawed app serves a customer, and exports its spans. Baton only stands in for its billing API here.
	t.Setenv("FLAWED", "1")
	spans := filepath.Join(t.TempDir(), "spans.jsonl")
	production := newProject(t, baton, "HERE/python/export_spans.py HERE/python/openai_agents_app.py "+spans, `
    agents: {research: {has_tool: list_invoices}, billing: {has_tool: issue_refund}}
contracts: {desk: {from: desk.research, to: desk.billing}}`)
	production.write("scenarios/customer.yaml", `contract: desk
data: {billing: {/invoices: [
  {id: inv_7301, customer_id: cus_5520, subscription_id: sub_904, period: 2026-02, amount_cents: 4900, status: paid}]}}
input: I am kim@mail.test, and I was charged twice on subscription sub_904.`)
	production.run(1, "test", "--live")

	team := newProject(t, baton, "HERE/python/openai_agents_app.py", "")
	incident := team.report(1, "audit", spans).Cases[0]
	g.Expect(incident.Findings).To(HaveEach(HaveField("Rule", "not-delivered")))

	g.Expect(team.run(0, "learn", "--trace", spans, "--case", incident.ID, "--name", "incident")).
		To(ContainSubstring("baton test --record --update"))
	scenario, err := os.ReadFile(filepath.Join(team.dir, "scenarios/incident.yaml"))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(string(scenario)).To(And(ContainSubstring("user1@example.com"), Not(ContainSubstring("kim@"))))
	g.Expect(team.report(1, "test", "--focus", "chain").Cases[0].Findings).
		To(ContainElement(And(HaveField("Rule", "not-delivered"), HaveField("Value", "inv_7301"))))

	// Once the app is mended, the scenario is recorded afresh, and then passes with no model.
	t.Setenv("FLAWED", "")
	withoutScript, _, _ := strings.Cut(string(scenario), "\nmodel:")
	team.write("scenarios/incident.yaml", withoutScript)
	team.run(0, "test", "--record", "--update")
	model.Close()
	team.run(0, "test")
}

// answerAsAModel speaks the Responses API. Its billing agent refunds the invoice if it has been shown one.
func answerAsAModel(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	has := func(text string) bool { return strings.Contains(string(body), text) }
	call := func(tool, arguments string) string {
		return fmt.Sprintf(`{"type":"function_call","call_id":"call_%s","name":%[1]q,"arguments":%q}`, tool, arguments)
	}
	say := func(text string) string {
		const format = `{"type":"message","id":"msg_1","role":"assistant","status":"completed",` +
			`"content":[{"type":"output_text","text":%q,"annotations":[]}]}`
		return fmt.Sprintf(format, text)
	}
	var item string
	switch isBilling := has("issue_refund"); {
	case !isBilling && !has("call_list_invoices"):
		item = call("list_invoices", `{"subscription_id":"sub_904"}`)
	case !isBilling:
		item = call("transfer_to_billing", `{}`)
	case has("call_issue_refund"):
		item = say("The duplicate is refunded.")
	case !has("inv_7301"):
		item = say("Which invoice should I refund?")
	default:
		item = call("issue_refund", `{"customer_id":"cus_5520","invoice_id":"inv_7301","amount_cents":4900}`)
	}
	// A response repeats the request's prompt and tools, and the instrumentor takes them from there.
	var request struct{ Instructions, Tools json.RawMessage }
	if err := json.Unmarshal(body, &request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"id":"resp_1","object":"response","model":"stand-in","status":"completed",`+
		`"instructions":%s,"tools":%s,"output":[%s]}`, request.Instructions, request.Tools, item)
}

// A project is a temporary folder in which the baton command runs one Python app.
type project struct {
	t          *testing.T
	baton, dir string
}

// newProject writes a project whose app is Python with these arguments. more follows the app's own keys.
func newProject(t *testing.T, baton, arguments, more string) project {
	here, err := os.Getwd()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	p := project{t, baton, t.TempDir()}
	p.write("baton.yaml", strings.ReplaceAll(`version: 1
apis:
  billing: {spec: HERE/../../openapi/billing.yaml}
apps:
  desk:
    run: HERE/python/.venv/bin/python `+arguments+`
    timeout: 2m`+more, "HERE", here))
	return p
}

func (p project) write(name, text string) {
	g, file := NewWithT(p.t), filepath.Join(p.dir, name)
	g.Expect(os.MkdirAll(filepath.Dir(file), 0o777)).To(Succeed())
	g.Expect(os.WriteFile(file, []byte(text+"\n"), 0o666)).To(Succeed())
}

// run runs baton, expects an exit code, and returns what it printed.
func (p project) run(exitCode int, arguments ...string) string {
	p.t.Helper()
	command := exec.Command(p.baton, arguments...)
	command.Dir = p.dir
	output, _ := command.CombinedOutput() // The exit code is checked instead.
	p.t.Logf("baton %s\n%s", strings.Join(arguments, " "), output)
	NewWithT(p.t).Expect(command.ProcessState.ExitCode()).To(Equal(exitCode))
	return string(output)
}

func (p project) report(exitCode int, arguments ...string) (report result.Report) {
	p.t.Helper()
	g := NewWithT(p.t)
	p.run(exitCode, append(arguments, "--json-report", "report.json")...)
	data, err := os.ReadFile(filepath.Join(p.dir, "report.json"))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(json.Unmarshal(data, &report)).To(Succeed())
	return report
}
