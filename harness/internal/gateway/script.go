package gateway

import (
	"fmt"

	"example.com/baton/harness/internal/chat"
	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// nextTurn answers c with the next turn of its agent's script.
func (s *Session) nextTurn(script *project.Script, c *call) ([]byte, error) {
	n := s.turns[c.agent]
	if n == len(script.Turns) {
		return nil, miss{trace.Miss{
			Agent: c.agent, Cause: trace.ScriptUsedUp, Pos: script.Pos,
			Problem: fmt.Sprintf("%s made model call %d, and its script has no turn left", c.agent, n+1),
		}}
	}
	if s.turns == nil {
		s.turns = map[string]int{}
	}
	s.turns[c.agent]++

	turn, serial := script.Turns[n], s.calls
	r := &chat.Response{ID: fmt.Sprintf("resp_scripted_%d", serial), Model: c.request.Model}
	if turn.Say != nil {
		r.Messages = append(r.Messages, chat.Message{Role: chat.Assistant, Text: value.Text(turn.Say)})
	}
	calls := turn.Calls
	if turn.Tool != "" {
		calls = append([]project.ToolCall{{Tool: turn.Tool, Args: turn.Args}}, calls...)
	}
	for i, tool := range calls {
		m := chat.Message{Role: chat.Call, Tool: tool.Tool, ID: fmt.Sprintf("call_scripted_%d_%d", serial, i+1), Text: "{}"}
		if tool.Args != nil {
			m.Text = value.Text(tool.Args)
		}
		r.Messages = append(r.Messages, m)
	}
	r.InputTokens, r.OutputTokens = chat.EstimateTokens(c.request.Size()), estimateOutput(r)
	return c.request.Format.Compose(r), nil
}

func (s *Session) unusedTurns(ran []string) []trace.Unused {
	var found []trace.Unused
	for _, agent := range ran {
		script := s.c.Scripts[agent]
		if script == nil || s.turns[agent] == len(script.Turns) {
			continue
		}
		found = append(found, trace.Unused{
			Kind: trace.UnusedScript, Agent: agent, Pos: script.Turns[s.turns[agent]].Pos,
			Used: s.turns[agent], Total: len(script.Turns),
		})
	}
	return found
}
