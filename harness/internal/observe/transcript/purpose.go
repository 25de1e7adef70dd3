package transcript

import (
	"regexp"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// Tools is what a project says about local tools. With the zero value, their names and results alone decide.
type Tools struct {
	Reads, Writes       []string
	Failures, Successes []*regexp.Regexp
	// Asks is the tool with which a contract's receiver asks, or "".
	Asks string
}

// With adds what an app says about its tools.
func (p Tools) With(app *project.App) Tools {
	p.Reads, p.Writes = slices.Concat(p.Reads, app.Reads), slices.Concat(p.Writes, app.Writes)
	p.Failures, p.Successes = slices.Concat(p.Failures, app.Failures), slices.Concat(p.Successes, app.Successes)
	return p
}

// NamesHandoff reports whether a tool is named for passing work to another agent.
func NamesHandoff(tool string) bool {
	return naming.IsTransferTool(tool) || naming.IsDelegationTool(tool)
}

// namesHandoff is [NamesHandoff] for a call. It tells transfer_to_savings from transfer_to_billing by a number
// among the arguments.
func (c *Call) namesHandoff() bool {
	if !NamesHandoff(c.Tool) {
		return false
	}
	arguments, _ := c.Content().(map[string]any)
	for name, v := range arguments {
		if value.IsNumber(v) && !naming.IsIDField(name) {
			return naming.FirstWord(c.Tool) != "transfer" || slices.Contains(naming.Words(c.Tool), "agent")
		}
	}
	return true
}

func (c *Call) runHandsOver() bool { return c.run != nil && c.run.HandsOver }

func (c *Call) isUnanswered() bool { return c.result == nil && c.run == nil }

// Transfers reports whether the call gave the conversation away.
func (c *Call) Transfers() bool {
	return !c.agentWentOn && naming.IsTransferTool(c.Tool) && c.namesHandoff() && (c.run == nil || !c.run.Failed)
}

// endsWork reports whether the agent's work ends with the call.
func (c *Call) endsWork() bool { return c.Transfers() || naming.IsAnswerTool(c.Tool) }

// passesOutside reports whether the call gave work to an agent or a person that no model call shows.
func (c *Call) passesOutside() bool { return c.namesHandoff() && !c.handsOver && !c.runHandsOver() }

// isQuestion reports whether a tool puts a question to a person.
func (p Tools) isQuestion(tool string) bool {
	if p.Asks != "" {
		return tool == p.Asks
	}
	return naming.IsQuestionTool(tool)
}

// isAnswer reports whether a call's arguments are the agent's answer. Besides the frameworks' own tools,
// that is one named for an answer or a type, after which nothing more happened.
func (p Tools) isAnswer(c *Call) bool {
	if naming.IsAnswerTool(c.Tool) {
		return true
	}
	nothingCameOfIt := c.isUnanswered() && !c.calledAPI && !c.handsOver
	isDeclared := p.isQuestion(c.Tool) || slices.Contains(p.Writes, c.Tool)
	return nothingCameOfIt && !isDeclared && naming.MayBeAnswerTool(c.Tool)
}

// asksUser reports whether a call is a question that ends its agent's work until a person replies. A question by
// the contract's own tool stays one call among others, since the rules look for it there.
func (p Tools) asksUser(c *Call) bool { return p.Asks == "" && p.isQuestion(c.Tool) && !c.handsOver }

// isEvidence tells a tool's own work from a framework's passing of control.
func (p Tools) isEvidence(c *Call) bool {
	return c.Tool == p.Asks || slices.Contains(p.Writes, c.Tool) || !c.handsOver && !c.Transfers() && !p.isAnswer(c)
}

// IsMidway reports whether a turn called a tool, and so has not answered its user yet.
func (p Tools) IsMidway(t *Turn) bool {
	return slices.ContainsFunc(t.Calls, func(c *Call) bool { return !p.isQuestion(c.Tool) && !p.isAnswer(c) })
}

// EndsWork reports whether a turn is its agent's last until somebody gives it more.
func (t *Turn) EndsWork() bool {
	return t.Response != nil && (t.Calls == nil || slices.ContainsFunc(t.Calls, (*Call).endsWork))
}

// Spoken returns what the model said, less a Markdown fence and less its reasoning. JSON is decoded, and silence is
// nil.
func (t *Turn) Spoken() any {
	text := chat.Spoken(t.text())
	if text == "" || t.Calls != nil && t.Calls[0].inText {
		return nil
	}
	return chat.Message{Text: text}.Content()
}

// Answer returns a turn's last words: its typed answer, its question or its text, or else the arguments with which
// it passed control on. It is nil if the turn only set tools to work.
func (p Tools) Answer(t *Turn) any {
	if answer := p.statement(t); answer != nil {
		return answer
	}
	for _, c := range t.Calls {
		if arguments := c.Content(); (!p.isEvidence(c) || c.Tool == p.Asks) && !value.Blank(arguments) {
			return arguments
		}
	}
	return nil
}

// statement is [Tools.Answer] for words that are more than an order to the next agent.
func (p Tools) statement(t *Turn) any {
	for _, speaks := range []func(*Call) bool{p.isAnswer, p.asksUser} {
		if i := slices.IndexFunc(t.Calls, speaks); i >= 0 {
			return t.Calls[i].Content()
		}
	}
	return t.Spoken()
}

// NeedsItsTools reports whether the agent of some turns was offered a tool to work with, and had no other way to
// work: neither a provider's tool nor another agent that it ran as one.
func (p Tools) NeedsItsTools(turns []*Turn) bool {
	request := turns[0].Request
	if slices.ContainsFunc(request.Tools, func(t chat.Tool) bool { return t.BuiltIn }) {
		return false
	}
	answerTools := map[string]bool{}
	for _, t := range turns {
		for _, c := range t.Calls {
			if p.isAnswer(c) {
				answerTools[c.Tool] = true
			} else if c.handsOver && !c.endsWork() {
				return false
			}
		}
	}
	return slices.ContainsFunc(Offered(request), func(tool string) bool {
		doesWork := slices.Contains(p.Writes, tool) || naming.IsWorkTool(tool) && !p.isQuestion(tool)
		return doesWork && !answerTools[tool]
	})
}
