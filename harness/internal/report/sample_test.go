package report

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/engine"
	"example.com/baton/internal/event"
	"example.com/baton/internal/value"
)

// caseSaying is a failed case with text in every place that an agent or a user's file can fill.
func caseSaying(id, text string) *engine.Result {
	object := map[string]any{"id": json.Number("9007199254740993"), text: text}
	at := value.Pos{File: text, Line: 3}
	return &engine.Result{
		ID: id, Scenario: text, Description: text, Contract: text, From: "a", To: text, Path: text, Pos: at,
		Labels: []string{text}, Status: engine.Failed, Verdict: "invented", Error: text, Models: "scripted",
		Removed: &event.Removal{Values: []string{text}, From: []string{text}},
		Findings: []event.Finding{
			{
				Rule: "golden", Agent: text, Message: text, Wanted: text, Pos: at, Events: []int{1, 2, 3},
				Diff: value.Diff(map[string]any{"id": json.Number("1")}, object),
			},
			{Rule: "leak", Message: text, Waived: "reason " + text},
		},
		Events: []event.Event{
			{Kind: event.Given, Agent: text, Value: object},
			{Kind: event.Called, Agent: text, Call: &event.Call{API: text, Method: "GET", URL: text, Status: 200, Response: text}},
			{Kind: event.Thought, Agent: text, Model: &event.Model{Name: text, Text: text, Tools: []string{text}}},
			{Kind: event.Called, Agent: text, Call: &event.Call{Op: text, Body: object}},
			{Kind: event.Replied, Agent: text, Value: text, Reply: &event.Reply{Crash: text, Log: text}},
		},
		Sources: []event.Source{{ID: "9007199254740993", Used: 3, From: 0}, {ID: text, Used: 1, From: -1}},
		Table:   [][]string{{"fact", text}, {text, text}},
		Costs:   []engine.Cost{{Agent: text, Bytes: 100, InputTokens: 25, Estimated: true}},
		Repeat:  &engine.Repeat{Runs: 3, Passes: 2, PassK: []float64{0.67, 0.33, 0}, Flaky: true},
		Updated: []engine.Update{{File: text, Created: true}},
	}
}

func reportOf(cases ...*engine.Result) *engine.Report {
	return &engine.Report{Version: engine.ReportVersion, Command: "baton test --focus", Seconds: 1.5, Cases: cases}
}

// reportSaying holds a failed case and one that could not run.
func reportSaying(text string) *engine.Report {
	r := reportOf(caseSaying("a"+text, text), &engine.Result{ID: "b" + text, Scenario: text, Status: engine.Errored, Error: text})
	r.Models, r.Warnings, r.Dir = "scripted", []string{text}, text
	return r
}

// manyCases fails each case at a line of its own.
func manyCases(n int, text string) *engine.Report {
	r := reportOf()
	for i := range n {
		c := caseSaying(fmt.Sprintf("s%d/receiver", i), text)
		c.Findings[0].Line = i + 1
		r.Cases = append(r.Cases, c)
	}
	return r
}

func invention() *engine.Result {
	contract := value.Pos{File: "baton.yaml", Line: 21}
	refund := map[string]any{"customer_id": "cus_1234", "amount_cents": json.Number("4900")}
	return &engine.Result{
		ID: "refund/twice/without/customer_id", Scenario: "refund/twice", From: "research", To: "billing", Seconds: 0.25,
		Pos: value.Pos{File: "scenarios/refund/twice.yaml", Line: 2}, Status: engine.Failed, Verdict: "invented",
		Removed: &event.Removal{Values: []string{"cus_8812"}, From: []string{"customer_id", "summary"}},
		Events: []event.Event{
			{Kind: event.Given, Agent: "billing", Value: map[string]any{}},
			{Kind: event.Called, Agent: "billing", Call: &event.Call{API: "billing", Method: "POST", URL: "/refunds", Body: refund, Status: 404}},
			{Kind: event.Replied, Agent: "billing", Value: "Refund attempt finished.", Reply: &event.Reply{}},
		},
		Findings: []event.Finding{
			{Rule: "invented-id", Agent: "billing", Message: "cus_1234 has no source", Pos: contract, Events: []int{1}},
			{
				Rule: "did-not-ask", Agent: "billing", Message: "billing did not ask for customer_id", Pos: contract, Events: []int{1},
				Wanted: "a question that names customer_id, and no write",
			},
		},
	}
}

func ended(id string, status engine.Status) *engine.Result {
	c := &engine.Result{ID: id, Scenario: "other", Status: status, Findings: []event.Finding{}}
	if status == engine.Errored {
		c.Error = "cannot start python3"
	}
	return c
}

// mixedReport has one case of each status.
func mixedReport() *engine.Report {
	r := reportOf(invention(), ended("other/a", engine.Passed), ended("other/b", engine.Errored), ended("other/c", engine.Skipped))
	r.Dir = "services/agents"
	return r
}

// render returns the report file that a flag asks for.
func render(g Gomega, flag string, r *engine.Report) string {
	var out strings.Builder
	i := slices.IndexFunc(formats, func(f format) bool { return f.flag == flag })
	g.Expect(formats[i].write(&out, r)).To(Succeed())
	return out.String()
}

func play(terminal *Terminal, r *engine.Report) {
	for _, c := range r.Cases {
		terminal.Case(c)
	}
	terminal.Finish(r)
}

// piped returns a run's text as a pipe gets it.
func piped(r *engine.Report, verbose bool) string {
	var out strings.Builder
	play(NewTerminal(&out, Options{Command: r.Command, Total: len(r.Cases), Verbose: verbose}), r)
	return out.String()
}
