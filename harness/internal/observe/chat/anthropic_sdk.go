package chat

import (
	"net/http"
	"strings"

	"example.com/baton/internal/value"
)

// This file holds what Anthropic's own SDKs add to a request.

// ContinuesThread reports whether a request with these settings holds only the new messages of a thread, whose prompt,
// tools and history Anthropic keeps.
func ContinuesThread(settings map[string]any) bool {
	return value.AsObject(settings["thread"])["type"] == "continue"
}

// ThreadLost returns the error on which Anthropic's SDKs send a request again with its whole history. They always do
// so for this code, whereas only the tool runner recovers from thread_unsupported_request.
func ThreadLost() (status int, body []byte) {
	return http.StatusNotFound, value.JSON(object{"type": "error", "error": object{
		"type":    "not_found_error",
		"message": "baton: the model gateway keeps no threads, so send the whole history",
		"details": object{"error_code": "thread_not_found"},
	}})
}

// The Claude Agent SDK tells its model of the machine and the day: in a system message, or for older models in
// reminders that open the user's message.
const (
	environmentNote = "You have been invoked in the following environment:"
	reminder        = "<system-reminder>"
)

var machineFact = value.Pattern(`(?m)^ - (Is a git repository|Platform|Shell|OS Version): .*|` +
	`Today's date is (now )?\d{4}-\d\d-\d\d`)

// MachineFacts returns the places in a text at which the Claude Agent SDK describes the machine or gives the date.
func MachineFacts(text string) [][]int {
	if !strings.HasPrefix(text, reminder) && !strings.Contains(text, environmentNote) {
		return nil
	}
	return machineFact().FindAllStringIndex(text, -1)
}

// RoleOfText returns the role under which a text of Anthropic's format is read. A reminder of the machine or the date
// is a part of the prompt, although it is sent as the user's.
func RoleOfText(sentAs Role, text string) Role {
	if sentAs == User && strings.HasPrefix(text, reminder) && MachineFacts(text) != nil {
		return System
	}
	return sentAs
}
