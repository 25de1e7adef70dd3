package engine

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/relay"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// serveTasks gives a workflow's agents the task API. Each case has a store and so tokens of its own,
// which a long-lived agent cannot be told; the seat's token stands for them.
func serveTasks(s *Suite, st *seat) error {
	plays := false
	for _, w := range s.Project.Workflows {
		plays = plays || w.Roles[st.agent.Name] != nil
	}
	if !plays || st.running {
		return nil
	}
	e, err := st.listen(0)
	if err != nil {
		return err
	}
	token := newToken()
	st.setenv(project.TasksURLEnv, e.url())
	st.setenv(project.TasksTokenEnv, token)
	st.attachers = append(st.attachers, func(s *session) error {
		if s.task != nil {
			s.keepSecret(token)
			e.serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.task.serve(st.agent.Name, token, w, r) }))
		}
		return nil
	})
	return nil
}

// serve passes a request on to the relay, and journals it: what an agent reads there is a source of ids.
func (t *task) serve(role, token string, w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "Bearer "+token {
		role = ""
	}
	var sent bytes.Buffer
	r.Body = io.NopCloser(io.TeeReader(r.Body, &sent))
	answer := t.request(role, r)
	call := &trace.Call{API: "tasks", Op: "tasks", Method: r.Method, URL: r.URL.RequestURI(), Status: answer.Code}
	call.Body, _ = value.ParseJSON(sent.Bytes()) // The relay has refused what is no JSON.
	call.Response, _ = value.ParseJSON(answer.Body.Bytes())
	if cut := t.judged.Removed; cut != nil {
		call.Response, _ = value.RemoveIDs(call.Response, cut.Values, t.idFields(t.cut.id)...)
	}
	t.log.Add(trace.Event{Kind: trace.Called, Agent: role, Call: call})
	maps.Copy(w.Header(), answer.Header())
	w.WriteHeader(answer.Code)
	_, _ = w.Write(value.JSON(call.Response)) // The agent may have gone.
}

// request asks the relay in a role's name. With no role, it is refused.
func (t *task) request(role string, r *http.Request) *httptest.ResponseRecorder {
	token, _ := t.relay.Token(role)
	r.Header.Set("Authorization", "Bearer "+token)
	answer := httptest.NewRecorder()
	t.relay.ServeHTTP(answer, r)
	return answer
}

func (t *task) remember(key string, v any) error {
	body := bytes.NewReader(value.JSON(map[string]any{"version": 0, "value": v}))
	r := httptest.NewRequestWithContext(t.ctx, http.MethodPut, "/tasks/"+taskID+"/memory/"+url.PathEscape(key), body)
	r.Header.Set("Content-Type", "application/json")
	if answer := t.request(project.Operator, r); answer.Code != http.StatusOK {
		return fmt.Errorf("%w memory %q: %s", relay.ErrInvalid, key, answer.Body)
	}
	return nil
}
