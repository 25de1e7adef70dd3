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

// A lexicon holds the words of each text that it has been asked about, since a conversation repeats its history in
// every request.
type lexicon map[string][]string

func (l lexicon) wordsOf(texts ...string) wordSet {
	words := wordSet{}
	for _, text := range texts {
		if _, isKnown := l[text]; !isKnown {
			l[text] = word().FindAllString(strings.ToLower(text), -1)
		}
		for _, found := range l[text] {
			words[found] = true
		}
	}
	return words
}

// A gist is a request with the words by which it is still known after a change.
type gist struct {
	requestKey
	toolNames, promptWords, words wordSet
}

func (l lexicon) gistOf(key requestKey) gist {
	texts := append(key.history(), key.prompt(), key.head.model, key.head.settings, key.head.tools)
	return gist{key, namesOf(key.tools()), l.wordsOf(key.prompt()), l.wordsOf(texts...)}
}

func namesOf(tools []chat.Tool) wordSet {
	names := wordSet{}
	for _, tool := range tools {
		names[tool.Name] = true
	}
	return names
}

func (a wordSet) without(b wordSet) wordSet {
	rest := wordSet{}
	for word := range a {
		if !b[word] {
			rest[word] = true
		}
	}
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
	for _, then := range recorded {
		switch likeness := then.toolNames.likeness(offered); {
		case likeness > closest:
			closest, byTools = likeness, []string{then.head.agent}
		case likeness == closest && !slices.Contains(byTools, then.head.agent):
			byTools = append(byTools, then.head.agent)
		}
	}
	if len(byTools) == 1 {
		return byTools[0]
	}

	prompts := map[string]wordSet{}
	for _, then := range recorded {
		words := maps.Clone(then.promptWords)
		maps.Copy(words, prompts[then.head.agent])
		prompts[then.head.agent] = words
	}
	prompt, found, kept := lexicon{}.wordsOf(key.prompt()), "", 0.0
	for _, then := range recorded {
		agent, own := then.head.agent, then.promptWords
		for other, words := range prompts {
			if other != agent {
				own = own.without(words)
			}
		}
		enough := 1.0 // With other tools, only the whole prompt shows that it is the same agent.
		if slices.Contains(byTools, agent) || len(offered)+len(then.toolNames) == 0 {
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
func (s *Session) readRecordedCalls() (calls []gist) {
	for _, name := range s.c.recordings(0) {
		if found, _ := s.gateway.readRecording(name); found != nil {
			known := lexicon{}
			for _, e := range slices.DeleteFunc(found.exchanges, (*exchange).isOpaque) {
				calls = append(calls, known.gistOf(e.key))
			}
			break
		}
	}
	return calls
}
