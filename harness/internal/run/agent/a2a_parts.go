package agent

import (
	"slices"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"example.com/baton/internal/value"
)

// partFor returns v as a part of a message. Only an object can be data in every version.
func partFor(v any, data bool) *a2a.Part {
	if _, isObject := v.(map[string]any); isObject && data {
		return a2a.NewDataPart(v)
	}
	return a2a.NewTextPart(string(encode(v)))
}

// unwrap goes into each of the named fields that is there. Versions and bindings differ in these wrappers.
func unwrap(v any, names ...string) any {
	for _, name := range names {
		if inner := value.AsObject(v)[name]; inner != nil {
			v = inner
		}
	}
	return v
}

func readMessage(message any) outcome {
	var c content
	c.add(message, "\n")
	return c.outcome()
}

// exception matches what SDKs put into a failed task when the agent's code throws. Such a text may
// well name the missing field, and must not pass for a refusal.
var exception = value.Pattern(`^$|^'[^']*'$|\w(Error|Exception)\b|Traceback|panic|` +
	`(?i:execution (error|failed))|Cannot read propert|has no attribute`)

// readResult finds the reply in the body of a response. The task is nil if the result is a message.
func readResult(body any, task *a2a.Task, paths []value.Path) outcome {
	result := unwrap(body, "result", "task", "message")
	if task == nil {
		return readMessage(result).pick(paths)
	}
	var said content
	said.add(value.AsObject(value.AsObject(result)["status"])["message"], "\n")
	state := strings.TrimPrefix(task.Status.State.String(), "TASK_STATE_")
	state = strings.ToLower(strings.ReplaceAll(state, "_", "-"))
	isRefusal := state == "failed" && (said.hasData() || !exception().MatchString(said.text))
	switch {
	case state == "completed":
		return taskOutput(result, said).outcome().pick(paths)
	case state == "input-required", state == "rejected", isRefusal:
		out := said.outcome()
		if said.empty() {
			out = taskOutput(result, said).outcome()
		}
		if _, isObject := out.value.(map[string]any); isObject && said.text != "" && said.hasData() {
			out.value = map[string]any{"message": said.text, "data": out.value}
		}
		out.value = withStatus(out.value, state)
		return out
	}
	out := said.outcome()
	out.Crash = "left its task in the state " + state
	return out
}

// taskOutput returns what a task gave: its artifacts, or else what its status says, or else the agent's last message.
func taskOutput(task any, said content) *content {
	var c content
	for _, artifact := range value.AsList(value.AsObject(task)["artifacts"]) {
		c.add(artifact, "") // a streamed text is split anywhere
	}
	if c.empty() {
		c = said
	}
	for _, message := range slices.Backward(value.AsList(value.AsObject(task)["history"])) {
		role := value.AsObject(message)["role"]
		if c.empty() && (role == "agent" || role == "ROLE_AGENT") {
			c.add(message, "\n")
		}
	}
	return &c
}
