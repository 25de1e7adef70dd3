package rules

import (
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

func status(reply any) string {
	object, _ := reply.(map[string]any)
	text, _ := object["status"].(string)
	return strings.ToLower(text)
}

func gaveUp(reply any) bool { return status(reply) == "failed" || status(reply) == "rejected" }

// flagged reports whether a reply has success or ok, with this value.
func flagged(reply any, flag bool) bool {
	object, _ := reply.(map[string]any)
	return object["success"] == flag || object["ok"] == flag
}

// fails is gaveUp for any of the usual ways to say so.
func fails(reply any) bool {
	return gaveUp(reply) || status(reply) == "error" || status(reply) == "failure" || flagged(reply, false) && !needsInput(reply)
}

func saysOK(reply any) bool {
	return flagged(reply, true) && !fails(reply) && !needsInput(reply) || slices.Contains([]string{"ok", "success", "succeeded", "done", "complete", "completed"}, status(reply))
}

func needsInput(reply any) bool {
	return slices.Contains([]string{"needs_input", "needs_human", "input-required"}, status(reply))
}

// isQuestion reports whether a call is the contract's way to ask.
func (s *story) isQuestion(c call) bool {
	asks := s.Contract.Asks
	return asks != nil && c.Op != "" && (c.Op == asks.Op.Text || c.Op == asks.Tool)
}

// question returns what a turn put forward as a question, by its status or in the contract's own way.
func (s *story) question(t *turn) (asked any, found bool) {
	asks := s.Contract.Asks
	switch {
	case asks == nil || status(t.reply) == "input-required": // A2A's own word needs no setting.
		return t.reply, needsInput(t.reply)
	case asks.Text != nil:
		return t.reply, slices.ContainsFunc(texts(t.reply), asks.Text.MatchString)
	case !asks.Path.IsZero():
		return t.reply, slices.ContainsFunc(asks.Path.Select(t.reply), func(m value.Match) bool {
			return asks.Equals == nil && !value.Blank(m.Value) && m.Value != false || asks.Equals != nil && value.Equal(asks.Equals, m.Value)
		})
	}
	var bodies []any
	for _, c := range t.calls {
		if s.isQuestion(c) && c.Fault == "" && c.Status < 400 {
			bodies = append(bodies, c.Body)
		}
	}
	return bodies, bodies != nil
}

// inProse reports whether a reply may ask in plain text. A text in a wrapper, such as {"output": "…"},
// is text too, and so is a watched model's structured answer that has no status.
func (s *story) inProse(t *turn) bool {
	_, isText := t.reply.(string)
	object, _ := t.reply.(map[string]any)
	wrapped := status(object) == "" && (len(object) == 1 || s.watched)
	return (isText || wrapped) && (s.Contract.Asks == nil || s.Contract.Asks.Tool != "")
}

// asksFor reports whether a turn asks, and names the topic outside any echo of what it was given.
func (s *story) asksFor(t *turn, about topic) bool { return s.asksBeyond(t, about, t.given) }

func (s *story) asksBeyond(t *turn, about topic, echoed any) bool {
	if asked, found := s.question(t); found {
		return about.in(ownWords(asked, echoed))
	}
	return s.inProse(t) && slices.ContainsFunc(ownWords(t.reply, echoed), func(own string) bool { return about.askedIn(own, exactly+loosely) })
}

// asks reports whether a turn asks anything. Prose does only if it asks for something that the
// contract or the scenario names, so a courtesy such as "Anything else?" is no question.
func (s *story) asks(t *turn) bool {
	if _, found := s.question(t); found {
		return true
	}
	if !s.inProse(t) {
		return false
	}
	about := topicOf(s.Expect.Asks.Text)
	for _, id := range s.Contract.IDs {
		about = append(about, idTopic(id)...)
	}
	for _, fact := range s.facts() {
		about = append(about, factTopic(fact)...)
	}
	for _, approval := range s.Contract.Approvals {
		about = append(about, approvalTopic(approval)...)
	}
	return s.asksFor(t, about)
}

// signatures are the fields that say who replies, which may well be named for what it handles.
var signatures = []string{"agent", "agent_name", "from", "from_agent", "to_agent", "service", "logger", "model"}

var quotedKey = pattern(`\\?["']([\w-]+)\\?["']\s*:`)

// ownWords returns the texts of a reply, less what they repeat of the handoff: its values in their
// fields, its sentences, and its keys where it is pasted as JSON.
func ownWords(reply, handoff any) (own []string) {
	fields, values := map[string]bool{}, map[[2]string]bool{}
	var phrases []string
	value.Walk(handoff, func(at value.Loc, v any) bool {
		fields[at.Field()] = true
		if text, isText := v.(string); isText {
			if values[[2]string{at.Field(), text}] = true; strings.Count(text, " ") >= 2 {
				phrases = append(phrases, text)
			}
		}
		return true
	})
	scalars(reply, func(at value.Loc, text string, isNumber bool) {
		if isNumber || values[[2]string{at.Field(), text}] || slices.Contains(signatures, strings.ToLower(at.Field())) {
			return
		}
		for _, phrase := range phrases {
			if lower := strings.ToLower(text); len(lower) == len(text) && len(phrase) <= len(text) {
				if i := strings.Index(lower, strings.ToLower(phrase)); i >= 0 {
					phrase = text[i : i+len(strings.ToLower(phrase))]
				}
			}
			text = strings.ReplaceAll(text, phrase, "\n")
		}
		if strings.Contains(text, "{") {
			text = quotedKey().ReplaceAllStringFunc(text, func(key string) string {
				if fields[quotedKey().FindStringSubmatch(key)[1]] {
					return ""
				}
				return key
			})
		}
		own = append(own, text)
	})
	return own
}

// expectsStatus reports whether the scenario says what the reply's status must be.
func (s *story) expectsStatus() bool {
	for _, field := range s.Expect.Reply {
		if slices.Contains([]string{"status", "success", "ok", "error"}, field.Path.Last()) || s.Contract.Asks != nil && field.Path.String() == s.Contract.Asks.Path.String() {
			return true
		}
	}
	return false
}
