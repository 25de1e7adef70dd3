package engine

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"

	"example.com/baton/harness/internal/lane"
	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/scenario"
	"example.com/baton/harness/relay"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// openTaskListener gives an agent that plays a role the task API. Each case has a store, and so tokens,
// of its own, which a long-lived agent cannot be told. The slot's token stands for them.
func openTaskListener(s *Suite, slot *lane.Slot) error {
	playsRole := false
	for _, w := range s.Project.Workflows {
		playsRole = playsRole || w.Roles[slot.Agent.Name] != nil
	}
	if !playsRole || slot.Running {
		return nil
	}
	e, err := slot.Listen(project.TasksURLEnv, 0)
	if err != nil {
		return err
	}
	slot.AddEnv(project.TasksURLEnv+"="+e.URL(), project.TasksTokenEnv+"="+newToken())
	return nil
}

func attachTasks(r *run, slot *lane.Slot) {
	workflow, isWorkflow := r.collector.(*workflowCollector)
	e := slot.Endpoint(project.TasksURLEnv)
	if !isWorkflow || e == nil {
		return
	}
	token := slot.Getenv(project.TasksTokenEnv)
	r.keepSecret(token)
	e.Serve(taskAPI{workflow, slot.Agent.Name, token})
}

// taskAPI passes an agent's requests on to the relay, and journals them, since what the agent reads
// there is a source of ids.
type taskAPI struct {
	workflow    *workflowCollector
	role, token string
}

func (api taskAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	role := api.role
	if r.Header.Get("Authorization") != "Bearer "+api.token {
		role = ""
	}
	var sent bytes.Buffer
	r.Body = io.NopCloser(io.TeeReader(r.Body, &sent))
	answer := requestAs(api.workflow.relay, role, r)

	call := &trace.Call{API: "tasks", Op: "tasks", Method: r.Method, URL: r.URL.RequestURI(), Status: answer.Code}
	call.Body, _ = value.ParseJSON(sent.Bytes()) // The relay has refused what is no JSON.
	call.Response, _ = value.ParseJSON(answer.Body.Bytes())
	run := api.workflow.run
	if removed := api.workflow.removed; removed != nil {
		fields := scenario.IDFields(run.suite.Project, run.testCase.Probe.ID)
		call.Response, _ = value.RemoveIDs(call.Response, removed.Values, fields...)
	}
	run.log.Add(trace.Event{Kind: trace.Called, Agent: role, Call: call})
	maps.Copy(w.Header(), answer.Header())
	w.WriteHeader(answer.Code)
	_, _ = w.Write(value.JSON(call.Response)) // The agent may have gone.
}

// requestAs asks the relay in a role's name. With no role, the request is refused.
func requestAs(tasks *relay.Relay, role string, r *http.Request) *httptest.ResponseRecorder {
	token, _ := tasks.Token(role)
	r.Header.Set("Authorization", "Bearer "+token)
	answer := httptest.NewRecorder()
	tasks.ServeHTTP(answer, r)
	return answer
}

// remember puts a value into long-term memory.
func remember(tasks *relay.Relay, key string, v any) error {
	body := bytes.NewReader(value.JSON(map[string]any{"version": 0, "value": v}))
	r := httptest.NewRequest(http.MethodPut, "/tasks/"+taskID+"/memory/"+url.PathEscape(key), body)
	r.Header.Set("Content-Type", "application/json")
	if answer := requestAs(tasks, project.Operator, r); answer.Code != http.StatusOK {
		return fmt.Errorf("%w memory %q: %s", relay.ErrInvalid, key, answer.Body)
	}
	return nil
}
