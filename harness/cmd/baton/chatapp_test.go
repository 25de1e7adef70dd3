package main

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"
)

// A chatAgent is one agent of chatapp.
type chatAgent struct {
	Prompt string
	Tools  []chatTool
	Twice  bool   // on "start", it has each turn run twice, from the same history
	Sees   string // what it is shown of a turn, in which $turn is that turn and $first is the first
	// Then is the agent that the code runs next, on Passes. There $answer is this agent's, and $turn is its input.
	// If the answer is a list of jobs, that agent runs on each of them, side by side.
	Then, Passes string
	With         string // on "start", an agent that works on the same turn at the same time
}

// A chatTool returns Result, gives the conversation to the agent Transfer, or runs the agent Delegate.
type chatTool struct {
	Name                       string
	Parameters                 []string
	Result, Transfer, Delegate string
}

type chatMessage = map[string]any

// chatapp is a chat loop over the agents in a JSON file. It starts with the agent "start", and shows each
// turn to the agent "guard" first if there is one. In a prompt or a result, $name is an argument, $date is
// today's date and $random is new on each run.
func chatapp() {
	var agents map[string]chatAgent
	data, _ := os.ReadFile(os.Args[1])
	if err := json.Unmarshal(data, &agents); err != nil {
		log.Fatal(err)
	}
	session := &chatSession{agents: agents, current: "start", beside: new(sync.WaitGroup)}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		if _, isGuarded := agents["guard"]; isGuarded {
			(&chatSession{agents: agents, current: "guard"}).turn(lines.Text())
		}
		if agents["start"].Twice {
			new(*session).turn(lines.Text())
		}
		if other := agents["start"].With; other != "" {
			session.beside.Go(func() { (&chatSession{agents: agents, current: other}).turn(lines.Text()) })
		}
		fmt.Println(session.turn(lines.Text()))
	}
}

type chatSession struct {
	agents  map[string]chatAgent
	current string
	history []chatMessage
	first   string
	beside  *sync.WaitGroup
}

func (s *chatSession) turn(text string) string {
	s.first = cmp.Or(s.first, text)
	seen := expand(cmp.Or(s.agents[s.current].Sees, "$turn"), map[string]any{"turn": text, "first": s.first})
	s.history = append(s.history, chatMessage{"role": "user", "content": seen})
	for {
		message := s.askModel()
		s.history = append(s.history, message)
		calls, _ := message["tool_calls"].([]any)
		if calls == nil {
			return s.passOn(text, message["content"].(string))
		}
		results := make([]chatMessage, len(calls))
		var running sync.WaitGroup
		for i, call := range calls {
			running.Go(func() {
				result := s.use(call.(chatMessage)["function"].(chatMessage))
				results[i] = chatMessage{"role": "tool", "tool_call_id": call.(chatMessage)["id"], "content": result}
			})
		}
		running.Wait()
		s.history = append(s.history, results...)
	}
}

func (s *chatSession) passOn(turn, answer string) string {
	agent := s.agents[s.current]
	if agent.Then == "" {
		return answer
	}
	if s.beside != nil {
		s.beside.Wait()
	}
	plan := struct{ Jobs []string }{[]string{answer}}
	_ = json.Unmarshal([]byte(answer), &plan)
	var running sync.WaitGroup
	for i, job := range plan.Jobs {
		next := &chatSession{agents: s.agents, current: agent.Then}
		passed := expand(agent.Passes, map[string]any{"answer": job, "turn": turn})
		running.Go(func() { plan.Jobs[i] = next.turn(passed) })
	}
	running.Wait()
	return strings.Join(plan.Jobs, " ")
}

func (s *chatSession) use(function chatMessage) string {
	var arguments map[string]any
	_ = json.Unmarshal([]byte(function["arguments"].(string)), &arguments)
	for _, tool := range s.agents[s.current].Tools {
		switch {
		case tool.Name != function["name"]:
		case tool.Transfer != "":
			s.current = tool.Transfer
			return "Transferred."
		case tool.Delegate != "":
			return (&chatSession{agents: s.agents, current: tool.Delegate}).turn(function["arguments"].(string))
		default:
			return expand(tool.Result, arguments)
		}
	}
	return "Error: no such tool"
}

var randomCode = rand.Text()[:8] + "7"

func expand(text string, arguments map[string]any) string {
	return os.Expand(text, func(name string) string {
		switch name {
		case "date":
			return time.Now().AddDate(0, 0, len(os.Getenv("DAYS_LATER"))).Format("Monday, January 2, 2006")
		case "random":
			return randomCode
		}
		return fmt.Sprint(arguments[name])
	})
}

func (s *chatSession) askModel() chatMessage {
	agent := s.agents[s.current]
	var tools []any
	for _, tool := range agent.Tools {
		properties := map[string]any{}
		for _, name := range tool.Parameters {
			properties[name] = map[string]any{}
		}
		schema := map[string]any{"type": "object", "properties": properties, "required": tool.Parameters}
		function := map[string]any{"name": tool.Name, "parameters": schema}
		tools = append(tools, map[string]any{"type": "function", "function": function})
	}
	messages := append([]chatMessage{{"role": "system", "content": expand(agent.Prompt, nil)}}, s.history...)
	body, _ := json.Marshal(map[string]any{"model": "m", "messages": messages, "tools": tools})
	url := os.Getenv("OPENAI_BASE_URL") + "/chat/completions"
	response, err := http.Post(url, "application/json", bytes.NewReader(body))
	if err != nil {
		log.Fatal(err)
	}
	var answer struct {
		Choices []struct{ Message chatMessage }
	}
	_ = json.NewDecoder(response.Body).Decode(&answer)
	response.Body.Close()
	if len(answer.Choices) == 0 {
		log.Fatal("the model answered ", response.Status)
	}
	return answer.Choices[0].Message
}
