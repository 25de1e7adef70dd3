package gateway

import (
	"fmt"
	"slices"
	"strings"
	"testing/fstest"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
	"example.com/baton/openapi"
)

// scriptPlayer answers model calls from a scenario's scripts. It refuses what a real provider would.
type scriptPlayer struct {
	scripts map[string]*project.Script
	// used counts the turns that each agent has had.
	used map[string]int
}

// covers reports whether the named agent has a script, or the named app has an agent with one.
func (p *scriptPlayer) covers(name string) bool {
	for agent := range p.scripts {
		if agent == name || strings.HasPrefix(agent, name+".") {
			return true
		}
	}
	return false
}

// answer gives c the next turn of its agent's script. The serial number makes the ids in it unique within the case.
func (p *scriptPlayer) answer(c *call, serial int) (*response, error) {
	script, used := p.scripts[c.agent], p.used[c.agent]
	refusal := func(cause trace.MissCause, pos value.Pos, format string, args ...any) error {
		return miss{trace.Miss{Agent: c.agent, Cause: cause, Pos: pos, Problem: fmt.Sprintf(format, args...)}}
	}
	if id, isUnknown := c.request.Settings["previous_response_id"]; isUnknown {
		return nil, fmt.Errorf("%s: previous_response_id %q names no response of this case", c.agent, id)
	}
	if err := c.request.CheckHistory(); err != nil {
		return nil, refusal(trace.BrokenHistory, script.Pos,
			"a real model would refuse call %d of %s, because its history holds %v", used+1, c.agent, err)
	}
	if used == len(script.Turns) {
		return nil, refusal(trace.ScriptUsedUp, script.Pos,
			"%s made model call %d, and its script has no turn left", c.agent, used+1)
	}

	turn := script.Turns[used]
	said := responseTo(c.request, turn, serial)
	for _, toolCall := range said.Calls() {
		if offered := offeredInstead(toolCall.Tool, c.request.Tools); offered != nil {
			return nil, refusal(trace.ToolNotOffered, turn.Pos, "the script calls %s, but %s offers its model only %s",
				toolCall.Tool, c.agent, strings.Join(offered, ", "))
		}
		// A tool with no valid schema takes any arguments.
		if problems, _ := misfits(parametersOf(toolCall.Tool, c.request.Tools), toolCall.Content()); len(problems) > 0 {
			return nil, refusal(trace.UnfitArguments, turn.Pos,
				"the scripted call to %s does not fit the tool that %s offers: %s",
				toolCall.Tool, c.agent, strings.Join(problems, "; "))
		}
	}
	p.used[c.agent]++
	return &response{body: c.route.Format.Compose(said)}, nil
}

func responseTo(request *chat.Request, turn project.Turn, serial int) *chat.Response {
	r := &chat.Response{ID: fmt.Sprintf("resp_scripted_%d", serial), Model: request.Model}
	if turn.Say != nil {
		r.Messages = append(r.Messages, chat.Message{Role: chat.Assistant, Text: value.Text(turn.Say)})
	}
	calls := turn.Calls
	if turn.Tool != "" {
		calls = append([]project.ToolCall{{Tool: turn.Tool, Args: turn.Args}}, calls...)
	}
	for i, scripted := range calls {
		id := fmt.Sprintf("call_scripted_%d_%d", serial, i+1)
		m := chat.Message{Role: chat.Call, Tool: scripted.Tool, ID: id, Text: "{}"}
		if scripted.Args != nil {
			m.Text = value.Text(scripted.Args)
		}
		r.Messages = append(r.Messages, m)
	}
	r.InputTokens = chat.EstimateTokens(request.Size())
	r.OutputTokens = r.EstimateOutput()
	return r
}

// offeredInstead returns the names of a request's tools if the named one is not among them. It returns nil where the
// request may offer more than it lists: with a tool of the provider's, such as a search for tools, or with no list.
func offeredInstead(name string, tools []chat.Tool) (names []string) {
	for _, tool := range tools {
		if tool.Name == name || tool.BuiltIn {
			return nil
		}
		names = append(names, tool.Name)
	}
	return names
}

// parametersOf returns the schema of the named tool, or nil.
func parametersOf(name string, offered []chat.Tool) any {
	if i := slices.IndexFunc(offered, func(tool chat.Tool) bool { return tool.Name == name }); i >= 0 {
		return offered[i].Parameters
	}
	return nil
}

// misfits returns the ways in which v does not fit a schema, if that is valid JSON Schema.
func misfits(schema, v any) (problems []string, isSchema bool) {
	if schema == nil {
		return nil, false
	}
	// The schema is the only file that there is, so a $ref in it can reach no other.
	const name = "parameters.json"
	check, err := openapi.LoadSchemaFS(fstest.MapFS{name: {Data: value.JSON(schema)}}, name)
	if err != nil {
		return nil, false
	}
	return check(v), true
}

// unusedTurns lists the scripts with turns left over, among those of the agents that ran.
func (p *scriptPlayer) unusedTurns(ran []string) (found []trace.Unused) {
	for _, agent := range ran {
		script, used := p.scripts[agent], p.used[agent]
		if script == nil || used == len(script.Turns) {
			continue
		}
		found = append(found, trace.Unused{
			Kind: trace.UnusedScript, Agent: agent, Pos: script.Turns[used].Pos, Used: used, Total: len(script.Turns),
		})
	}
	return found
}
