package gateway

import (
	"maps"
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

// most is the share from which two sets of words or tools count as alike.
const most = 0.5

// A wordSet holds words, or names of tools.
type wordSet map[string]bool

var word = value.Pattern(`[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[\p{Latin}\p{Greek}\p{Cyrillic}\d_]+|\pL+`)

func wordsOf(texts ...string) wordSet {
	words := wordSet{}
	for _, text := range texts {
		for _, found := range word().FindAllString(strings.ToLower(text), -1) {
			words[found] = true
		}
	}
	return words
}

func namesOf(tools []chat.Tool) wordSet {
	names := wordSet{}
	for _, tool := range tools {
		names[tool.Name] = true
	}
	return names
}

func (a wordSet) without(b wordSet) wordSet {
	rest := maps.Clone(a)
	maps.DeleteFunc(rest, func(word string, _ bool) bool { return b[word] })
	return rest
}

// shareIn returns how much of a stands in b, from 0 to 1. It is 0 if a is empty.
func (a wordSet) shareIn(b wordSet) float64 {
	return float64(len(a)-len(a.without(b))) / float64(max(len(a), 1))
}

// likeness returns the share of all their words that two sets have in common. It is 0 if both are empty.
func (a wordSet) likeness(b wordSet) float64 {
	onlyA := len(a.without(b))
	return float64(len(a)-onlyA) / float64(max(len(b)+onlyA, 1))
}

// RecordedAs returns the agent that made requests like r when the case was recorded, or "" if that is unclear. The
// tools tell, and where they do not, the words that only one agent's prompt had. A case with no recording of its own
// goes by those of its related cases.
func (s *Session) RecordedAs(r *chat.Request) string {
	key := requestKey{messages: numbered(r.Messages, func(text string) string { return text })}
	offered, recorded := namesOf(r.Tools), s.recordedCalls()
	closest, byTools := most, []string(nil)
	for _, e := range recorded {
		switch likeness := namesOf(e.key.tools()).likeness(offered); {
		case likeness > closest:
			closest, byTools = likeness, []string{e.key.head.agent}
		case likeness == closest && !slices.Contains(byTools, e.key.head.agent):
			byTools = append(byTools, e.key.head.agent)
		}
	}
	if len(byTools) == 1 {
		return byTools[0]
	}

	prompts := map[string]wordSet{}
	for _, e := range recorded {
		words := wordsOf(e.key.prompt())
		maps.Copy(words, prompts[e.key.head.agent])
		prompts[e.key.head.agent] = words
	}
	prompt, found, kept := wordsOf(key.prompt()), "", 0.0
	for _, e := range recorded {
		agent, own := e.key.head.agent, wordsOf(e.key.prompt())
		for other, words := range prompts {
			if other != agent {
				own = own.without(words)
			}
		}
		enough := 1.0 // With other tools, only the whole prompt shows that it is the same agent.
		if slices.Contains(byTools, agent) || len(offered)+len(namesOf(e.key.tools())) == 0 {
			enough = most
		}
		if share := own.shareIn(prompt); share >= enough && share > kept {
			found, kept = agent, share
		}
	}
	return found
}

// readRecordedCalls returns the conversations of the first recording that the case or a related one has, in any mode.
// One that cannot be read is passed over, since a run that needs its answers reports it.
func (s *Session) readRecordedCalls() []*exchange {
	for _, name := range s.c.recordings(0) {
		if found, _ := s.gateway.readRecording(name); found != nil {
			return slices.DeleteFunc(found.exchanges, (*exchange).isOpaque)
		}
	}
	return nil
}
