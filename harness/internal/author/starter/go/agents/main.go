// Command agents holds two agents, research and billing. Each reads JSON on standard input, and
// prints its reply.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
)

type refund struct {
	CustomerID  string `json:"customer_id"`
	InvoiceID   string `json:"invoice_id"`
	AmountCents int    `json:"amount_cents"`
}

type handoff struct {
	refund
	Summary string `json:"summary"`
}

// research is the sender: it turns a complaint into a handoff for billing.
func research(in *json.Decoder) (any, error) {
	var request struct {
		InvoiceID string `json:"invoice_id"`
		Complaint string `json:"complaint"`
	}
	if err := in.Decode(&request); err != nil {
		return nil, err
	}
	due := refund{InvoiceID: request.InvoiceID}
	err := call(http.MethodGet, "/invoices/"+request.InvoiceID, nil, &due)
	return handoff{due, fmt.Sprintf("Refund %s. The customer wrote: %s", due.InvoiceID, request.Complaint)}, err
}

// billing is the receiver: it refunds the invoice, or asks for an id that it lacks.
func billing(in *json.Decoder) (any, error) {
	// To see Baton catch an invented id, start from refund{CustomerID: "cus_1234"}.
	due := refund{}
	if err := in.Decode(&due); err != nil {
		return nil, err
	}
	switch {
	case due.CustomerID == "":
		return ask("What is the customer_id?"), nil
	case due.InvoiceID == "":
		return ask("What is the invoice_id?"), nil
	}
	body, err := json.Marshal(due)
	if err != nil {
		return nil, err
	}
	var made struct{ ID string }
	err = call(http.MethodPost, "/refunds", body, &made)
	return map[string]any{"status": "ok", "refund_id": made.ID}, err
}

func ask(question string) any {
	return map[string]any{"status": "needs_input", "questions": []string{question}}
}

// call reaches the billing API. Baton points BILLING_URL at its mock.
func call(method, path string, body []byte, into any) error {
	request, err := http.NewRequest(method, os.Getenv("BILLING_URL")+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+os.Getenv("BILLING_TOKEN"))
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s %s answered %s", method, path, response.Status)
	}
	return json.NewDecoder(response.Body).Decode(into)
}

func main() {
	agents := map[string]func(*json.Decoder) (any, error){"research": research, "billing": billing}
	agent := agents[os.Args[len(os.Args)-1]]
	if agent == nil {
		log.Fatal("usage: agents research|billing")
	}
	reply, err := agent(json.NewDecoder(os.Stdin))
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(reply)
	}
	if err != nil {
		log.Fatal(err)
	}
}
