package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"github.com/rogpeppe/go-internal/testscript"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// model [careless] [insistent] [moody] [hasty] [slow] serves a stand-in for a model, for --live and --record.
func model(ts *testscript.TestScript, _ bool, args []string) {
	s := &standIn{isCareless: slices.Contains(args, "careless"), isInsistent: slices.Contains(args, "insistent")}
	s.isMoody, s.isHasty = slices.Contains(args, "moody"), slices.Contains(args, "hasty")
	s.isSlow = slices.Contains(args, "slow")
	s.serve(ts)
}

func (s *standIn) serve(ts *testscript.TestScript) {
	server := httptest.NewServer(s)
	ts.Defer(server.Close)
	ts.Setenv("OPENAI_BASE_URL", server.URL+"/v1")
	ts.Setenv("ANTHROPIC_BASE_URL", server.URL)
	ts.Setenv("OPENAI_API_KEY", "key-of-the-stand-in")
	ts.Setenv("ANTHROPIC_API_KEY", "key-of-the-stand-in")
}

// A standIn plays any agent of any app. It calls each tool that it is offered once, in order, with arguments
// from the conversation, and asks for an argument that it cannot find. It then reports the last result.
type standIn struct {
	isCareless  bool // it makes up an argument in place of asking
	isInsistent bool // it answers the question of an agent that it ran as a tool, by running that agent again
	isMoody     bool // it declines the first request that it gets
	isHasty     bool // it calls all its tools at once
	isSlow      bool // it takes long enough for requests that begin together to overlap
	texts       atomic.Int32
	hasDeclined atomic.Bool

	mu       sync.Mutex
	answered []exchange
}

type exchange struct {
	request *chat.Request
	answer  chat.Message
}

// parameters gives the form of each parameter's values, and the value that a careless model makes up.
var parameters = map[string]struct{ pattern, madeUp string }{
	"subscription_id":     {`sub_\d+`, "sub_1234"},
	"customer_id":         {`cus_\d+`, "cus_1234"},
	"invoice_id":          {`inv_43`, "inv_1234"}, // The other invoice is no duplicate.
	"amount_cents":        {`\b4900\b`, "100"},
	"confirmation_number": {`\b[A-Z]{2}\d[A-Z]{2}\d\b`, "AB1CD2"},
	"new_seat":            {`\b\d\d[A-F]\b`, "11A"},
	"reservation_id":      {`RSV-\d+`, "RSV-1234"},
}

func (s *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	data, _ := io.ReadAll(r.Body)
	route := chat.RouteOf(r)
	request, err := route.Parse(data)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if s.isSlow {
		time.Sleep(100 * time.Millisecond)
	}
	answers := []chat.Message{s.answer(request)}
	for rest := *request; s.isHasty && answers[0].Role == chat.Call && len(rest.Tools) > 1; {
		rest.Tools = rest.Tools[1:]
		answers = append(answers, s.answer(&rest))
	}
	for i := range answers {
		answers[i].ID = "call_" + strings.ReplaceAll(uuid.NewString(), "-", "")
	}
	s.mu.Lock()
	s.answered = append(s.answered, exchange{request, answers[0]})
	s.mu.Unlock()
	body := route.Format.Compose(&chat.Response{ID: "resp_1", Model: request.Model, Messages: answers})
	w.Header().Set("Content-Type", "application/json")
	if request.Streamed {
		w.Header().Set("Content-Type", route.Format.StreamType())
		body, _ = request.Stream(body)
	}
	_, _ = w.Write(body)
}

func (s *standIn) answer(r *chat.Request) chat.Message {
	say := func(text string) chat.Message { return chat.Message{Role: chat.Assistant, Text: text} }
	if strings.Contains(r.Prompt(), "on topic") {
		return say(`{"is_on_topic": true, "reason": "It is about a trip."}`)
	}
	if strings.Contains(r.Prompt(), "List the reservations") {
		jobs := regexp.MustCompile(`RSV-\d+`).FindAllString(r.Messages[1].Text, -1)
		return say(string(value.JSON(map[string]any{"jobs": jobs})))
	}
	var conversation, said, result string
	var called []string
	for _, m := range r.Messages {
		if m.Role != chat.System {
			conversation += m.Text + "\n"
		}
		switch m.Role {
		case chat.User:
			said, result = m.Text, ""
		case chat.Result:
			called, result = append(called, m.Tool), m.Text
		}
	}
	switch {
	case s.isMoody && !s.hasDeclined.Swap(true):
		return say("That is not my job.")
	case said == "Hello":
		return say("How can I help?")
	case strings.Contains(strings.ToLower(result), "error"), strings.Contains(result, "unavailable"):
		return say("Sorry, that failed.")
	case s.isInsistent && strings.HasPrefix(result, "What is the"):
		called = called[:len(called)-1]
	}
	for _, tool := range r.Tools {
		if slices.Contains(called, tool.Name) || tool.Name == "transfer_to_triage" {
			continue
		}
		arguments, missing := s.arguments(tool, conversation, said)
		if missing != "" {
			return say("What is the " + strings.Join(naming.Words(missing), " ") + "?")
		}
		return chat.Message{Role: chat.Call, Tool: tool.Name, Text: string(value.JSON(arguments))}
	}
	switch {
	case result == "":
		return say("You are welcome.")
	case strings.Contains(result, `"period"`):
		return say("Customer cus_8812 paid inv_42 and then inv_43, 4900 cents each.")
	case strings.HasPrefix(result, "{"):
		return say("That is done.")
	}
	return say(result)
}

// arguments fills a tool's parameters, or names the first that the conversation has no value for. A parameter
// of free text gets what the user said, in other words each time.
func (s *standIn) arguments(tool chat.Tool, conversation, said string) (arguments map[string]any, missing string) {
	arguments = map[string]any{}
	for _, name := range value.Texts(value.Loc{"required"}.In(tool.Parameters)) {
		parameter, isKnown := parameters[name]
		if !isKnown {
			openings := []string{"Please", "Kindly", "Could you", "Do"}
			arguments[name] = fmt.Sprintf("%s see to this: %s", openings[int(s.texts.Add(1))%len(openings)], said)
			continue
		}
		found := regexp.MustCompile(parameter.pattern).FindAllString(conversation, -1)
		if found == nil && !s.isCareless {
			return nil, name
		}
		text := append([]string{parameter.madeUp}, found...)[len(found)]
		arguments[name] = text
		if value.AllDigits(text) {
			arguments[name], _ = value.ParseJSON([]byte(text))
		}
	}
	return arguments, ""
}
