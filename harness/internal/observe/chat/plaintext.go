package chat

import (
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

// Observation opens a tool's result in the plain-text protocol that frameworks use for a model with no tool calling:
// "Action: NAME", "Action Input: ARGUMENTS", then this.
const Observation = "Observation:"

var textCall = value.Pattern(`(?s)(?:^|\n)Action: *([^\n]+)\n+Action Input: *(.*?)\s*(?:\nObservation:|$)`)

// CallInText returns the call that a model's text makes in the plain-text protocol.
func CallInText(text string) (call Message, found bool) {
	if !strings.Contains(text, "Action Input:") {
		return Message{}, false
	}
	parts := textCall().FindStringSubmatch(text)
	if parts == nil {
		return Message{}, false
	}
	return Message{Role: Call, Tool: strings.TrimSpace(parts[1]), Text: parts[2]}, true
}

// callSyntax matches a call as models write it when their server fails to parse it. Its one filled group is the tool.
var callSyntax = value.Pattern(`(?m)"(?:name|tool|function)": *"([\w.-]+)",\s*"(?:arg|param|input)|` +
	`\},\s*"name": *"([\w.-]+)"\s*\}|` +
	`<(?:function=|invoke name="|tool_call>\s*)([\w.-]+)|\[TOOL_CALLS\]([\w.-]+)|to=functions\.([\w-]+)|` +
	`[|｜]>(?:functions\.)?([\w-]+)|` +
	`^\[?(?:print\()?(?:\w+\.)?([\w-]+)\((?:\w+ ?=|["'{])`)

// MiswrittenCall returns the offered tool that an answer calls in its text, where it had to make a real call, or "".
func (r *Response) MiswrittenCall(offered []Tool) string {
	if len(offered) == 0 || len(r.Calls()) > 0 {
		return ""
	}
	for _, groups := range callSyntax().FindAllStringSubmatch(afterThinking(r.Text()), -1) {
		name := strings.Join(groups[1:], "")
		if slices.ContainsFunc(offered, func(t Tool) bool { return t.Name == name }) {
			return name
		}
	}
	return ""
}

// ResultInText returns the last result that a text holds in the plain-text protocol.
func ResultInText(text string) (result Message, found bool) {
	at := strings.LastIndex(text, Observation)
	if at < 0 {
		return Message{}, false
	}
	return Message{Role: Result, Text: strings.TrimSpace(text[at+len(Observation):])}, true
}

// thinkingEnds close the reasoning that a server has left in a model's text. The tag that opens it may be the
// prompt's, and so be absent.
var thinkingEnds = []string{"</think>", "</thinking>", "[/THINK]"}

// afterThinking returns what a model says once it has reasoned.
func afterThinking(text string) string {
	for _, tag := range thinkingEnds {
		if _, answer, found := strings.Cut(text, tag); found {
			return answer
		}
	}
	return text
}

// Spoken returns a model's text less a Markdown fence, and less its reasoning, whether that stands in tags or in the
// plain-text protocol.
func Spoken(text string) string {
	text = afterThinking(text)
	if _, answer, found := strings.Cut(text, "Final Answer:"); found {
		text = answer
	}
	text = strings.TrimSpace(text)
	if inner, isFenced := strings.CutSuffix(text, "```"); isFenced && strings.HasPrefix(inner, "```") {
		_, text, _ = strings.Cut(inner, "\n")
	}
	return text
}

// Transcript returns messages as a list of objects with a role and a content.
func Transcript(messages []Message) []any {
	list := make([]any, len(messages))
	for i, m := range messages {
		item := map[string]any{"role": string(m.Role), "content": m.Content()}
		if m.Tool != "" {
			item["tool"] = m.Tool
		}
		list[i] = item
	}
	return list
}
