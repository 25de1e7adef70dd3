package logs

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// checkCalls makes sure that no tool call of a record goes unjudged. It looks for all that is shaped like a call, in
// any format and anywhere in the record, and wants as many calls in the conversation. It also decodes arguments that
// were encoded twice.
func checkCalls(logged object, conversation []chat.Message, formatName string) *unread {
	var read []chat.Message
	for i, m := range conversation {
		switch m.Role {
		case chat.Call:
			arguments, ok := decodeArguments(m.Text)
			if !ok {
				return &unread{
					cause:  "a tool call's arguments are not whole JSON",
					detail: m.Tool + " has " + value.Short(m.Text),
					fix:    "log the arguments uncut, as a JSON object",
				}
			}
			conversation[i].Text = arguments
			read = append(read, conversation[i])
		case chat.Assistant:
			if mark := callMark(m.Text); mark != "" {
				return &unread{cause: "a tool call stands in the assistant's text, as " + mark, fix: formatFix}
			}
		}
	}
	search := callSearch{read: sync.OnceValue(func() map[string]bool { return spellCalls(read) })}
	search.visit(logged)
	if search.count > len(read) || search.misplacedArguments {
		return &unread{
			cause:  "a tool call is in a shape or a place that the format " + formatName + " does not have",
			detail: fmt.Sprintf("the last of its %d is %s", search.count, value.Short(search.last)),
			fix:    formatFix,
		}
	}
	return nil
}

// spellCalls returns each call as its tool followed by its arguments.
func spellCalls(calls []chat.Message) map[string]bool {
	spelt := map[string]bool{}
	for _, call := range calls {
		spelt[call.Tool+value.Text(call.Content())] = true
	}
	return spelt
}

// decodeArguments returns the JSON object or list that text spells, however often it was encoded as a string.
func decodeArguments(text string) (arguments string, ok bool) {
	for strings.TrimSpace(text) != "" {
		v, err := value.ParseJSON([]byte(text))
		if err != nil {
			return "", false
		}
		switch v := v.(type) {
		case string:
			text = v
		case object, []any:
			return text, true
		default:
			return "", v == nil
		}
	}
	return "", true
}

// callMarks are how chat templates write a tool call into a model's text.
var callMarks = []string{"<tool_call>", "<function=", "<function_calls>", "[TOOL_CALLS]", "<|python_tag|>"}

func callMark(text string) string {
	if i := slices.IndexFunc(callMarks, func(mark string) bool { return strings.Contains(text, mark) }); i >= 0 {
		return callMarks[i]
	}
	return ""
}

var (
	// callKeys hold one call, or a list of them.
	callKeys = naming.SetOf(`tool_calls toolCalls tool_call toolCall function_call functionCall function_calls
		functionCalls toolUse tool_uses toolInvocations toolInvocation invalid_tool_calls`)
	// definitionKeys hold what a model is offered, and no call.
	definitionKeys = naming.SetOf("tools functions tool_choice toolConfig response_format")
)

func isResultType(kind string) bool {
	return strings.HasSuffix(kind, "tool_result") || strings.HasSuffix(kind, "_call_output")
}

func isCallType(kind string) bool {
	kind = strings.ReplaceAll(kind, "-", "_")
	return kind == "function_call" || kind == "dynamic_tool" ||
		strings.HasSuffix(kind, "tool_use") || strings.HasSuffix(kind, "tool_call")
}

// callSearch counts the tool calls in a record.
type callSearch struct {
	// read spells the calls that were read. Few records need that.
	read  func() map[string]bool
	count int
	last  any
	// misplacedArguments says that a call has data under another key than the one for its arguments.
	misplacedArguments bool
}

func (s *callSearch) visit(v any) {
	for _, item := range value.AsList(v) {
		s.visit(item)
	}
	o := value.AsObject(v)
	switch kind := value.AsString(o["type"]); {
	case o == nil || o["role"] == "tool" || isResultType(kind): // A tool's own data may hold anything.
		return
	case isCallType(kind) || o["toolCallId"] != nil:
		s.add(o)
		return
	}
	for key, field := range o {
		switch {
		case definitionKeys[key] || value.Blank(field):
		case !callKeys[key]:
			s.visit(field)
		case value.AsList(field) != nil:
			for _, call := range value.AsList(field) {
				s.add(call)
			}
		case value.AsObject(field) != nil && !isChoice(key, o) || holdsData(value.AsString(field)):
			s.add(field)
		}
	}
}

// isChoice reports whether a function_call is a request's setting, which names the function that the model must call.
func isChoice(key string, holder object) bool {
	return key == "function_call" && holder["functions"] != nil
}

func (s *callSearch) add(call any) {
	s.count++
	s.last = call
	fields, holder := value.AsObject(call), value.AsObject(call)
	if inner := value.AsObject(value.FirstField(fields, "function", "custom")); inner != nil {
		holder = inner
	}
	argumentsKey := "arguments"
	kind := value.AsString(fields["type"])
	if strings.HasSuffix(kind, "tool_use") || strings.HasPrefix(kind, "custom") {
		argumentsKey = "input"
	}
	if holder[argumentsKey] != nil {
		return
	}
	for _, o := range []object{fields, holder} {
		for key, field := range o {
			isArguments := key == "function" || key == "custom" ||
				s.read()[value.AsString(holder["name"])+value.Text(field)]
			s.misplacedArguments = s.misplacedArguments || !isArguments && holdsData(field)
		}
	}
	s.misplacedArguments = s.misplacedArguments || value.AsString(holder["name"]) == ""
}

// holdsData reports whether v is an object or a list with something in it, or a text that spells one.
func holdsData(v any) bool {
	if text, isText := v.(string); isText {
		return strings.Contains(text, "{")
	}
	return len(value.AsObject(v)) > 0 || len(value.AsList(v)) > 0
}
