package watch

import (
	"regexp"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/observe/toolresult"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// transfers reports whether the call gave the conversation to another agent.
func (c *toolCall) transfers() bool { return !c.agentWentOn && naming.IsTransferTool(c.Tool) }

// endsWork reports whether the agent's work ends with the call.
func (c *toolCall) endsWork() bool { return c.transfers() || naming.IsAnswerTool(c.Tool) }

// purposes tells what tool calls are for, by the tools' names and by what the project says of them.
type purposes struct {
	app  *project.App
	asks *project.Asks // the contract's own way of asking, or nil
}

func (w *Watcher) purposes() purposes { return purposes{w.App, w.Contract.Asks} }

// isQuestion reports whether a tool puts a question to a person.
func (p purposes) isQuestion(tool string) bool {
	if p.asks != nil && p.asks.Tool != "" {
		return tool == p.asks.Tool
	}
	return naming.IsQuestionTool(tool)
}

// isAnswer reports whether a call's arguments are the agent's answer. Besides the frameworks' own tools,
// that is one named for an answer or a type, after which nothing more happened.
func (p purposes) isAnswer(c *toolCall) bool {
	if naming.IsAnswerTool(c.Tool) {
		return true
	}
	nothingCameOfIt := c.result == nil && !c.calledAPI && !c.ranAgent
	isDeclared := p.isQuestion(c.Tool) || slices.Contains(p.app.Writes, c.Tool)
	return nothingCameOfIt && !isDeclared && naming.MayBeAnswerTool(c.Tool)
}

// isEvidence tells a tool's own work from a framework's passing of control.
func (p purposes) isEvidence(c *toolCall) bool {
	if p.isQuestion(c.Tool) || slices.Contains(p.app.Writes, c.Tool) {
		return true
	}
	return !c.ranAgent && !c.transfers() && !p.isAnswer(c)
}

// doesWork reports whether a tool, by its name, does more than pass control on, give an answer or ask a person.
func (p purposes) doesWork(tool string) bool {
	return slices.Contains(p.app.Writes, tool) || naming.IsWorkTool(tool) && !p.isQuestion(tool)
}

// writes reports whether a call changes something by itself. In doubt it does, since a missed write
// could let a case pass that should fail. Where it called an API, that call tells instead.
func (p purposes) writes(c *toolCall) bool {
	switch {
	case slices.Contains(p.app.Writes, c.Tool):
		return true
	case slices.Contains(p.app.Reads, c.Tool) || c.calledAPI || p.isQuestion(c.Tool):
		return false
	case c.offer.ReadOnly != nil:
		return !*c.offer.ReadOnly
	}
	return !naming.IsRead(c.Tool) || slices.ContainsFunc(value.Texts(c.Content()), naming.IsChangingStatement)
}

// evidence returns a tool call as the trace holds it.
func (p purposes) evidence(c *toolCall) *trace.Call {
	call := &trace.Call{Op: c.Tool, Body: c.Content(), Write: p.writes(c)}
	if c.result != nil {
		call.Response = toolresult.Unwrap(c.result.Content())
	}
	// The result of a question is a person's words, and an API's own answer says how a call to it went.
	if c.result != nil && !p.isQuestion(c.Tool) && (call.Write || !c.calledAPI) {
		call.Fault, call.Problem = p.failure(*c.result, call.Write)
	}
	call.MayOnlyRead = call.Write && c.offer.ReadOnly == nil && !slices.Contains(p.app.Writes, c.Tool) &&
		!naming.IsWritingVerb(naming.FirstWord(c.Tool))
	call.Effect = call.Write && call.Fault == ""
	return call
}

// failure says why a call failed. A provider's flag and the project's own patterns come before Baton's.
func (p purposes) failure(result chat.Message, isWrite bool) (fault trace.Fault, problem string) {
	matches := func(pattern *regexp.Regexp) bool { return pattern.MatchString(result.Text) }
	switch {
	case result.Failed || slices.ContainsFunc(p.app.Failures, matches):
		return toolresult.Describe(result.Content())
	case slices.ContainsFunc(p.app.Successes, matches):
		return "", ""
	case isWrite:
		return toolresult.WriteFailure(result.Content())
	}
	return toolresult.Failure(result.Content())
}

// takeFailureFrom serves the writes with which a turn ended. No model is shown their results, because the app has
// caught an exception or gives the result straight to its user. If the app's output ends on a failure, that becomes
// their result.
func (p purposes) takeFailureFrom(output string, calls []*toolCall) {
	for _, c := range calls {
		if c.result != nil || !p.isEvidence(c) || !p.writes(c) {
			continue
		}
		for _, text := range lastWords(output) {
			result := chat.Message{Role: chat.Result, ID: c.ID, Tool: c.Tool, Text: text}
			if fault, _ := p.failure(result, true); fault != "" {
				c.result = &result
				break
			}
		}
	}
}

// lastWords returns the last lines of an output, of which one may be the prompt for the next turn. Each also comes
// without its labels, such as "Agent: ". Of a JSON object it returns the whole, and each text in it.
func lastWords(output string) (texts []string) {
	if fields, isObject := toolresult.Unwrap(output).(map[string]any); isObject {
		return append(value.Texts(fields), output)
	}
	lines := strings.FieldsFunc(output, func(r rune) bool { return r == '\n' })
	for _, line := range lines[max(len(lines)-2, 0):] {
		texts = append(texts, line, speakerLabels().ReplaceAllString(line, ""))
	}
	return texts
}

var speakerLabels = value.Pattern(`^(?:(?:\w+ )?\w*[:>] )+`)
