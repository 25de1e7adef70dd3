package discover

import (
	"fmt"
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
	*transcript.Exchange
	run *Run
	// previous is the run's last call before it that was offered tools, or nil. That passes over a guardrail, which
	// may run at any moment.
	previous *call
	// later holds the run's calls after it.
	later []*call

	prompt string
	own    string // its prompt without what the user said
	tools  []string

	turn  *transcript.Turn // the call as it was last read
	group *group
}

// A group holds the calls that one agent made, or that serve one side purpose, over all runs.
type group struct {
	calls []*call
	// declared is the name under which the project already lists the agent, or "".
	declared string
	isSide   bool
}

// callsOf returns the model calls of all the runs.
func callsOf(runs []Run) (all []*call) {
	for i := range runs {
		var previous *call
		calls := make([]*call, len(runs[i].Exchanges))
		for at, x := range runs[i].Exchanges {
			c := &call{Exchange: x, run: &runs[i], previous: previous, later: calls[at+1:]}
			c.prompt, c.tools = transcript.PromptOf(x.Request), transcript.Offered(x.Request)
			c.own, calls[at] = c.ownPrompt(), c
			if len(c.tools) > 0 {
				previous = c
			}
		}
		all = append(all, calls...)
	}
	return all
}

// groupCalls sorts model calls by who made them. The groups are in the order of their first calls.
func groupCalls(calls []*call, declared map[string]*project.Member) (groups []*group) {
	// The reader must be told who speaks. Until that is known, the tools on offer stand for the agent.
	read(calls, func(c *call) (string, bool) { return fmt.Sprint(c.tools), false })
	for _, c := range calls {
		name := declaredAgent(declared, c.Exchange)
		at := slices.IndexFunc(groups, func(g *group) bool {
			return g.declared == name && (name != "" || slices.ContainsFunc(g.calls, c.hasSameAgentAs))
		})
		if at < 0 {
			at = len(groups)
			groups = append(groups, &group{declared: name})
		}
		c.group = groups[at]
		c.group.calls = append(c.group.calls, c)
	}
	for _, g := range groups {
		g.isSide = g.declared == "" && !slices.ContainsFunc(g.calls, (*call).isAgents)
	}
	read(calls, func(c *call) (string, bool) { return strconv.Itoa(slices.Index(groups, c.group)), c.group.isSide })
	return groups
}

