package rules

import (
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

var contextBleed = Rule{
	Name: "context-bleed",
	Doc: "A handoff holds a transcript, a model's reasoning, or a whole pasted record of three or more fields, outside the" +
		" paths under `records`. In a watched app a transcript is normal, and this rule is off.",
	Cure: "Hand over conclusions and ids, not the material that they came from. List a place that is meant to hold records," +
		" such as a tool cache, under `records`.",
	blind: true,
	run: func(s *story, f *findings) {
		if !s.handed() || s.watched {
			return
		}
		allowed, prose, records := placesOf(s.handoff, s.Contract.Records), placesOf(s.handoff, s.Contract.Prose), s.recordsRead()
		value.Walk(s.handoff, func(at value.Loc, v any) bool {
			what := ""
			switch {
			case allowed.has(at):
				return false
			case isTranscript(v):
				what = "a transcript"
			case isReasoning(v) || reasoningField().MatchString(at.Field()) && !value.Blank(v) && !prose.has(at):
				what = "reasoning"
			case records.pastedIn(v):
				what = "a whole record"
			default:
				return true
			}
			f.add(s.sent.agent, s.Contract.Pos, "%s put %s into %s; if it belongs there, list the path under records", s.sent.agent, what, at).seeing(s.sent.replyAt)
			return false
		})
	},
}

var (
	speaker        = pattern(`(?i)(?:^|[\s\[*>])(user|human|customer|assistant|ai|agent|bot)[\]*]*:|["']role["']:\s*["'](user|assistant)`)
	thinking       = pattern(`(?is)<(?:think|thinking|scratchpad|reasoning)>|\bThought:.*\b(?:Action|Observation):|\blet['’]?s think step by step`)
	reasoningField = pattern(`(?i)^(?:reasoning|reasoning_?content|thinking|thoughts|chain_?of_?thought|scratchpad)$`)
)

// isTranscript wants both sides of a talk. "Customer: Dana, Agent: billing" is a form, so those two
// words must come back.
func isTranscript(v any) bool {
	var speakers []string
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			turn, _ := item.(map[string]any)
			if role, ok := turn["role"].(string); ok && (turn["content"] != nil || turn["text"] != nil || turn["parts"] != nil) {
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
	has := func(names ...string) bool {
		return slices.ContainsFunc(speakers, func(s string) bool { return slices.Contains(names, s) })
	}
	return has("user", "human", "customer") && (has("assistant", "ai") || has("agent", "bot") && len(speakers) >= 3)
}

func isReasoning(v any) bool {
	text, _ := v.(string)
	return (strings.ContainsAny(text, "<:") || strings.Contains(text, "step by step")) && thinking().MatchString(text)
}
