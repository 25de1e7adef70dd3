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
func judge(r record) Case {
	parsed, conversation, problem := readRecord(r)
	if problem != nil {
		return Case{unread: problem}
	}
	at := r.pos
	out := Case{Result: &result.Result{ID: r.name(), Kind: "log", Pos: at, Status: result.Passed}}
	if id := (value.Loc{"id"}).In(parsed); !value.Blank(id) {
		out.ID = value.Text(id)
	}
	events, calls := eventsOf(conversation)
	out.Calls = calls
	findings := rules.Judge(trace.New(events), rules.Contracts{Pos: at}).Findings
	if findings == nil {
		return out
	}
	hide := redact.Secrets{}.ForEvents(events)
	for _, f := range findings {
		out.Events = append(out.Events, redact.Event(events[f.Events[0]], hide))
		f.Value, f.Message, f.Events = hide.Text(f.Value), hide.Text(f.Message), []int{len(out.Events) - 1}
		out.Status, out.Findings = result.Failed, append(out.Findings, f)
	}
	return out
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
			open[m.ID], calls = m.Content(), calls+1
			events = append(events, trace.Event{Kind: trace.Called, Agent: agent, Call: &trace.Call{Op: m.Tool, Body: open[m.ID]}})
		case chat.Result:
			events = append(events, trace.Event{Kind: trace.Called, Agent: agent, Staged: true, Call: &trace.Call{Body: open[m.ID], Response: m.Text}})
		}
	}
	return events, calls
}
