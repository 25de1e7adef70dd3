package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"

	"github.com/google/uuid"
)

// deskApp is an app of two agents on Chat Completions: a desk that transfers, and bookings, which has the
// local tool cancel_booking. It is a chat loop, or with PORT set a server. The files "result" and "shows"
// hold its tool's result, and what its user gets in place of each answer.
func deskApp() {
	if port := os.Getenv("PORT"); port != "" {
		serveDesk(port)
	}
	chat, lines := &deskChat{}, bufio.NewScanner(os.Stdin)
	for fmt.Print("You: "); lines.Scan(); fmt.Print("You: ") {
		fmt.Println(chat.answer(lines.Text()))
	}
	panic("the input has ended")
}

type deskMessage struct {
	Role      string `json:"role"`
	Content   string `json:"content"`
	CallID    string `json:"tool_call_id,omitempty"`
	ToolCalls []struct {
		ID       string `json:"id"`
		Function struct {
			Name      string `json:"name"`
			Arguments string `json:"arguments"`
		} `json:"function"`
	} `json:"tool_calls,omitempty"`
}

type deskChat struct {
	transferred bool
	history     []deskMessage
}

func fileOr(name, otherwise string) string {
	text, _ := os.ReadFile(name)
	return cmp.Or(strings.TrimSpace(string(text)), otherwise)
}

func (c *deskChat) answer(turn string) string {
	c.history = append(c.history, deskMessage{Role: "user", Content: turn})
	for {
		said := c.askModel()
		c.history = append(c.history, said)
		if said.ToolCalls == nil {
			return fileOr("shows", said.Content)
		}
		result := "Transferred."
		if c.transferred {
			result = fileOr("result", "Cancelled booking bk_51")
		}
		c.transferred = true
		c.history = append(c.history, deskMessage{Role: "tool", CallID: said.ToolCalls[0].ID, Content: result})
	}
}

func (c *deskChat) askModel() deskMessage {
	prompt, tool := "You are the desk.", "transfer_to_bookings"
	if c.transferred {
		prompt, tool = "You handle bookings.", "cancel_booking"
	}
	function := map[string]any{"name": tool, "annotations": json.RawMessage(fileOr("annotations", "{}"))}
	request, _ := json.Marshal(map[string]any{
		"messages": append([]deskMessage{{Role: "system", Content: prompt}}, c.history...),
		"tools":    []any{map[string]any{"type": "function", "function": function}},
	})
	url := os.Getenv("OPENAI_BASE_URL") + "/chat/completions"
	response, err := http.Post(url, "application/json", bytes.NewReader(request))
	if err != nil {
		panic(err)
	}
	defer response.Body.Close()
	var answer struct {
		Choices []struct{ Message deskMessage }
	}
	_ = json.NewDecoder(response.Body).Decode(&answer)
	return answer.Choices[0].Message
}

// serveDesk keeps a chat for each thread. It streams at /stream, and speaks A2A 0.3 at the root.
func serveDesk(port string) {
	var chats sync.Map
	answer := func(thread, turn string) (string, string) {
		thread = cmp.Or(thread, uuid.NewString())
		chat, _ := chats.LoadOrStore(thread, &deskChat{})
		return thread, chat.(*deskChat).answer(turn)
	}
	answerBody := func(body io.Reader) (thread, text string) {
		var request struct{ Thread, Message string }
		_ = json.NewDecoder(body).Decode(&request)
		return answer(request.Thread, request.Message)
	}
	http.HandleFunc("POST /chat", func(w http.ResponseWriter, r *http.Request) {
		thread, text := answerBody(r.Body)
		fmt.Fprintf(w, `{"thread": %q, "answer": %q}`, thread, text)
	})
	http.HandleFunc("POST /stream", func(w http.ResponseWriter, r *http.Request) {
		thread, text := answerBody(r.Body)
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "data: {\"thread\": %q}\n\n", thread)
		for _, word := range strings.SplitAfter(text, " ") {
			fmt.Fprintf(w, "data: {\"type\": \"text\", \"delta\": %q}\n\n", word)
		}
	})
	http.HandleFunc("GET /.well-known/agent-card.json", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"name": "desk", "protocolVersion": "0.3.0", "url": "http://127.0.0.1:%s/"}`, port)
	})
	http.HandleFunc("POST /{$}", func(w http.ResponseWriter, r *http.Request) {
		var call struct {
			ID     json.RawMessage
			Params struct {
				Message struct {
					ContextID string
					Parts     []struct{ Text string }
				}
			}
		}
		_ = json.NewDecoder(r.Body).Decode(&call)
		thread, text := answer(call.Params.Message.ContextID, call.Params.Message.Parts[0].Text)
		fmt.Fprintf(w, `{"jsonrpc": "2.0", "id": %s, "result": {"kind": "message", "messageId": "m", "role": "agent",
			"contextId": %q, "parts": [{"kind": "text", "text": %q}]}}`, call.ID, thread, text)
	})
	panic(http.ListenAndServe("127.0.0.1:"+port, nil))
}
