package gateway

import (
	"cmp"
	"math/big"
	"math/bits"
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

// most is the share from which two sets of words or tools count as alike.
const most = 0.5

// A wordSet holds words, or names of tools, as the bits at their numbers in a [lexicon].
type wordSet struct{ bits big.Int }

func (a *wordSet) add(b *wordSet) { a.bits.Or(&a.bits, &b.bits) }

func (a *wordSet) without(b *wordSet) *wordSet {
	rest := new(wordSet)
	rest.bits.AndNot(&a.bits, &b.bits)
	return rest
}

func (a *wordSet) size() (count int) {
	for _, some := range a.bits.Bits() {
		count += bits.OnesCount(uint(some))
	}
	return count
}

// shareIn returns how much of a stands in b, from 0 to 1. It is 0 if a is empty.
func (a *wordSet) shareIn(b *wordSet) float64 {
	return float64(a.size()-a.without(b).size()) / float64(max(a.size(), 1))
}

// likeness returns the share of all their words that two sets have in common. It is 0 if both are empty.
func (a *wordSet) likeness(b *wordSet) float64 {
	onlyA := a.without(b).size()
	return float64(a.size()-onlyA) / float64(max(b.size()+onlyA, 1))
}

var word = value.Pattern(`[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[\p{Latin}\p{Greek}\p{Cyrillic}\d_]+|\pL+`)

// A lexicon numbers words. It holds those of each text that it has been asked about, since a conversation repeats its
// history in every request.
type lexicon struct {
	numbers map[string]int
	texts   map[string]*wordSet
}

func newLexicon() *lexicon { return &lexicon{map[string]int{}, map[string]*wordSet{}} }

func (l *lexicon) setOf(words ...string) *wordSet {
	set := new(wordSet)
	for _, word := range words {
		if l.numbers[word] == 0 {
			l.numbers[word] = len(l.numbers) + 1
		}
		set.bits.SetBit(&set.bits, l.numbers[word], 1)
	}
	return set
}

func (l *lexicon) wordsOf(texts ...string) *wordSet {
	words := new(wordSet)
	for _, text := range texts {
		if l.texts[text] == nil {
			l.texts[text] = l.setOf(word().FindAllString(strings.ToLower(text), -1)...)
		}
		words.add(l.texts[text])
	}
	return words
}

func (l *lexicon) namesOf(tools []chat.Tool) *wordSet {
	names := new(wordSet)
	for _, tool := range tools {
		names.add(l.setOf(tool.Name))
	}
	return names
}

// A gist is a request with the words by which it is still known after a change.
type gist struct {
	requestKey
	toolNames, promptWords, words *wordSet
}

func (l *lexicon) gistOf(key requestKey) gist {
	texts := append(key.history(), key.prompt(), key.head.model, key.head.settings, key.head.tools)
	return gist{key, l.namesOf(key.tools()), l.wordsOf(key.prompt()), l.wordsOf(texts...)}
}

// RecordedAs returns the agent that made requests like r when the case was recorded, or "" if that is unclear. The
// tools tell, and where they do not, the words that only one agent's prompt had. A case with no recording of its own
// goes by those of its related cases. Only [Case].Prepare may call it.
func (s *Session) RecordedAs(r *chat.Request) string {
	key := requestKey{messages: s.normal.numbered(r.Messages, func(text string) string { return text })}
	offered, recorded := s.lexicon.namesOf(r.Tools), s.recordedCalls()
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
	if entry := entryWithOutput(recorded, outputSchema(r.Settings)); entry != "" && offered.size() == 0 {
		return entry
	}

	prompts := map[string]*wordSet{}
	for _, then := range recorded {
		prompts[then.head.agent] = cmp.Or(prompts[then.head.agent], new(wordSet))
		prompts[then.head.agent].add(then.promptWords)
	}
	prompt, found, kept := s.lexicon.wordsOf(key.prompt()), "", 0.0
	for _, then := range recorded {
		agent, own := then.head.agent, then.promptWords
		for other, words := range prompts {
			if other != agent {
				own = own.without(words)
			}
		}
		enough := 1.0 // With other tools, only the whole prompt shows that it is the same agent.
		if slices.Contains(byTools, agent) || offered.size()+then.toolNames.size() == 0 {
			enough = most
		}
		if share := own.shareIn(prompt); share >= enough && share > kept {
			found, kept = agent, share
		}
	}
	return found
}

// entryWithOutput returns the agent that made the first recorded call, if it has no tools and it alone answers in this
// schema. Only the first is known so: a later one may have a sibling with the same schema, to which work goes astray.
func entryWithOutput(recorded []gist, schema any) string {
	if schema == nil || len(recorded) == 0 || recorded[0].toolNames.size() > 0 {
		return ""
	}
	entry := recorded[0].head.agent
	for _, then := range recorded {
		if value.Equal(then.outputSchema(), schema) != (then.head.agent == entry) {
			return ""
		}
	}
	return entry
}

// readRecordedCalls returns the conversations of the first recording that the case or a related one has, in any mode.
// One that cannot be read is passed over, since a run that needs its answers reports it.
func (s *Session) readRecordedCalls() (calls []gist) {
	for _, name := range s.c.recordings(0) {
		if found, _ := s.gateway.readRecording(name); found != nil {
			for _, e := range slices.DeleteFunc(found.exchanges, (*exchange).isOpaque) {
				calls = append(calls, s.lexicon.gistOf(e.key))
			}
			break
		}
	}
	return calls
}
