package rules

import (
	"fmt"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

var contextBleed = Rule{
	Name: "context-bleed",
	Doc: "A handoff holds a transcript, a model's reasoning, or a whole pasted record of three or more fields, " +
		"outside the paths under `records`. In an app a transcript is normal, and this rule is off.",
	Cure: "Hand over conclusions and ids, not the material that they came from. List a place that is meant to " +
		"hold records, such as a tool cache, under `records`.",
	checks: []check{{needs: contract | content | message, onHandoff: checkRawMaterial}},
}

func checkRawMaterial(h *handoff, f *findings) {
	allowed := value.PlacesOf(h.Content, h.contract.Records...)
	prose := value.PlacesOf(h.Content, h.contract.Prose...)
	read := recordSet{}
	if h.has&sendersReply != 0 {
		for _, c := range h.sendersCalls() {
			if c.Succeeded() {
				read.collect(h.whole.ids.IDs, c.Response)
			}
		}
	}
	value.Walk(h.Content, func(at value.Loc, v any) bool {
		var what string
		switch {
		case allowed.Has(at):
			return false
		case isTranscript(v):
			what = "a transcript"
		case isReasoning(v), reasoningField().MatchString(at.Field()) && !value.Blank(v) && !prose.Has(at):
			what = "reasoning"
		case read.isPasted(v):
			what = "a whole record"
		default:
			return true
		}
		f.add(finding{
			agent: h.From, pos: h.contract.Pos, events: []int{h.sender.RepliedAt},
			message: fmt.Sprintf("%s put %s into %s; if it belongs there, list the path under records",
				h.From, what, at),
		})
		return false
	})
}

var (
	speaker = value.Pattern(`(?i)(?:^|[\s\[*>])(user|human|customer|assistant|ai|agent|bot)[\]*]*:` +
		`|["']role["']:\s*["'](user|assistant)`)
	thinking = value.Pattern(`(?is)<(?:think|thinking|scratchpad|reasoning)>` +
		`|\bThought:.*\b(?:Action|Observation):|\blet['’]?s think step by step`)
	reasoningField = value.Pattern(
		`(?i)^(?:reasoning|reasoning_?content|thinking|thoughts|chain_?of_?thought|scratchpad)$`)

	userNames  = naming.SetOf("user human customer")
	modelNames = naming.SetOf("assistant ai")
	staffNames = naming.SetOf("agent bot")
)

// isTranscript reports whether v holds both sides of a conversation.
func isTranscript(v any) bool {
	var speakers []string
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			turn, _ := item.(map[string]any)
			hasWords := turn["content"] != nil || turn["text"] != nil || turn["parts"] != nil
			if role, ok := turn["role"].(string); ok && hasWords {
				speakers = append(speakers, role)
			}
		}
		return len(speakers) >= 2
	case string:
		if strings.Count(v, ":") < 2 {
			return false
		}
		for _, match := range speaker().FindAllStringSubmatch(v, 8) {
			speakers = append(speakers, strings.ToLower(match[1]+match[2]))
		}
	}
	// "Customer: Dana, Agent: billing" is a form, so with those words one of the two must speak again.
	answered := modelNames.HasAny(speakers) || staffNames.HasAny(speakers) && len(speakers) >= 3
	return userNames.HasAny(speakers) && answered
}

func isReasoning(v any) bool {
	text, _ := v.(string)
	mayBe := strings.ContainsAny(text, "<:") || strings.Contains(text, "step by step")
	return mayBe && thinking().MatchString(text)
}
