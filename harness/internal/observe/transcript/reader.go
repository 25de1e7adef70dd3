package transcript

import (
	"cmp"
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/trace"
)

// Reader follows the exchanges of one program, in the order of their requests. It is not safe for concurrent use.
type Reader struct {
	Tools Tools
	// Turns holds all that it has read.
	Turns []*Turn

	onlyNewInput bool
	work         []*Turn // the turns that are no side calls
	agents       map[string]*agent
	byTool       map[string][]*Call // all the calls so far, also those of the history
	open         []*Call            // those whose result may yet be shown, with the latest turn's first
	// early holds the runs of tools that came before any model call, which the program made by itself.
	early []*Call
}

// Turn is an exchange with its place among the others.
type Turn struct {
	*Exchange
	// Calls holds the calls that the model asked the program to make.
	Calls []*Call
	// Sender is the turn that handed the work over. It is nil if the user did, or if the agent only goes on.
	Sender *Turn
	// Resumes says that the agent goes on with the results of its own calls.
	Resumes bool
	// Previous is its agent's turn before it, or nil.
	Previous *Turn

	// opens says that the turn starts its agent's work on a conversation, so that all its input is new.
	opens bool
	// returnedBy is the agent with whose answer the work came back to this one, or "".
	returnedBy string
	// delegation holds the calls that started it.
	delegation []*Call
	// news holds the places in its request of the messages that its agent had neither been given nor written.
	news []int
	// results holds, by their place in its request, the calls whose results it is the first to show.
	results map[int]*Call
	// said is what the user said right before it, where only the messages tell.
	said string

	hosted  []*Call // those that the provider made on the way to the answer
	history []*Call // those in its request that were made before the session
	unasked []*Call // the runs of tools after it that its model did not call for
}

// Call is one call to a tool, with all that is known of its end.
type Call struct {
	chat.Message
	content any   // what its text spells; nil until it is needed
	turn    *Turn // nil for a call that no model of the session chose
	inText  bool  // it was made in the plain-text protocol, or in code
	isCode  bool
	// functions holds the tools that a step of code names.
	functions []function

	result  *chat.Message // nil if no model was shown it
	run     *ToolRun      // nil if the source has none
	endedBy *Turn         // the first request after the tool had run
	// handsOver says that it started another agent.
	handsOver bool
	// agentWentOn says that its own agent's request came next.
	agentWentOn bool
	// wasPassedOver says that its own agent has made a request without its result.
	wasPassedOver bool
	calledAPI     bool
	apiCalls      []*trace.Call
}

// Content is [chat.Message.Content], which it reads only once.
func (c *Call) Content() any {
	if c.content == nil {
		c.content = c.Message.Content()
	}
	return c.content
}

// An agent is what the reader remembers of one agent.
type agent struct {
	latest *Turn
	sender string             // who handed it its work, or ""
	seen   map[messageKey]int // how often each message stands in its conversation
}

// A messageKey tells messages apart. It leaves out the ids of calls, which servers repeat and frameworks replace,
// and a call's arguments, which frameworks format anew.
type messageKey struct {
	role chat.Role
	text string
}

func keyOf(m chat.Message) messageKey {
	if m.Role == chat.Call {
		return messageKey{m.Role, m.Tool}
	}
	return messageKey{m.Role, strings.TrimSpace(m.Text)}
}

// Request reads an exchange's request. The texts of its messages may still be edited afterwards.
func (r *Reader) Request(x *Exchange) *Turn {
	if r.agents == nil {
		r.agents, r.byTool = map[string]*agent{}, map[string][]*Call{}
	}
	t := &Turn{Exchange: x, Previous: r.Latest(x.Agent)}
	t.Previous.dropUnreachedAnswer(t)
	r.endCalls(t)
	t.Previous = cmp.Or(t.answeredTurn(), t.Previous) // The agent's latest turn may belong to another of its runs.
	if !t.IsSideCall {
		r.place(t)
		r.work = append(r.work, t)
	}
	if t.opens || t.Previous == nil {
		r.agents[t.Agent] = &agent{seen: map[messageKey]int{}}
	}
	a := r.agents[t.Agent]
	if t.Sender != nil {
		a.sender = t.Sender.Agent
	}
	a.latest, t.news = t, a.take(x.Request.Messages, r.onlyNewInput)
	r.Turns = append(r.Turns, t)
	return t
}

// Respond reads the answer to a turn's request.
func (r *Reader) Respond(t *Turn, answer *chat.Response) {
	t.Response = answer
	output := chat.WithHostedCalls(t.Output())
	for _, m := range t.Output() {
		r.agents[t.Agent].seen[keyOf(m)]++
	}
	taken := map[int]*Call{}
	for _, m := range output {
		if m.Role != chat.Call {
			continue
		}
		c := r.newCall(m, t)
		if c.takeResult(output, taken); c.result != nil || !slices.ContainsFunc(t.Output(), c.is) {
			t.hosted = append(t.hosted, c)
		} else {
			t.Calls = append(t.Calls, c)
		}
	}
	if m, found := chat.CallInText(t.text()); found && t.Calls == nil {
		t.Calls = []*Call{r.newCall(m, t)}
		t.Calls[0].inText = true
	}
	if t.Calls == nil {
		t.Calls = r.codeCalls(t)
	}
	r.open = slices.Concat(t.Calls, r.open)
}

func (r *Reader) newCall(m chat.Message, t *Turn) *Call {
	c := &Call{Message: m, turn: t}
	r.byTool[c.Tool] = append(r.byTool[c.Tool], c)
	return c
}

// Latest returns an agent's latest turn, or nil.
func (r *Reader) Latest(agent string) *Turn {
	if a := r.agents[agent]; a != nil {
		return a.latest
	}
	return nil
}

// Speaker returns the latest turn that is no side call, or nil.
func (r *Reader) Speaker() *Turn {
	if len(r.work) == 0 {
		return nil
	}
	return r.work[len(r.work)-1]
}

// take returns the places of the messages that the agent has not seen.
func (a *agent) take(input []chat.Message, allNew bool) (news []int) {
	counts := make(map[messageKey]int, len(input))
	for i, m := range input {
		key := keyOf(m)
		counts[key]++
		if allNew || counts[key] > a.seen[key] {
			a.seen[key]++
			news = append(news, i)
		}
	}
	return news
}

// Delegation returns the calls with which the sender started the turn's agent.
func (t *Turn) Delegation() []*Call { return t.delegation }

// text returns all that the model wrote, apart from its tool calls.
func (t *Turn) text() string { return (&chat.Response{Messages: t.Output()}).Text() }

// Holds reports whether a message of a later request is a part of the turn's answer.
func (t *Turn) Holds(m chat.Message) bool {
	if m.Role == chat.Assistant {
		text := strings.TrimSpace(t.text())
		spoken, _, _ := strings.Cut(m.Text, chat.Observation)
		return text != "" && strings.Contains(text, strings.TrimSpace(spoken)) || t.repeatsCode(m)
	}
	return slices.ContainsFunc(t.Calls, func(c *Call) bool { return c.is(m) })
}
