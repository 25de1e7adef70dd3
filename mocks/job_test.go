package mocks_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/trace"
)

const (
	serverSchema = "Server = {id!: string, name: string, replicas: integer}"
	jobSchema    = "Job = {id!: string, state: pending|failed|succeeded, done: boolean, server_id: string}"
	oneServer    = "/servers: [{id: srv_1, name: web, replicas: 6}, {id: srv_2, replicas: 3}]"
)

func withServers(lines ...string) []string {
	return append(lines, serverSchema, jobSchema, "GET /servers/{id} > 200 Server")
}

func TestAJobCanBePolledAndSucceeds(t *testing.T) {
	const (
		getJob    = "GET /operations/{id} > 200 Job"
		restart   = "POST /servers/srv_1/restart"
		begun     = `^202 .*"done":false,"id":"([^"]+)".*"pending"`
		succeeded = `^200 {"done":true,"id":"$1","server_id":"srv_1","state":"succeeded"}`
	)
	checkBehaviours(t, []behaviour{
		{
			"the response is the job", withServers(getJob, "POST /servers/{id}/restart > 202 Job"), oneServer,
			[]string{restart, begun, "GET /operations/$1", succeeded, "GET /operations/op_9", `^404`},
		},
		{
			"the job is in an envelope", withServers(getJob, "POST /servers/{id}/restart > 202 {data: Job}"), oneServer,
			[]string{restart, begun, "GET /operations/$1", succeeded},
		},
		{
			"the response names the job", withServers(
				getJob, "POST /servers/{id}/restart > 202 {operation_id: string}",
			),
			oneServer, []string{restart, `"operation_id":"(.+)"`, "GET /operations/$1", succeeded},
		},
		{
			"the response has a bare id", withServers(getJob, "POST /servers/{id}/restart > 202 {id: string}"),
			oneServer, []string{restart, `"id":"(.+)"`, "GET /operations/$1", succeeded},
		},
		{
			"the response has the job's URL", withServers(
				getJob, "POST /servers/{id}/restart > 202 {status_url: string}",
			),
			oneServer, []string{restart, `"http://.*/operations/(.+)"`, "GET /operations/$1", succeeded},
		},
		{
			"a delete", withServers(getJob, "DELETE /servers/{id} > 202 Job"), oneServer,
			[]string{"DELETE /servers/srv_1", begun, "GET /operations/$1", succeeded, "GET /servers/srv_1", `^404`},
		},
		{
			"a create, whose job names the new record", withServers(
				getJob, "POST /servers < {name: string} > 202 Job",
			), "",
			[]string{
				`POST /servers {"name": "db"}`, begun,
				"GET /operations/$1", `"server_id":"([^"]+)"`, "GET /servers/$1", `^200 .*"db"`,
			},
		},
		{
			"a job beside the record", withServers(getJob, "POST /servers > 201 {server: Server, operation: Job}"), "",
			[]string{"POST /servers", `{"operation":{"done":false,"id":"(ope_\d+)".*"server":{"id":"ser_`,
				"GET /operations/$1", `succeeded`},
		},
		{
			"jobs under the record",
			withServers("GET /servers/{sid}/jobs/{id} > 200 Job", "POST /servers/{id}/restart > 202 Job"), oneServer,
			[]string{restart, begun, "GET /servers/srv_1/jobs/$1", succeeded, "GET /servers/srv_2/jobs/$1", `^404`},
		},
		{
			"actions that are grouped under a step",
			withServers("GET /actions/{id} > 200 {action: Job}",
				"POST /servers/{id}/actions/scale < {replicas: integer} > 201 {action: Job}"), oneServer,
			[]string{
				`POST /servers/srv_1/actions/scale {"replicas": 9}`, `"id":"([^"]+)"`,
				"GET /actions/$1", `succeeded`, "GET /servers/srv_1", `"replicas":9`,
			},
		},
		{
			"only the status can be read",
			withServers("GET /tasks/{id}/status > 200 {status: QUEUED|NOT_COMPLETED|TASK_COMPLETED}",
				"POST /servers/{id}/restart > 202 {task_id: string}"), oneServer,
			[]string{
				restart, `"task_id":"(.+)"`, "GET /tasks/$1/status", `"TASK_COMPLETED"`, "GET /tasks/t9/status", `^404`,
			},
		},
		{
			"a job that is known by its name",
			withServers("Op = {name: string, done: boolean}", "GET /operations/{operation} > 200 Op",
				"POST /servers/{id}/restart > 202 Op"), oneServer,
			[]string{restart, `"done":false.*"name":"([^"]+)"`, "GET /operations/$1", `"done":true`},
		},
		{
			"the created record is itself polled",
			[]string{
				"E = {id: string, status: queued|ready}", "POST /exports > 202 E", "GET /exports/{id} > 200 E",
			}, "",
			[]string{"POST /exports", `"id":"([^"]+)","status":"queued"`, "GET /exports/$1", `"ready"`},
		},
		{
			"the bare id of a create is the record's",
			withServers(getJob, "POST /scans > 202 {id: string}", "GET /scans/{id} > 200 {verdict: string}"), "",
			[]string{"POST /scans", `"id":"(.+)"`, "GET /scans/$1", `^200`},
		},
		{
			"an item of a to-do list is no job",
			[]string{"T = {id: string, status: pending|done}", "POST /tasks > 201 T", "GET /tasks/{id} > 200 T"}, "",
			[]string{"POST /tasks", `"id":"([^"]+)"`, "GET /tasks/$1", `"pending"`},
		},
		{
			"a seeded job keeps its state", withServers(getJob), "/operations: [{id: op_1, state: failed}]",
			[]string{"GET /operations/op_1", `"failed"`},
		},
	})
}

