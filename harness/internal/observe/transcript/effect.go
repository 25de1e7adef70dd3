package transcript

import (
	"regexp"
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// evidence returns a call as a trace holds it. shown is what the program told its user right after the call, or "".
func (p Tools) evidence(c *Call, shown string) *trace.Call {
	call := &trace.Call{Op: c.Tool, Body: c.Content()}
	if text, isText := call.Body.(string); isText && strings.HasPrefix(text, "{") {
		call.Body = value.Printed(text)
	}
	// A call that nothing settles counts as a write, since a missed write could let a case pass that should fail.
	effect := p.effectOf(c)
	call.Write, call.MayOnlyRead = effect != naming.Reads, effect == naming.Unsettled
	result := c.outcome()
	if result == nil && call.Write {
		result = p.failureIn(shown)
	}
	if result != nil && !p.asksUser(c) { // The reply to a question is given to the agent as a person's words.
		call.Response = unwrap(result.Text)
	}
	// An API's own answer says how a call to it went.
	if result != nil && !p.isQuestion(c.Tool) && (call.Write || !c.calledAPI) {
		call.Fault, call.Problem = p.failure(*result, call.Response, effect == naming.Writes)
	}
	if call.Write && isPreview(call) {
		call.Write, call.Preview = false, true
	}
	call.Effect = call.Write && call.Fault == ""
	call.Unknown = call.Effect && c.isUnanswered()
	return call
}

// outcome returns what the tool gave back: as a model was shown it, or else as its run was recorded. It may be nil.
func (c *Call) outcome() *chat.Message {
	runFailed := c.run != nil && c.run.Failed
	switch {
	case c.result != nil:
		return &chat.Message{Tool: c.Tool, Text: c.result.Text, Failed: c.result.Failed || runFailed}
	case runFailed || c.run != nil && c.run.Result != "":
		return &chat.Message{Tool: c.Tool, Text: c.run.Result, Failed: runFailed}
	}
	return nil
}

// Failure says why a call failed, or returns an empty fault if its result shows no failure. A format's own flag and
// the project's patterns come before Baton's. For a write it also reads a refusal in plain words, such as "Booking
// not found", which a tool that reads may well return as its data.
func (p Tools) Failure(result chat.Message, isWrite bool) (fault trace.Fault, problem string) {
	return p.failure(result, unwrap(result.Text), isWrite)
}

// failure is [Tools.Failure] for a result whose content has been unwrapped.
func (p Tools) failure(result chat.Message, content any, isWrite bool) (fault trace.Fault, problem string) {
	matches := func(pattern *regexp.Regexp) bool { return pattern.MatchString(result.Text) }
	switch {
	case result.Failed || slices.ContainsFunc(p.Failures, matches):
	case slices.ContainsFunc(p.Successes, matches),
		!hasFailed(content) && (!isWrite || !refuses(content) && !denies(result.Tool, content)):
		return "", ""
	}
	return describe(content)
}

// failureIn serves a write with which a turn ended. No model is shown its result, because the app has caught an
// exception or gives the result straight to its user. If the app's output ends on a failure, that is the result.
func (p Tools) failureIn(output string) *chat.Message {
	for _, text := range lastWords(output) {
		if fault, _ := p.Failure(chat.Message{Text: text}, true); fault != "" {
			return &chat.Message{Text: text}
		}
	}
	return nil
}

// lastWords returns the last lines of an output, of which one may be the prompt for the next turn. Each also comes
// without its labels, such as "Agent: ". Of a JSON object it returns the whole, and each text in it.
func lastWords(output string) (texts []string) {
	if fields, isObject := unwrap(output).(map[string]any); isObject {
		return append(value.Texts(fields), output)
	}
	lines := strings.FieldsFunc(output, func(r rune) bool { return r == '\n' })
	for _, line := range lines[max(len(lines)-2, 0):] {
		texts = append(texts, line, speakerLabels().ReplaceAllString(line, ""))
	}
	return texts
}

var speakerLabels = value.Pattern(`^(?:(?:\w+ )?\w*[:>] )+`)
