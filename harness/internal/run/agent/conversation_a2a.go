package agent

import "github.com/a2aproject/a2a-go/v2/a2a"

// address puts a message into the conversation's context, and into the task that has asked for it. A nil
// session leaves the message as it is.
func (s *session) address(m *a2a.Message) {
	if s != nil {
		m.ContextID, m.TaskID = s.contextID, a2a.TaskID(s.taskID)
	}
}

// follow notes the context that the agent chose, and whether its task waits for the next turn.
func (s *session) follow(result a2a.SendMessageResult) {
	if s == nil {
		return
	}
	s.taskID = ""
	if task, isTask := result.(*a2a.Task); isTask && task.Status.State == a2a.TaskStateInputRequired {
		s.taskID = string(task.ID)
	}
	if id := result.TaskInfo().ContextID; id != "" {
		s.contextID = id
	}
}
