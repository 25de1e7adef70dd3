package specialists

import (
	"context"
	"net/http"
	"net/url"
)

// Packet is what a workflow gives an agent. It holds only what the agent's role may read.
type Packet struct {
	TaskID    string `json:"task_id"`
	FromAgent string `json:"from_agent"`
	Fields

	Question string         `json:"question"` // from an agent that this one called
	Returned map[string]any `json:"returned"` // that agent's result
	Answer   string         `json:"answer"`   // from a person

	Changed map[string]struct{ From, To any } `json:"changed"` // since its last turn, when the task is replanned
}

// Fields are the parts of a task that the agents here use.
type Fields struct {
	Entities      map[string]any `json:"entities,omitempty"`
	Constraints   map[string]any `json:"constraints,omitempty"`
	OpenQuestions []string       `json:"open_questions,omitzero"`
	Artifacts     map[string]any `json:"artifacts,omitempty"`
	Working       map[string]any `json:"working,omitempty"`
}

// Entity returns the id with this name, or nothing.
func (f Fields) Entity(name string) string {
	id, _ := f.Entities[name].(string)
	return id
}

// Step is an agent's reply in a workflow: the fields that it changes, and who goes next.
type Step struct {
	Status  string `json:"status"`
	Summary string `json:"summary"`
	ToAgent string `json:"to_agent,omitempty"`
	Fields
}

// Task is one delivery in a workflow: the packet, and a client of the task API.
type Task struct {
	Input
	Packet
}

// OnTask makes an agent of a function that works on a task. Its error is a failure, not a crash.
func OnTask(work func(ctx context.Context, t Task) (any, error)) Func {
	return OnJSON(func(ctx context.Context, in Input, p Packet) (any, error) {
		reply, err := work(ctx, Task{in, p})
		if err != nil {
			return Fail(err), nil
		}
		return reply, nil
	})
}

// Call makes one request of the task API, at a path below the task's own.
func (t Task) Call(ctx context.Context, method, path string, body, answer any) error {
	return t.API("baton_tasks").Do(ctx, method, "/tasks/"+url.PathEscape(t.TaskID)+path, "", body, answer)
}

// Read returns the fields that the agent may read, and their version.
func (t Task) Read(ctx context.Context) (fields Fields, version int, err error) {
	var task struct {
		Version int
		Fields  Fields
	}
	err = t.Call(ctx, http.MethodGet, "", nil, &task)
	return task.Fields, task.Version, err
}

// Text returns the latest content of an artifact that is a text.
func (t Task) Text(ctx context.Context, key string) (string, error) {
	var artifact struct{ Value string }
	err := t.Call(ctx, http.MethodGet, "/artifacts/"+key, nil, &artifact)
	return artifact.Value, err
}
