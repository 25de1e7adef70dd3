package audit

import (
	"example.com/baton/harness/internal/chat"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/harness/internal/rules"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

const agent = "assistant"

// judge applies the rules to the conversation in one record.
func judge(r record, secrets redact.Secrets) Case {
	parsed, conversation, problem := readRecord(r)
	if problem != nil {
		return Case{unread: problem}
	}
	at := r.pos
	out := Case{Result: &result.Result{ID: r.name(), Kind: "log", Pos: at, Status: result.Passed}}
	if id := (value.Loc{"id"}).In(parsed); !value.Blank(id) {
		out.ID = withoutCredentials(value.Text(id), secrets)
	}
	events, calls := eventsOf(conversation)
	out.Calls = calls
	findings := rules.Judge(trace.New(events), rules.Contracts{Pos: at}).Findings
	if findings == nil {
		return out
	}
	for _, f := range findings {
		out.Events = append(out.Events, events[f.Events[0]])
		f.Events = []int{len(out.Events) - 1} // The report keeps only the calls that are at fault.
		out.Findings = append(out.Findings, f)
	}
	out.Status = result.Failed
	redact.Result(out.Result, secrets.ForEvents(events))
	return out
}

// withoutCredentials hides the credentials in a conversation's id. It spares digits that pass for a card number.
func withoutCredentials(id string, secrets redact.Secrets) string {
	if value.AllDigits(id) {
		return id
	}
	return secrets.Environment.Redactor().Text(id)
}

// eventsOf turns a conversation into events. A tool's result is staged where it arrives, so it is no
// source for a call that the model made in the same turn.
func eventsOf(conversation []chat.Message) (events []trace.Event, calls int) {
	open := map[string]any{} // the arguments of each call, by its id
	for _, m := range conversation {
		switch m.Role {
		case chat.System, chat.User:
			events = append(events, trace.Event{Kind: trace.Given, Agent: agent, Value: m.Text})
		case chat.Call:
			calls++
			open[m.ID] = m.Content()
			call := &trace.Call{Op: m.Tool, Body: open[m.ID]}
			events = append(events, trace.Event{Kind: trace.Called, Agent: agent, Call: call})
		case chat.Result:
			call := &trace.Call{Body: open[m.ID], Response: m.Text}
			events = append(events, trace.Event{Kind: trace.Called, Agent: agent, Staged: true, Call: call})
		}
	}
	return events, calls
}
