package rules

import (
	"slices"
	"strings"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

var contextBleed = Rule{
	Name: "context-bleed",
	Doc: "A handoff holds a transcript, a model's reasoning, or a whole pasted record of three or more fields, " +
		"outside the paths under `records`. In an app a transcript is normal. There, a model request holds a user's " +
		"turn or a tool's result as two messages although it came once, or holds a whole turn from another " +
		"conversation with the same server.",
	Cure: "Hand over conclusions and ids, not the material that they came from. List a place that is meant to " +
		"hold records, such as a tool cache, under `records`. In an app, add each message to the history once, and " +
		"keep one history for each session. Waive the rule where memory is shared on purpose.",
	checks: []check{
		{needs: contract | content, unless: transcript, onHandoff: checkRawMaterial},
		{blames: theCode, onTrace: checkCopies},
		{blames: theCode, onTrace: checkOtherConversations},
	},
}

func checkCopies(e *evidence, f *findings) {
	for _, r := range e.trace.Repeats {
		what := "the user's turn"
		if r.Tool != "" {
			what = "the result of " + r.Tool
		}
		f.add(blame(r.Agent, r.At), "%s's request holds a second copy of %s, %s", r.Agent, what, value.Short(r.Text))
	}
}

func checkOtherConversations(e *evidence, f *findings) {
	for at, event := range e.trace.Events {
		if event.Kind != trace.Given || event.Turn > 0 || len(e.trace.Overheard) == 0 {
			continue
		}
		texts := value.Texts(event.Value)
		for _, turn := range e.trace.Overheard {
			isHeld := slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, turn) })
			if isHeld && isForeign(e, turn, at) {
				found := blame(event.Agent, at)
				found.wanted = "one history for each session; if memory is shared on purpose, waive context-bleed"
				f.add(found, "%s's request holds a turn from another conversation, %s", event.Agent, value.Short(turn))
				return
			}
		}
	}
}

// isForeign reports whether a turn is too unlike the case's own turns, prompts, results and answers, up to an event, to
// have been put together from them. It must have an id or several words that none of them has.
func isForeign(e *evidence, turn string, at int) bool {
	const fewestWords = 3
	own := e.allTurns()
	for _, event := range e.trace.Events[:at+1] {
		shown, isTranscript := messagesIn(event.Value, "system", "result")
		if !isTranscript && event.Kind == trace.Replied {
			shown = append(shown, event.Value)
		}
		if event.Call != nil {
			shown = append(shown, event.Call.Response)
		}
		own = append(own, shown...)
	}
	for _, d := range e.trace.Delegations {
		own = append(own, d.Arguments...)
	}
	known, words := naming.Words(strings.Join(value.Texts(own), " ")), naming.Words(turn)
	isKnown := func(word string) bool { return slices.Contains(known, word) }
	isNewID := func(code naming.Code) bool { return !value.Contains(own, code.Text) }
	hasNewID := len(words) >= fewestWords && slices.ContainsFunc(naming.Codes(turn), isNewID)
	return hasNewID || len(slices.DeleteFunc(words, isKnown)) >= fewestWords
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
		f.add(h.blameSender(), "%s put %s into %s; if it belongs there, list the path under records", h.From, what, at)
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
