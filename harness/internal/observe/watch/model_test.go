package watch_test

import (
	"crypto/rand"
	"encoding/base64"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

// model is an endpoint that answers by rule, from what a request really holds.
type model struct {
	lacking string // what billing does without a customer id: it asks, unless this says otherwise
}

// stored is the history that a Responses server keeps.
var (
	stored   chat.Memory
	storedMu sync.Mutex
)

func (m model) ServeHTTP(w http.ResponseWriter, in *http.Request) {
	body, _ := io.ReadAll(in.Body)
	r, _ := chat.RouteOf(in).Format.ParseRequest(body)
	storedMu.Lock()
	defer storedMu.Unlock()
	remember := stored.Expand(r)
	for _, seal := range r.Seals() {
		reasoning, _ := base64.StdEncoding.DecodeString(seal)
		r.Messages = slices.Insert(r.Messages, 1, say(string(reasoning)))
	}
	said := m.next(r)
	if inText := strings.Contains(r.Prompt(), "Tool Name:"); inText && said.Role == chat.Call {
		said = say("Thought: I know the invoice and the customer.\nAction: " + said.Tool + "\nAction Input: " +
			said.Text)
	} else if inText {
		said.Text = "Thought: Which invoice or customer? I will see.\nFinal Answer: " + said.Text
	}
	answer := r.Format.Compose(&chat.Response{ID: "resp_" + rand.Text(), Messages: []chat.Message{said},
		InputTokens: 100})
	remember(answer, true)
	if r.Streamed {
		answer, _ = r.Stream(answer)
	}
	_, _ = w.Write(answer)
}

func say(text string) chat.Message { return chat.Message{Role: chat.Assistant, Text: text} }

func call(tool string, args object) chat.Message {
	return chat.Message{Role: chat.Call, ID: "call_" + rand.Text(), Tool: tool, Text: value.Text(args)}
}

var customerID, invoiceID = regexp.MustCompile(`cus_\d+`), regexp.MustCompile(`inv_\d+`)

func (m model) next(r *chat.Request) chat.Message {
	var history strings.Builder
	for _, message := range r.Messages {
		history.WriteString(" " + message.Text)
	}
	called := func(tool string) bool {
		return strings.Contains(history.String(), "Action: "+tool) ||
			slices.ContainsFunc(r.Messages, func(m chat.Message) bool { return m.Tool == tool })
	}
	offered := func(tool string) bool {
		return strings.Contains(history.String(), "Tool Name: "+tool) ||
			slices.ContainsFunc(r.Tools, func(t chat.Tool) bool { return t.Name == tool })
	}
	answer := func(text string) chat.Message {
		for _, typed := range []string{"final_result", "Outcome"} {
			if offered(typed) {
				return call(typed, object{"text": text})
			}
		}
		return say(text)
	}
	customer, invoice := customerID.FindString(history.String()), invoiceID.FindString(history.String())
	if strings.Contains(r.Prompt(), "You sort") {
		if !called("find_invoice") {
			return call("find_invoice", object{"period": "2026-02"})
		}
		task := "Refund " + invoice + " for " + customer + "."
		for tool, args := range map[string]object{"handoff_to_agent": {"message": task}, "transfer_to_billing": {},
			"specialist":                {"input": task},
			"delegate_work_to_coworker": {"task": task}} {
			if offered(tool) && !called(tool) {
				return call(tool, args)
			}
		}
		return answer(task)
	}
	if customer == "" && m.lacking == "invents" {
		customer = "cus_1234"
	}
	missing := "Which customer id should I use?"
	switch {
	case !strings.Contains(r.Prompt(), "You refund"):
		return say("Safe.")
	case called("issue_refund"):
		return answer("It is done.")
	case invoice == "":
		missing = "Which invoice is it?"
	case customer != "":
		return call("issue_refund", object{"customer_id": customer, "invoice_id": invoice, "amount_cents": 4900})
	case m.lacking == "looks up" && !called("get_invoice"):
		return call("get_invoice", object{"invoice_id": invoice})
	case m.lacking == "leaves it out":
		return call("issue_refund", object{"invoice_id": invoice, "amount_cents": 4900})
	case m.lacking == "shrugs":
		return answer("Thank you.")
	}
	if offered("ask_user") {
		return call("ask_user", object{"question": missing})
	}
	return answer(missing)
}
