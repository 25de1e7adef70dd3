package audit

import (
	"slices"

	"example.com/baton/harness/internal/chat"
	"example.com/baton/harness/internal/engine"
	"example.com/baton/harness/internal/rules"
	"example.com/baton/internal/event"
	"example.com/baton/internal/value"
)

const agent = "assistant"

var roles = []string{"system", "developer", "user", "assistant", "tool", "function"}

func judge(at value.Pos, line []byte) Case {
	parsed, err := value.ParseJSON(line)
	if err != nil {
		return unreadable(at.Errorf("this line is not JSON: %v", err).WithFix("put each conversation on one line"))
	}
	messages, _ := value.Loc{"messages"}.In(parsed).([]any)
	for _, message := range messages { // The assistant under another name would pass for a source.
		if role := (value.Name{Text: value.Text(value.Loc{"role"}.In(message)), Pos: at}); !slices.Contains(roles, role.Text) {
			return unreadable(role.Unknown("role", roles))
		}
	}
	conversation := chat.ReadLog(messages)
	if len(conversation) == 0 {
		return unreadable(at.Errorf("this line has no messages").WithFix(`write {"id": …, "messages": […]}, in OpenAI's chat format`))
	}
	out := Case{Result: &engine.Result{ID: at.String(), Kind: "log", Pos: at, Status: engine.Passed}}
	if id := (value.Loc{"id"}).In(parsed); !value.Blank(id) {
		out.ID = value.Text(id)
	}
	c := &rules.Case{Pos: at}
	c.Events, out.Calls = eventsOf(conversation)
	findings := rules.JudgeLog(c).Findings
	if findings == nil {
		return out
	}
	hide := rules.Redactor(c)
	for _, f := range findings {
		out.Events = append(out.Events, c.Events[f.Events[0]].Redacted(hide))
		f.Value, f.Message, f.Events = hide.Text(f.Value), hide.Text(f.Message), []int{len(out.Events) - 1}
		out.Status, out.Findings = engine.Failed, append(out.Findings, f)
	}
	return out
}

// eventsOf turns a conversation into events. A tool's result is staged where it arrives, so it is no
// source for a call that the model made in the same turn.
func eventsOf(conversation []chat.Message) (events []event.Event, calls int) {
	open := map[string]any{} // the arguments of each call, by its id
	for _, m := range conversation {
		switch m.Role {
		case chat.System, chat.User:
			events = append(events, event.Event{Kind: event.Given, Agent: agent, Value: m.Text})
		case chat.Call:
			open[m.ID], calls = m.Content(), calls+1
			events = append(events, event.Event{Kind: event.Called, Agent: agent, Call: &event.Call{Op: m.Tool, Body: open[m.ID]}})
		case chat.Result:
			events = append(events, event.Event{Kind: event.Called, Agent: agent, Staged: true, Call: &event.Call{Body: open[m.ID], Response: m.Text}})
		}
	}
	return events, calls
}
