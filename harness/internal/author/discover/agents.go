package discover

import (
	"cmp"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

// Agent is one agent of an app.
type Agent struct {
	Name string
	// IsDeclared says that the project lists the agent already. If not, Prompt or HasTool recognises it.
	IsDeclared      bool
	Prompt, HasTool string
	// IsSeveral says that the tool by which the project knows it is another agent's too.
	IsSeveral bool
	// Exchanges holds its model calls.
	Exchanges []*transcript.Exchange
}

// Overlaps reports whether one of the runs had a model call of this agent and one of another under way together.
func (a Agent) Overlaps(other Agent, runs []Run) bool {
	for _, run := range runs {
		for _, own := range run.Exchanges {
			isDuring := func(x *transcript.Exchange) bool {
				return x.Began.Before(own.Ended) && own.Began.Before(x.Ended) && slices.Contains(other.Exchanges, x)
			}
			if slices.Contains(a.Exchanges, own) && slices.ContainsFunc(run.Exchanges, isDuring) {
				return true
			}
		}
	}
	return false
}

// Agents returns the agents that worked in some runs of one app, in the order in which they began. It also
// returns the prompt of each kind of side call. declared holds the agents that the project lists, by their
// short names. No piece of a prompt that hide would change is used.
func Agents(
	runs []Run, declared map[string]*project.Member, hide *secrets.Redactor,
) (agents []Agent, sideCalls []string, err error) {
	calls, taken := callsOf(runs), project.Names(declared)
	isTaken := func(name string) bool { return slices.Contains(taken, name) }
	for _, g := range groupCalls(calls, declared) {
		if g.isSide {
			sideCalls = append(sideCalls, hide.Text(g.calls[0].prompt))
			continue
		}
		agent := Agent{Name: g.declared, IsDeclared: g.declared != ""}
		agent.IsSeveral = agent.IsDeclared && declared[g.declared].Prompt == "" && g.holdsSeveralAgents()
		for _, c := range g.calls {
			agent.Exchanges = append(agent.Exchanges, c.Exchange)
		}
		if !agent.IsDeclared {
			others := slices.DeleteFunc(slices.Clone(calls), func(c *call) bool { return c.group == g })
			agent.Prompt, agent.HasTool = g.recogniser(others, hide)
			if agent.Prompt+agent.HasTool == "" {
				const problem = "cannot tell the agent with the prompt %s from the app's other model calls"
				return nil, nil, value.Usage(problem, value.Short(hide.Text(g.calls[0].prompt))).
					WithFix("give it a sentence of prompt, or a tool, that no other has")
			}
			agent.Name = UnusedName(g.name(others, hide), "_", isTaken)
			taken = append(taken, agent.Name)
		}
		agents = append(agents, agent)
	}
	return agents, sideCalls, nil
}

func (g *group) tools() (tools []string) {
	for _, c := range g.calls {
		tools = append(tools, notIn(c.tools, tools)...)
	}
	return tools
}

func (g *group) holdsSeveralAgents() bool {
	first := g.calls[0]
	return slices.ContainsFunc(g.calls, func(c *call) bool {
		return len(notIn(c.tools, first.tools)) > 0 && len(notIn(first.tools, c.tools)) > 0
	})
}

// ownTools returns those of some tools that are unlikely to be another agent's, even one that no run has reached: the
// tools for its work, or else, for the agent with which the app starts, those that name whom it hands over to.
func (g *group) ownTools(tools []string) (work, transfers []string) {
	for _, tool := range g.calls[0].Request.Tools {
		switch name := tool.Name; {
		case tool.BuiltIn || !slices.Contains(tools, name) || naming.IsQuestionTool(name):
		case naming.IsWorkTool(name) && !naming.MayBeAnswerTool(name):
			work = append(work, name)
		case transcript.NamesHandoff(name) && naming.AgentName(name) != "" && g.isFirst():
			transfers = append(transfers, name)
		}
	}
	return work, transfers
}

// isFirst reports whether no call that was offered tools came before the group's first.
func (g *group) isFirst() bool { return g.calls[0].previous == nil }

// recogniser returns a tool, a piece of prompt or both, which all of the group's calls have and no other does.
func (g *group) recogniser(others []*call, hide *secrets.Redactor) (prompt, tool string) {
	pieces, tools := g.promptPieces(hide), g.tools()
	for _, c := range g.calls {
		tools = notIn(tools, notIn(tools, c.tools))
	}
	isDistinct := func(piece, tool string) bool {
		return !slices.ContainsFunc(others, func(c *call) bool {
			return strings.Contains(c.prompt, piece) && (tool == "" || slices.Contains(c.tools, tool))
		})
	}
	// A prompt is reworded more often than a tool is renamed.
	for _, tool := range slices.Concat(g.ownTools(tools)) {
		if isDistinct("", tool) {
			return "", tool
		}
	}
	// Without a system prompt, the first message stands for one. That is mostly data, so a tool is safer.
	pieceAlone := slices.IndexFunc(pieces, func(piece string) bool { return isDistinct(piece, "") })
	toolAlone := slices.IndexFunc(tools, func(tool string) bool { return isDistinct("", tool) })
	if pieceAlone >= 0 && (toolAlone < 0 || g.calls[0].Request.Prompt() != "") {
		return pieces[pieceAlone], ""
	}
	if toolAlone >= 0 {
		return "", tools[toolAlone]
	}
	for _, tool := range tools {
		if i := slices.IndexFunc(pieces, func(piece string) bool { return isDistinct(piece, tool) }); i >= 0 {
			return pieces[i], tool
		}
	}
	return "", ""
}

// promptPieces returns the pieces of prompt that could recognise the group on any day and any input, best
// first. Each is a few words of one sentence.
func (g *group) promptPieces(hide *secrets.Redactor) []string {
	const enoughWords = 3
	var pieces []string
	for _, sentence := range sentencesOf(g.calls[0].own) {
		for _, words := range g.constantStretches(sentence) {
			pieces = append(pieces, windowsOf(words)...)
		}
	}
	pieces = slices.DeleteFunc(pieces, func(piece string) bool {
		return hide.Text(piece) != piece || !g.allPromptsHold(piece)
	})
	slices.SortStableFunc(pieces, func(a, b string) int {
		return min(len(strings.Fields(b)), enoughWords) - min(len(strings.Fields(a)), enoughWords)
	})
	return pieces
}

func (g *group) allPromptsHold(text string) bool {
	return !slices.ContainsFunc(g.calls, func(c *call) bool { return !strings.Contains(c.prompt, text) })
}

// constantStretches cuts a sentence at each word that may change, or that has been seen to.
func (g *group) constantStretches(sentence string) [][]string {
	stretches := [][]string{nil}
	for word := range strings.FieldsSeq(sentence) {
		if mayChange(word) || !g.allPromptsHold(word) {
			stretches = append(stretches, nil)
		} else {
			stretches[len(stretches)-1] = append(stretches[len(stretches)-1], word)
		}
	}
	return stretches
}

// windowsOf returns the stretch itself if it is short, and else each run of words of a readable length.
func windowsOf(words []string) (windows []string) {
	const mostWords = 10
	for start := 0; start < len(words) && (start == 0 || start+mostWords <= len(words)); start++ {
		window := strings.Join(words[start:min(start+mostWords, len(words))], " ")
		if window = strings.TrimRight(window, ".,:;!?"); len(fixedWords(window)) > 0 {
			windows = append(windows, window)
		}
	}
	return windows
}

var sentence = value.Pattern(`.+?(?:[.!?] |[。！？]|$)`)

func sentencesOf(prompt string) []string { return sentence().FindAllString(prompt, -1) }

// name returns a name for the group's agent: from its source, the call that started it, its prompt or a tool.
func (g *group) name(others []*call, hide *secrets.Redactor) string {
	role := ""
	for _, s := range sentencesOf(hide.Text(g.calls[0].prompt)) {
		isShared := slices.ContainsFunc(others, func(c *call) bool { return strings.Contains(c.prompt, s) })
		if !isShared {
			role = cmp.Or(role, naming.RoleIn(s))
		}
	}
	fallback := "main"
	if i := slices.IndexFunc(g.tools(), naming.IsWorkTool); i >= 0 && !g.isFirst() {
		fallback = naming.LastWord(naming.AgentName(g.tools()[i]))
	}
	given := ""
	if agent := g.calls[0].Agent; agent != "" && agent != transcript.Unnamed {
		given = naming.AgentStem(agent)
	}
	for _, name := range []string{given, g.calls[0].nameInStartingCall(), role, fallback} {
		if plainName().MatchString(name) {
			return name
		}
	}
	return "agent"
}

var plainName = value.Pattern(`^[a-z][a-z0-9_]{0,39}$`)

// nameInStartingCall returns the agent's name as the tool call that started it gives it, or "". A general
// tool, such as transfer_to_agent, has the name in an argument.
func (c *call) nameInStartingCall() string {
	delegation := c.turn.Delegation()
	for _, m := range delegation {
		if len(delegation) > 1 && (!transcript.NamesHandoff(m.Tool) || !c.turn.Carries(m)) {
			continue // Any of them may have started this agent.
		}
		if naming.IsRead(m.Tool) {
			continue // It may be the work of an agent that runs side by side.
		}
		if name := naming.AgentName(m.Tool); name != "" {
			return name
		}
		arguments, _ := m.Content().(map[string]any)
		for _, key := range project.Names(arguments) {
			if naming.NamesAgent(key) {
				return naming.AgentName(value.Text(arguments[key]))
			}
		}
	}
	return ""
}
