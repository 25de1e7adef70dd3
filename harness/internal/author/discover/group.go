package discover

import (
	"slices"
	"strconv"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A call is an exchange with its place in a run.
type call struct {
	Exchange
	run   *Run
	index int
	group *group
	// own is its prompt without what the user said.
	own string
	// turn is the call as package transcript reads it, once the groups are known.
	turn *transcript.Turn
}

// A group holds the calls that one agent made, or that serve one side purpose, over all runs.
type group struct {
	calls []*call
	// declared is the name under which the project already lists the agent, or "".
	declared string
	isSide   bool
}

// groupCalls sorts the runs' model calls by who made them. The groups are in the order of their first calls.
func groupCalls(runs []Run, declared map[string]*project.Member) (groups []*group, calls []*call) {
	for i := range runs {
		for index, e := range runs[i].Exchanges {
			c := &call{Exchange: e, run: &runs[i], index: index}
			c.own = c.ownPrompt()
			name := declaredAgent(declared, e)
			at := slices.IndexFunc(groups, func(g *group) bool {
				return g.declared == name && (name != "" || slices.ContainsFunc(g.calls, c.hasSameAgentAs))
			})
			if at < 0 {
				at = len(groups)
				groups = append(groups, &group{declared: name})
			}
			c.group = groups[at]
			c.group.calls = append(c.group.calls, c)
			calls = append(calls, c)
		}
	}
	return groups, calls
}

// declaredAgent recognises a call as a test will. Its name serves a trace that lacks the prompts.
func declaredAgent(declared map[string]*project.Member, e Exchange) (found string) {
	for _, name := range project.Names(declared) {
		if transcript.Recognizes(declared[name], e.Request) {
			return name
		}
		if e.Agent != "" && naming.IsSameAgent(name, e.Agent) {
			found = name
		}
	}
	return found
}

// read has each run read as a test will, with the groups as its agents, and so finds who handed work to whom.
func read(groups []*group, calls []*call) {
	readers := map[*Run]*transcript.Reader{}
	for _, c := range calls {
		if readers[c.run] == nil {
			readers[c.run] = &transcript.Reader{}
		}
		agent := strconv.Itoa(slices.Index(groups, c.group))
		x := &transcript.Exchange{Agent: agent, Request: c.Request, IsSideCall: c.group.isSide}
		c.turn = readers[c.run].Request(x)
		readers[c.run].Respond(c.turn, c.Response)
	}
}

// ownPrompt returns the call's prompt with a number, which [mayChange], in place of all that it quotes from the user:
// a whole turn, or three words of one in a row.
func (c *call) ownPrompt() string {
	const quoted = 3
	prompt := c.prompt()
	for _, turn := range c.run.Turns {
		if turn = strings.Join(strings.Fields(turn), " "); strings.Contains(turn, " ") || turn == prompt {
			prompt = strings.ReplaceAll(prompt, turn, "0")
		}
	}
	wordsOf := func(text string) string {
		return " " + strings.ToLower(strings.Join(token().FindAllString(text, -1), " ")) + " "
	}
	said, own := wordsOf(strings.Join(c.run.Turns, " ")), []byte(prompt)
	places := token().FindAllStringIndex(prompt, -1)
	for i, at := range places {
		end := places[min(i+quoted, len(places))-1][1]
		isTurn := func(turn string) bool { return wordsOf(turn) == wordsOf(prompt[at[0]:at[1]]) }
		if slices.ContainsFunc(c.run.Turns, isTurn) {
			end = at[1]
		} else if i+quoted > len(places) || !strings.Contains(said, wordsOf(prompt[at[0]:end])) {
			continue
		}
		copy(own[at[0]:end], strings.Repeat("0", end-at[0]))
	}
	return string(own)
}

// previous returns the last exchange before this one that was offered tools, if there is one. That passes
// over a guardrail, which may run at any moment.
func (c *call) previous() (Exchange, bool) {
	for _, e := range slices.Backward(c.run.Exchanges[:c.index]) {
		if len(e.tools()) > 0 {
			return e, true
		}
	}
	return Exchange{}, false
}

func (c *call) comesRightAfter(other *call) bool {
	previous, _ := c.previous()
	return previous == other.Exchange
}

// hasSameAgentAs reports whether one agent made this call and an earlier one. An agent's prompt may hold
// the date or facts about the user, and some of its tools may be switched off for a turn.
func (c *call) hasSameAgentAs(earlier *call) bool {
	gained, lost := notIn(c.tools(), earlier.tools()), notIn(earlier.tools(), c.tools())
	words, earlierWords := fixedWords(c.own), fixedWords(earlier.own)
	hasSystemPrompt := c.Request.Prompt() != ""
	switch {
	case len(gained) > 0 && len(lost) > 0:
		return false
	case len(gained)+len(lost) > 0:
		return hasSystemPrompt && slices.Equal(words, earlierWords)
	case slices.Equal(words, earlierWords):
		return true
	case c.comesRightAfter(earlier) && len(earlier.said().Calls()) > 0:
		return c.continues(earlier)
	}
	// The tools are the same, and the prompts are not. Agents that share a long preamble look alike too,
	// so a likeness counts only together with another sign.
	newWords, lostWords := notIn(words, earlierWords), notIn(earlierWords, words)
	changed := float64(len(newWords)+len(lostWords)) / float64(len(words)+len(earlierWords))
	const aFewWords = 0.25
	if changed > aFewWords {
		return false
	}
	fromConversation := len(notIn(newWords, fixedWords(strings.Join(c.history(), " ")))) == 0
	return fromConversation && len(newWords) > 0 || slices.ContainsFunc(c.tools(), naming.IsWorkTool)
}

// continues reports whether this call brings the results of the earlier call's tools, and none of those
// passed control on.
func (c *call) continues(earlier *call) bool {
	calls := earlier.said().Calls()
	handsOver := slices.ContainsFunc(calls, func(m chat.Message) bool { return transcript.NamesHandoff(m.Tool) })
	return !handsOver && slices.ContainsFunc(calls, c.answersCall)
}

// isAgent tells an agent from a side call, such as a guardrail's or one for a title. An agent has tools,
// or is handed the work, or passes something on. all holds the calls of every group.
func (g *group) isAgent(all []*call) bool {
	if g.declared != "" {
		return true
	}
	for _, c := range g.calls {
		hasTool := slices.ContainsFunc(c.tools(), func(tool string) bool {
			return !naming.IsAnswerTool(tool) && (len(c.tools()) > 1 || !naming.MayBeAnswerTool(tool))
		})
		if c.IsAgents || hasTool || c.wasHandedTo() || c.answerIsPassedOn(all) || c.choosesNextAgent(all) {
			return true
		}
	}
	return false
}

// wasHandedTo reports whether the request follows a call that passes control, and holds that call. Order
// alone shows nothing, since a guardrail may run beside the agent that makes the call.
func (c *call) wasHandedTo() bool {
	previous, found := c.previous()
	return found && slices.ContainsFunc(previous.said().Calls(), func(m chat.Message) bool {
		return transcript.NamesHandoff(m.Tool) && c.answersCall(m)
	})
}

// answer returns what the model said: its text, or the arguments of the tool that takes a typed answer.
func (c *call) answer() any {
	if calls := c.said().Calls(); len(calls) > 0 {
		return calls[0].Content()
	}
	return chat.Message{Text: strings.TrimSpace(c.said().Text())}.Content()
}

// answerIsPassedOn reports whether something new in the answer reaches another group's request, or the user.
// A verdict, which is an answer with a true or a false in it, does not count for being shown to the user.
func (c *call) answerIsPassedOn(all []*call) bool {
	const distinctive = 8
	isVerdict := false
	value.Walk(c.answer(), func(_ value.Loc, v any) bool {
		isVerdict = isVerdict || value.TypeOf(v) == "boolean"
		return true
	})
	for _, text := range value.Texts(c.answer()) {
		// A quote or a line break may be escaped on the way.
		text = longest(strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '"' || r == '\'' }))
		if len(text) < distinctive || c.holds(text) {
			continue
		}
		isShown := slices.ContainsFunc(c.run.Output, func(output string) bool { return strings.Contains(output, text) })
		isPassedOn := slices.ContainsFunc(c.laterOfOthers(all), func(other *call) bool { return other.holds(text) })
		if isPassedOn || isShown && !isVerdict {
			return true
		}
	}
	return false
}

// choosesNextAgent reports whether the answer is a router's: a word that its own prompt offers, and that
// the next agent's prompt or tools hold.
func (c *call) choosesNextAgent(all []*call) bool {
	later := c.laterOfOthers(all)
	if len(later) == 0 {
		return false
	}
	const longestName = 3
	next := fixedWords(later[0].prompt() + " " + strings.Join(later[0].tools(), " "))
	own := fixedWords(c.prompt() + " " + value.Text([]any{c.Request.Settings, c.Request.Tools}))
	return slices.ContainsFunc(value.Texts(c.answer()), func(text string) bool {
		words := fixedWords(naming.AgentName(text))
		isName := len(words) > 0 && len(words) <= longestName && !naming.IsVerdictWord(words[0])
		return isName && len(notIn(words, own))+len(notIn(words, next)) == 0
	})
}

// laterOfOthers returns the calls of other groups that follow this one in its run.
func (c *call) laterOfOthers(all []*call) []*call {
	return slices.DeleteFunc(slices.Clone(all), func(other *call) bool {
		return other.run != c.run || other.index < c.index || other.group == c.group
	})
}

func longest(texts []string) (found string) {
	for _, text := range texts {
		if len(text) > len(found) {
			found = text
		}
	}
	return found
}
