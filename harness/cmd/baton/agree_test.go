//go:build frameworks

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// agrees [RULE...] runs the chain against the stand-in, and then audits the same model calls as spans. Both must
// break these rules, and no other that both can judge.
func agrees(ts *testscript.TestScript, _ bool, want []string) {
	s := &standIn{}
	s.serve(ts)
	check := func(arguments ...string) {
		_ = ts.Exec("baton", append(arguments, "--json-report", "agrees.json")...) // The report tells how it ended.
		var report result.Report
		ts.Check(json.Unmarshal([]byte(ts.ReadFile("agrees.json")), &report))
		var got []string
		for _, f := range report.Cases[0].Findings {
			if f.Rule != "golden" && f.Rule != "expectation" && !slices.Contains(got, f.Rule) {
				got = append(got, f.Rule)
			}
		}
		if !slices.Equal(got, want) || report.Cases[0].Status == result.Errored {
			ts.Fatalf("baton %s broke %v, and not %v. %s", arguments[0], got, want, report.Cases[0].Error)
		}
	}
	check("test", "--live", "--focus", "chain")
	ts.Check(os.WriteFile(ts.MkAbs("spans.json"), spansOf(s.answered), 0o600))
	check("audit", "spans.json")
}

// spansOf returns model calls in the GenAI convention. An agent is named for its first tool.
func spansOf(exchanges []exchange) []byte {
	type object = map[string]any
	attribute := func(key string, v any) any {
		return object{"key": key, "value": object{"stringValue": value.Text(v)}}
	}
	messagesOf := func(messages ...chat.Message) (list []any) {
		for _, m := range messages {
			role, part := string(m.Role), object{"type": "text", "content": m.Text}
			switch m.Role {
			case chat.Call:
				role, part = "assistant", object{"type": "tool_call", "id": m.ID, "name": m.Tool, "arguments": m.Text}
			case chat.Result:
				role, part = "tool", object{"type": "tool_call_response", "id": m.ID, "response": m.Text}
			}
			list = append(list, object{"role": role, "parts": []any{part}})
		}
		return list
	}
	var spans []any
	for i, x := range exchanges {
		if len(x.request.Tools) == 0 {
			continue // It is a guardrail's call.
		}
		spans = append(spans, object{
			"traceId": strings.Repeat("a", 32), "spanId": fmt.Sprintf("%016x", i+1),
			"startTimeUnixNano": fmt.Sprint(i+1, "000000000"), "endTimeUnixNano": fmt.Sprint(i+1, "500000000"),
			"attributes": []any{
				attribute("gen_ai.operation.name", "chat"),
				attribute("gen_ai.agent.name", x.request.Tools[0].Name),
				attribute("gen_ai.tool.definitions", string(value.JSON(x.request.Tools))),
				attribute("gen_ai.input.messages", messagesOf(x.request.Messages...)),
				attribute("gen_ai.output.messages", messagesOf(x.answer)),
			},
		})
	}
	return value.JSON(object{"resourceSpans": []any{object{"scopeSpans": []any{object{"spans": spans}}}}})
}
