package engine

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/run/lane"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// openTaskListener gives an agent that plays a role the task API. The token belongs to the slot and not to
// a case, since a long-lived agent cannot be told a new one.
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
	slot.AddEnv(project.TasksURLEnv+"="+e.URL(), project.TasksTokenEnv+"="+newToken(slot, project.TasksTokenEnv))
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

// taskAPI passes an agent's requests on to the case's tasks, and journals them, since what the agent reads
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
	answer := httptest.NewRecorder()
	api.workflow.tasks.Serve(answer, r, role)

	call := &trace.Call{API: "tasks", Op: "tasks", Method: r.Method, URL: r.URL.RequestURI(), Status: answer.Code}
	call.Body, _ = value.ParseJSON(sent.Bytes()) // The API has refused what is no JSON.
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
