package watch_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/base64"
	"io"
	"net/http"
	"slices"
	"strings"

	"example.com/baton/harness"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

type object = map[string]any

// app is one run of a framework's app. Its conversation is in the normal form, and goes out in any format.
type app struct {
	ctx    context.Context
	in     harness.Input
	format *chat.Format
	stream bool
	stored bool // it sends previous_response_id in place of the history
	local  bool // its tools call no API
	tools  map[string]func(args object) string
	shows  string // what its user gets, if that matters
	// reasoning is encrypted, and goes before the history in each request.
	reasoning string

	previous string
	sent     int
}

type agent struct {
	prompt string
	tools  []string
	inText bool
}

const builtIn = "web_search"

func user(text string) chat.Message { return chat.Message{Role: chat.User, Text: text} }

func (a *app) send(method, url, token string, body any) []byte {
	var payload io.Reader
	if body != nil {
		payload = bytes.NewReader(value.JSON(body))
	}
	request, _ := http.NewRequestWithContext(a.ctx, method, url, payload)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+a.in.Getenv(token))
	response, err := a.in.Client.Do(request)
	if err != nil {
		panic(err)
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return answer
}

func (a *app) api(method, path string, body any) string {
	return string(a.send(method, a.in.Getenv("BILLING_URL")+path, "BILLING_TOKEN", body))
}

func (a *app) use(call chat.Message) string {
	args, _ := call.Content().(object)
	switch tool := a.tools[call.Tool]; {
	case tool != nil:
		return tool(args)
	case call.Tool == "find_invoice" && a.local:
		return `{"id":"inv_41","customer_id":"cus_8812"}`
	case call.Tool == "find_invoice":
		return a.api("GET", "/invoices?period="+value.Text(args["period"]), nil)
	case call.Tool == "get_invoice":
		return a.api("GET", "/invoices/"+value.Text(args["invoice_id"]), nil)
	case call.Tool == "issue_refund" && !a.local:
		return a.api("POST", "/refunds", args)
	}
	return "Accepted."
}

// run lets an agent work until it answers, or calls a tool that ends its part.
func (a *app) run(who agent, history ...chat.Message) []chat.Message {
	for {
		said := a.ask(who, history)
		history = append(slices.Clip(history), said.Messages...)
		a.previous, a.sent = said.ID, len(history)
		calls := said.Calls()
		if _, action, ok := strings.Cut(said.Text(), "Action: "); ok {
			tool, args, _ := strings.Cut(action, "\nAction Input: ")
			history[len(history)-1].Text += "\nObservation: " + a.use(chat.Message{Tool: tool, Text: args})
			continue
		}
		ends := len(calls) == 0
		for _, call := range calls {
			history = append(history, chat.Message{Role: chat.Result, ID: call.ID, Tool: call.Tool, Text: a.use(call)})
			ends = ends || slices.ContainsFunc([]string{"transfer_", "final_", "ask_user", "Outcome"},
				func(s string) bool { return strings.HasPrefix(call.Tool, s) })
		}
		if ends {
			return history
		}
	}
}

func (a *app) ask(who agent, history []chat.Message) *chat.Response {
	body := object{"model": "test", "stream": a.stream}
	var tools, items []any
	for _, name := range who.tools {
		if who.inText {
			who.prompt += "\nTool Name: " + name
		} else if name == builtIn {
			tools = append(tools, object{"type": name})
		} else if tools = append(tools, object{"type": "function", "name": name}); a.format == chat.Completions {
			tools[len(tools)-1] = object{"type": "function", "function": object{"name": name}}
		}
	}
	if a.stored && a.previous != "" {
		body["previous_response_id"], history = a.previous, history[a.sent:]
	}
	if a.reasoning != "" {
		sealed := base64.StdEncoding.EncodeToString([]byte(a.reasoning))
		items = append(items, object{"type": "reasoning", "encrypted_content": sealed})
	}
	for _, m := range history {
		items = append(items, a.item(m))
	}
	body["tools"] = tools
	url := a.in.Getenv("OPENAI_BASE_URL")
	switch a.format {
	case chat.Completions:
		body["messages"] = append([]any{object{"role": "system", "content": who.prompt}}, items...)
	case chat.Responses:
		body["instructions"], body["input"] = who.prompt, items
	default:
		body["system"], body["messages"], url = who.prompt, items, a.in.Getenv("ANTHROPIC_BASE_URL")+"/v1"
	}
	answer := a.send("POST", url+a.format.Path, "OPENAI_API_KEY", body)
	if joined, err := a.format.JoinEvents(eventsOf(a.format, answer)); a.stream && err == nil {
		answer = joined
	}
	said, err := a.format.ParseResponse(answer)
	if err != nil {
		panic(string(answer))
	}
	return said
}

func (a *app) item(m chat.Message) object {
	forms := map[chat.Role]map[*chat.Format]object{
		chat.Call: {
			chat.Completions: {"role": "assistant",
				"tool_calls": []any{object{"id": m.ID, "function": object{"name": m.Tool, "arguments": m.Text}}}},
			chat.Responses: {"type": "function_call", "call_id": m.ID, "name": m.Tool, "arguments": m.Text},
			chat.Messages: {"role": "assistant",
				"content": []any{object{"type": "tool_use", "id": m.ID, "name": m.Tool, "input": m.Content()}}},
		},
		chat.Result: {
			chat.Completions: {"role": "tool", "tool_call_id": m.ID, "content": m.Text},
			chat.Responses:   {"type": "function_call_output", "call_id": m.ID, "output": m.Text},
			chat.Messages: {"role": "user",
				"content": []any{object{"type": "tool_result", "tool_use_id": m.ID, "content": m.Text}}},
		},
	}
	if item := forms[m.Role][a.format]; item != nil {
		return item
	}
	return object{"role": string(m.Role), "content": m.Text}
}

func eventsOf(f *chat.Format, stream []byte) (events []chat.Event) {
	in := bufio.NewReader(bytes.NewReader(stream))
	for err := error(nil); err == nil; {
		var e *chat.Event
		if e, _, err = f.ReadEvent(in); e != nil {
			events = append(events, *e)
		}
	}
	return events
}