// declaredAgent recognises a call as a test will. Its name serves a trace that lacks the prompts.
func declaredAgent(declared map[string]*project.Member, e *transcript.Exchange) (found string) {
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

// read has each run read as a test will, which pairs the tools' calls with their results and finds the handoffs.
func read(calls []*call, speaker func(*call) (agent string, isSideCall bool)) {
	readers := map[*Run]*transcript.Reader{}
	for _, c := range calls {
		if readers[c.run] == nil {
			readers[c.run] = &transcript.Reader{}
		}
		x := &transcript.Exchange{Request: c.Request}
		x.Agent, x.IsSideCall = speaker(c)
		c.turn = readers[c.run].Request(x)
		readers[c.run].Respond(c.turn, c.Response)
	}
}

// ownPrompt returns the call's prompt with a number, which [mayChange], in place of all that it quotes from the user:
// a whole turn, or three words of one in a row.
func (c *call) ownPrompt() string {
	const quoted = 3
	prompt := c.prompt
	for _, turn := range c.run.Turns {
		if turn = strings.Join(strings.Fields(turn), " "); strings.Contains(turn, " ") || turn == prompt {
			prompt = strings.ReplaceAll(prompt, turn, "0")
		}
	}
	wordsOf := func(text string) string {
		return " " + strings.ToLower(strings.Join(token().FindAllString(text, -1), " ")) + " "
	}
	said, own := wordsOf(strings.Join(c.run.Turns, " ")), []byte(prompt)
	isTurn := map[string]bool{}
	for _, turn := range c.run.Turns {
		isTurn[wordsOf(turn)] = true
	}
	places := token().FindAllStringIndex(prompt, -1)
	for i, at := range places {
		end := places[min(i+quoted, len(places))-1][1]
		if isTurn[wordsOf(prompt[at[0]:at[1]])] {
			end = at[1]
		} else if i+quoted > len(places) || !strings.Contains(said, wordsOf(prompt[at[0]:end])) {
			continue
		}
		copy(own[at[0]:end], strings.Repeat("0", end-at[0]))
	}
	return string(own)
}

// hasSameAgentAs reports whether one agent made this call and an earlier one. An agent's prompt may hold
// the date or facts about the user, and some of its tools may be switched off for a turn.
func (c *call) hasSameAgentAs(earlier *call) bool {
	gained, lost := notIn(c.tools, earlier.tools), notIn(earlier.tools, c.tools)
	words, earlierWords := fixedWords(c.own), fixedWords(earlier.own)
	hasSystemPrompt := c.Request.Prompt() != ""
	switch {
	case len(gained) > 0 && len(lost) > 0:
		return false
	case len(gained)+len(lost) > 0:
		return hasSystemPrompt && slices.Equal(words, earlierWords)
	case slices.Equal(words, earlierWords):
		return true
	case c.previous == earlier && earlier.turn.Calls != nil:
		calls := earlier.turn.Calls
		return !slices.ContainsFunc(calls, passesControl) && slices.ContainsFunc(calls, c.turn.Brings)
	}
	// The tools are the same, and the prompts are not. Agents that share a long preamble look alike too,
	// so a likeness counts only together with another sign.
	newWords, lostWords := notIn(words, earlierWords), notIn(earlierWords, words)
	changed := float64(len(newWords)+len(lostWords)) / float64(len(words)+len(earlierWords))
	const aFewWords = 0.25
	if len(lostWords) == 0 && len(notIn(newWords, c.answersSince(earlier))) == 0 {
		return true // The prompt holds the conversation, as that of a group chat's selector does.
	}
	if changed > aFewWords {
		return false
	}
	var said []string
	for _, m := range c.Request.Messages {
		if m.Role != chat.System {
			said = append(said, fixedWords(m.Text)...)
		}
	}
	fromConversation := len(notIn(newWords, said)) == 0
	return fromConversation && len(newWords) > 0 || slices.ContainsFunc(c.tools, naming.IsWorkTool)
}

// answersSince returns the words of the answers, the calls and the results between an earlier call and this one.
func (c *call) answersSince(earlier *call) (words []string) {
	for _, between := range earlier.later[:max(slices.Index(earlier.later, c), 0)] {
		for _, m := range slices.Concat(between.Request.Messages, between.Output()) {
			if m.Role != chat.System {
				words = append(words, fixedWords(m.Tool+" "+m.Text)...)
			}
		}
	}
	return words
}

func passesControl(c *transcript.Call) bool { return transcript.NamesHandoff(c.Tool) }

// isAgents tells an agent's call from a side call, such as a guardrail's or one for a title. An agent is named by its
// source, or has tools, or is handed the work, or passes something on.
func (c *call) isAgents() bool {
	isKnown := c.Agent != "" && (c.Agent != transcript.Unnamed || c.turn.Calls != nil)
	hasTool := slices.ContainsFunc(c.tools, func(tool string) bool {
		return !naming.IsAnswerTool(tool) && (len(c.tools) > 1 || !naming.MayBeAnswerTool(tool))
	})
	return isKnown || hasTool || c.wasHandedTo() || c.answerIsPassedOn() || c.extractsForNext() ||
		c.choosesNextAgent()
}

// wasHandedTo reports whether the request follows a call that passes control, and holds that call. Order
// alone shows nothing, since a guardrail may run beside the agent that makes the call.
func (c *call) wasHandedTo() bool {
	return c.previous != nil && slices.ContainsFunc(c.previous.turn.Calls, func(made *transcript.Call) bool {
		return passesControl(made) && c.turn.Brings(made)
	})
}

// answer returns what the model said: its text, or the arguments of the tool that takes a typed answer.
func (c *call) answer() any {
	said := &chat.Response{Messages: c.Output()} // A log may end before the answer.
	if calls := said.Calls(); len(calls) > 0 {
		return calls[0].Content()
	}
	return chat.Message{Text: strings.TrimSpace(said.Text())}.Content()
}

// answerIsPassedOn reports whether something new in the answer reaches another group's request, or the user.
// A verdict does not count for being shown to the user.
func (c *call) answerIsPassedOn() bool {
	const distinctive = 8
	for _, text := range value.Texts(c.answer()) {
		// A quote or a line break may be escaped on the way.
		text = slices.MaxFunc(mayBeEscaped().Split(text, -1), func(a, b string) int { return len(a) - len(b) })
		if len(text) < distinctive || holds(c.Exchange, text) {
			continue
		}
		isShown := slices.ContainsFunc(c.run.Output, func(output string) bool { return strings.Contains(output, text) })
		isPassedOn := slices.ContainsFunc(c.laterOfOthers(), func(to *call) bool { return holds(to.Exchange, text) })
		if isPassedOn || isShown && !c.givesVerdict() {
			return true
		}
	}
	return false
}

// givesVerdict reports whether the answer has a true or a false in it.
func (c *call) givesVerdict() (found bool) {
	value.Walk(c.answer(), func(_ value.Loc, v any) bool {
		found = found || value.TypeOf(v) == "boolean"
		return true
	})
	return found
}

// extractsForNext reports whether the answer is fields that the next request takes a value from. Nothing in them need
// be new, so the sign is that this request has the field's name too, or lacks the user's turn that held the value.
func (c *call) extractsForNext() bool {
	later := c.laterOfOthers()
	if len(later) == 0 || c.givesVerdict() {
		return false
	}
	next := later[0].Exchange
	for field, v := range value.AsObject(c.answer()) {
		for _, text := range value.Texts(v) {
			isInShownTurn := func(turn string) bool { return value.HasToken(turn, text) && holds(next, turn) }
			isTaken := holds(next, `"`+field+`"`) || !slices.ContainsFunc(c.run.Turns, isInShownTurn)
			if isTaken && value.HasToken(transcript.LastUserText(next.Request.Messages), text) {
				return true
			}
		}
	}
	return false
}

var mayBeEscaped = value.Pattern(`[\n"']`)

// choosesNextAgent reports whether the answer is a router's: a word that its own prompt offers, and that
// the next agent's prompt or tools hold.
func (c *call) choosesNextAgent() bool {
	later := c.laterOfOthers()
	if len(later) == 0 {
		return false
	}
	const longestName = 3
	next := fixedWords(later[0].prompt + " " + strings.Join(later[0].tools, " "))
	own := fixedWords(c.prompt + " " + value.Text([]any{c.Request.Settings, c.Request.Tools}))
	return slices.ContainsFunc(value.Texts(c.answer()), func(text string) bool {
		words := fixedWords(naming.AgentName(text))
		isName := len(words) > 0 && len(words) <= longestName && !naming.IsVerdictWord(words[0])
		return isName && len(notIn(words, own))+len(notIn(words, next)) == 0
	})
}

// laterOfOthers returns the calls of other groups that follow this one in its run.
func (c *call) laterOfOthers() []*call {
	return slices.DeleteFunc(slices.Clone(c.later), func(other *call) bool { return other.group == c.group })
}
