package transcript

import (
	"cmp"
	"slices"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// effectOf returns what a call does by itself. Where it called an API, that call tells instead.
func (p Tools) effectOf(c *Call) naming.Effect {
	offer := c.offer()
	offer.Name = c.Tool
	switch {
	case slices.Contains(p.Writes, c.Tool) || slices.Contains(p.Reads, c.Tool):
	case c.calledAPI || c.isCode || c.Tool == chat.CodeInterpreter || p.isQuestion(c.Tool) || c.onlyPassesWork():
		return naming.Reads
	case offer.ReadOnly == nil && !naming.IsComputation(c.Tool) &&
		slices.ContainsFunc(value.Texts(c.Content()), naming.IsChangingStatement):
		return naming.Writes
	}
	return p.Effect(offer)
}

// Effect returns what a tool does, by the first of these that speaks: the project's lists, the tool's MCP annotation,
// its name and its description.
func (p Tools) Effect(tool chat.Tool) naming.Effect {
	switch {
	case slices.Contains(p.Writes, tool.Name):
		return naming.Writes
	case slices.Contains(p.Reads, tool.Name) || tool.ReadOnly != nil && *tool.ReadOnly:
		return naming.Reads
	case tool.ReadOnly != nil:
		return naming.Writes
	}
	return cmp.Or(naming.EffectOfName(tool.Name), naming.EffectOfDescription(tool.Description))
}

// offered returns the tools that each agent had in any of its turns.
func (p Tools) offered(turns []*Turn) map[string][]trace.Action {
	calledAPI := map[string]bool{} // The API's operations are the actions then.
	for _, t := range turns {
		for _, c := range t.Calls {
			calledAPI[c.Tool] = calledAPI[c.Tool] || c.calledAPI
		}
	}
	byAgent, seen := map[string][]trace.Action{}, map[[2]string]bool{}
	for _, t := range turns {
		for _, tool := range t.Request.Tools {
			if seen[[2]string{t.Agent, tool.Name}] {
				continue
			}
			seen[[2]string{t.Agent, tool.Name}] = true
			effect, speaks := p.Effect(tool), p.isQuestion(tool.Name) || naming.IsAnswerTool(tool.Name)
			byAgent[t.Agent] = append(byAgent[t.Agent], trace.Action{
				Name: tool.Name, Description: tool.Description, Parameters: tool.Parameters,
				Writes:      effect != naming.Reads && !speaks && !calledAPI[tool.Name],
				MayOnlyRead: effect == naming.Unsettled,
			})
		}
	}
	return byAgent
}

// These flags make a preview of a call, or say that a result is one.
var (
	previewIfTrue  = naming.SetOf("dryrun preview simulate validateonly")
	previewIfFalse = naming.SetOf("confirm commit")
)

// isPreview reports whether a call to a tool that writes only showed what it would do.
func isPreview(call *trace.Call) bool {
	result := value.AsObject(call.Response)
	status := naming.Words(value.Text(result["status"]))
	if hasPreviewFlag(result) || slices.Contains(status, "preview") {
		return true
	}
	if !hasPreviewFlag(value.AsObject(call.Body)) {
		return false
	}
	if text, isText := call.Response.(string); isText && !wouldDo().MatchString(text) {
		status = naming.Words(text)
	}
	for field, v := range result {
		if v == true && len(naming.Words(field)) == 1 {
			status = append(status, field)
		}
	}
	return !slices.ContainsFunc(status, func(word string) bool { return naming.IsStateAfter(word, call.Op) })
}

var wouldDo = value.Pattern(`(?i)\b(?:would|will|not|preview|dry.run)\b`)

func hasPreviewFlag(fields map[string]any) bool {
	for field, v := range fields {
		name := naming.Squash(field)
		if previewIfTrue[name] && (v == true || v == "true") || previewIfFalse[name] && (v == false || v == "false") {
			return true
		}
	}
	return false
}

// offer returns the tool as the request described it. It is zero if the request did not.
func (c *Call) offer() chat.Tool {
	if c.turn != nil {
		offered := c.turn.Request.Tools
		if i := slices.IndexFunc(offered, func(t chat.Tool) bool { return t.Name == c.Tool }); i >= 0 {
			return offered[i]
		}
	}
	return chat.Tool{}
}

// onlyPassesWork reports whether a call is known to give work to somebody. One whose agent went on may as well move
// money, as transfer_to_savings does, unless it has no arguments or its name speaks of an agent or a person.
func (c *Call) onlyPassesWork() bool {
	if !c.namesHandoff() {
		return c.runHandsOver()
	}
	namesSomebody := naming.HandsOverTo(c.Tool, "agents human") || naming.IsDelegationTool(c.Tool)
	return c.runHandsOver() || !c.agentWentOn || namesSomebody || value.Blank(c.Content())
}