func TestAJobIsFoundByItsHeader(t *testing.T) {
	c, server := serve(t, load(t, `
openapi: 3.0.3
paths:
  /reindex: {post: {responses: {202: {headers: {Operation-Location: {}}}}}}
  /jobs/{id}:
    get:
      responses:
        200:
          content:
            application/json:
              schema: {properties: {status: {type: string, description: 'One of Running, Failed or Completed.'}}}`), "")
	c.send("POST /reindex", "Idempotency-Key", "k")
	path := "/jobs/" + server.Journal()[0].Job
	c.Expect(c.header.Get("Operation-Location")).To(Equal(server.URL + path))
	c.expect("GET "+path, `"status":"Completed"`)

	c.send("POST /reindex", "Idempotency-Key", "k")
	c.Expect(c.header.Get("Operation-Location")).To(Equal(server.URL+path), "a replay names the same job")
}

func TestAnIDThatTheMockMadeUpIsTheMocksFault(t *testing.T) {
	api := describe(t, userSchema, getUser, "DELETE /users/{id} > 204",
		"GET /notes/{id} > 200 {id: string, user_id!: {type: string, format: uuid}}")
	c, server := serve(t, api, twoUsers+", /notes: [{id: n1}, {id: n2, user_id: usr_9}]")
	c.expect(
		"GET /notes/n1", `"user_id":"([^"]+)"`, "GET /users/$1", `^404 .*the mock made up`,
		"GET /notes/n2", `usr_9`, "GET /users/usr_9", `^404`,
		"DELETE /users/usr_1", `^204`, "GET /users/usr_1", `^404`,
	)
	journal := server.Journal()
	c.Expect(journal[1].Fault).To(Equal(trace.Unserved))
	c.Expect(journal[3].Fault).To(Equal(trace.NotFound), "the data itself refers to a record that is missing")
	c.Expect(journal[5].Fault).To(Equal(trace.NotFound), "the record was deleted")
}

func TestAnActionsBodySetsFields(t *testing.T) {
	invoiceAPI := func(action string) []string {
		return []string{
			"Invoice = {id: string, amount: integer, reason: string}", "GET /invoices/{id} > 200 Invoice",
			"POST /invoices/{id}/" + action + " < {amount: integer, reason: string} > 200 Invoice",
		}
	}
	const invoice = "/invoices: [{id: inv_1, amount: 50}]"
	checkBehaviours(t, []behaviour{
		{
			"of that record alone", withServers("POST /servers/{id}/scale < {replicas: integer, why: string} > 204"),
			oneServer,
			[]string{
				`POST /servers/srv_1/scale {"replicas": 9, "why": "load", "id": "other"}`, `^204`,
				"GET /servers/srv_1", `{"id":"srv_1","name":"web","replicas":9}`, "GET /servers/srv_2", `"replicas":3`,
			},
		},
		{
			"but not in a dry run",
			withServers("POST /servers/{id}/preview < {replicas: integer} > 200 Server"), oneServer,
			[]string{`POST /servers/srv_1/preview {"replicas": 9}`, `^200`, "GET /servers/srv_1", `"replicas":6`},
		},
		{
			"a refund's amount is not the invoice's", invoiceAPI("refund"), invoice,
			[]string{`POST /invoices/inv_1/refund {"amount": 5, "reason": "late"}`, `"amount":50.*"late"`},
		},
		{
			"a corrected amount is", invoiceAPI("correct"), invoice,
			[]string{`POST /invoices/inv_1/correct {"amount": 5}`, `"amount":5,`},
		},
	})
}
