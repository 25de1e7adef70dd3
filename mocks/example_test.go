package mocks_test

import (
	"errors"
	"fmt"
	"log"
	"net/http"
	"strings"

	"example.com/baton/harness/source"
	"example.com/baton/mocks"
)

// call sends a request with a credential, and prints the status of its response.
func call(method, url, body string) {
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		log.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer any")
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		log.Fatal(err)
	}
	defer response.Body.Close()
	fmt.Println(response.Status)
}

// A mock serves the records that it is given, and refuses an id that names none.
func ExampleStart() {
	server, err := mocks.Start("../openapi/billing.yaml", mocks.Data{
		"/invoices": {map[string]any{"id": "inv_41", "customer_id": "cus_8812"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()

	call("GET", server.URL+"/invoices/inv_41", "")
	call("POST", server.URL+"/refunds", `{"customer_id": "cus_8812", "invoice_id": "inv_99", "amount_cents": 4900}`)
	fmt.Println(server.Journal()[1].Problem)
	// Output:
	// 200 OK
	// 404 Not Found
	// No record in /invoices has the id "inv_99". Check invoice_id.
}

// A stub puts a fault in front of an operation. Once it is used up, the mock answers again.
func ExampleStub() {
	server, err := mocks.Start("../openapi/billing.yaml", nil, mocks.Stub{Op: "listInvoices", Times: 1, Status: 503})
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()

	call("GET", server.URL+"/invoices", "")
	call("GET", server.URL+"/invoices", "")
	// Output:
	// 503 Service Unavailable
	// 200 OK
}

// A mistake in a description, a configuration or a record comes with its cause and a fix.
func ExampleAPI_Seed() {
	api, err := mocks.Load("../openapi/billing.yaml", mocks.Config{})
	if err != nil {
		log.Fatal(err)
	}
	_, err = api.Seed(mocks.Data{"/invoice": {}})
	if mistake, ok := errors.AsType[*source.Error](err); ok {
		fmt.Println(mistake.Cause)
		fmt.Println(mistake.Fix)
	}
	// Output:
	// unknown collection "/invoice"
	// write "/invoices"
}
