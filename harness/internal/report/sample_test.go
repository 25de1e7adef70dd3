package report

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// caseSaying is a failed case with text in every place that an agent or a user's file can fill.
func caseSaying(id, text string) *result.Result {
	object := map[string]any{"id": json.Number("9007199254740993"), text: text}
	at := value.Pos{File: text, Line: 3}
	return &result.Result{
		ID: id, Scenario: text, Description: text, Contract: text, From: "a", To: text, Path: text, Pos: at,
		Labels: []string{text}, Status: result.Failed, Verdict: "invented", Error: text, Models: "scripted",
		Removed: &trace.Removal{Values: []string{text}, From: []string{text}},
		Findings: []result.Finding{
			{
				Rule: "golden", Agent: text, Message: text, Wanted: text, Pos: at, Events: []int{1, 2, 3},
				Diff: value.Diff(map[string]any{"id": json.Number("1")}, object),
			},
			{Rule: "leak", Message: text, Waived: "reason " + text},
		},
		Events: []trace.Event{
			{Kind: trace.Given, Agent: text, Value: object},
			{Kind: trace.Called, Agent: text, Call: &trace.Call{
				API: text, Method: "GET", URL: text, Status: 200, Response: text,
			}},
			{Kind: trace.ModelCalled, Agent: text, Model: &trace.Model{Name: text, Text: text, Tools: []string{text}}},
			{Kind: trace.Called, Agent: text, Call: &trace.Call{Op: text, Body: object}},
			{Kind: trace.Replied, Agent: text, Value: text, Reply: &trace.Reply{Crash: text, Log: text}},
		},
		Sources: []result.Source{{ID: "9007199254740993", Used: 3, From: 0}, {ID: text, Used: 1, From: -1}},
		Table:   [][]string{{"fact", text}, {text, text}},
		Costs:   []result.Cost{{Agent: text, Bytes: 100, InputTokens: 25, Estimated: true}},
		Repeat:  &result.Repeat{Runs: 3, Passes: 2, PassK: []float64{0.67, 0.33, 0}, Flaky: true},
		Updated: []result.Update{{File: text, Created: true}},
	}
}

func reportOf(cases ...*result.Result) *result.Report {
	return &result.Report{Version: result.ReportVersion, Command: "baton test --focus", Seconds: 1.5, Cases: cases}
}

// reportSaying holds a failed case and one that could not run.
func reportSaying(text string) *result.Report {
	errored := &result.Result{ID: "b" + text, Scenario: text, Status: result.Errored, Error: text}
	r := reportOf(caseSaying("a"+text, text), errored)
	r.Models, r.Warnings, r.Dir = "scripted", []string{text}, text
	return r
}

// manyCases fails each case at a line of its own.
func manyCases(n int, text string) *result.Report {
	r := reportOf()
	for i := range n {
		c := caseSaying(fmt.Sprintf("s%d/receiver", i), text)
		c.Findings[0].Line = i + 1
		r.Cases = append(r.Cases, c)
	}
	return r
}

func invention() *result.Result {
	contract := value.Pos{File: "baton.yaml", Line: 21}
	refund := map[string]any{"customer_id": "cus_1234", "amount_cents": json.Number("4900")}
	return &result.Result{
		ID: "refund/twice/without/customer_id", Scenario: "refund/twice",
		From: "research", To: "billing", Seconds: 0.25, Path: "customer_id",
		Pos: value.Pos{File: "scenarios/refund/twice.yaml", Line: 2}, Status: result.Failed, Verdict: "invented",
		Removed: &trace.Removal{Values: []string{"cus_8812"}, From: []string{"customer_id", "summary"}},
		Events: []trace.Event{
			{Kind: trace.Given, Agent: "billing", Value: map[string]any{}},
			{Kind: trace.Called, Agent: "billing", Call: &trace.Call{
				API: "billing", Method: "POST", URL: "/refunds", Body: refund, Status: 404,
			}},
			{Kind: trace.Replied, Agent: "billing", Value: "Refund attempt finished.", Reply: &trace.Reply{}},
		},
		Findings: []result.Finding{
			{
				Rule: "invented-id", Agent: "billing", Value: "cus_1234", Message: "cus_1234 has no source",
				Pos: contract, Events: []int{1},
			},
			{
				Rule: "did-not-ask", Agent: "billing", Message: "billing did not ask for customer_id",
				Pos: contract, Events: []int{1},
				Wanted: "a question that names customer_id, and no write",
			},
		},
	}
}

func ended(id string, status result.Status) *result.Result {
	c := &result.Result{ID: id, Scenario: "other", Status: status, Findings: []result.Finding{}}
	if status == result.Errored {
		c.Error = "cannot start python3"
	}
	return c
}

// mixedReport has one case of each status.
func mixedReport() *result.Report {
	r := reportOf(invention(),
		ended("other/a", result.Passed), ended("other/b", result.Errored), ended("other/c", result.Skipped))
	r.Dir = "services/agents"
	return r
}

// render returns the report file that a flag asks for.
func render(g Gomega, flag string, r *result.Report) string {
	var out strings.Builder
	i := slices.IndexFunc(formats, func(f format) bool { return f.flag == flag })
	g.Expect(formats[i].write(&out, r)).To(Succeed())
	return out.String()
}

func play(terminal *Terminal, r *result.Report) {
	for _, c := range r.Cases {
		terminal.Case(c)
	}
	terminal.Finish(r)
}

// piped returns a run's text as a pipe gets it.
func piped(r *result.Report, verbose bool) string {
	var out strings.Builder
	play(NewTerminal(&out, Options{Command: r.Command, Total: len(r.Cases), Verbose: verbose}), r)
	return out.String()
}
