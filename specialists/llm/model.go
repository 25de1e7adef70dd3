package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"example.com/baton/specialists"
)

// message is one entry of a Chat Completions conversation.
type message struct {
	Role    string     `json:"role"`
	Content string     `json:"content"`
	Calls   []toolCall `json:"tool_calls,omitempty"`
	CallID  string     `json:"tool_call_id,omitempty"`
}

type toolCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

// complete asks the model at OPENAI_BASE_URL for the role's next message.
func (r role) complete(ctx context.Context, in specialists.Input, history []message) (message, error) {
	var tools []any
	for _, t := range r.tools {
		tools = append(tools, t.described())
	}
	messages := append([]message{{Role: "system", Content: r.prompt}}, history...)
	body, err := json.Marshal(struct {
		Model     string    `json:"model"`
		Tools     []any     `json:"tools,omitempty"`
		Messages  []message `json:"messages"`
		MaxTokens int       `json:"max_tokens"`
	}{cmp.Or(in.Getenv("LLM_MODEL"), "gpt-4.1-mini"), tools, messages, 100})
	if err != nil {
		return message{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, in.Getenv("OPENAI_BASE_URL")+"/chat/completions",
		bytes.NewReader(body))
	if err != nil {
		return message{}, err
	}
	request.Header.Set("Authorization", "Bearer "+in.Getenv("OPENAI_API_KEY"))
	request.Header.Set("Content-Type", "application/json")
	response, err := in.Client.Do(request)
	if err != nil {
		return message{}, err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); err != nil {
		return message{}, err
	}
	var answer struct{ Choices []struct{ Message message } }
	if json.Unmarshal(body, &answer) != nil || len(answer.Choices) == 0 {
		return message{}, fmt.Errorf("the model answered %s: %s", response.Status, body)
	}
	return answer.Choices[0].Message, nil
}
