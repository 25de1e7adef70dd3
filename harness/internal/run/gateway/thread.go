package gateway

import (
	"slices"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

// askForHistory answers a request that holds only the new messages of a thread, so that the client sends the whole
// history in its place. It returns nil for any other request.
func (s *Session) askForHistory(c *call) *response {
	if !chat.ContinuesThread(c.request.Settings) || c.mode == Replay && s.player.holdsThreads() {
		return nil
	}
	status, body := chat.ThreadLost()
	return &response{status: status, body: body, failed: true}
}

// holdsThreads reports whether the recording is from a release that passed such requests on.
func (p *player) holdsThreads() bool {
	return p.load() == nil && p.recording != nil && slices.ContainsFunc(p.recording.exchanges, func(e *exchange) bool {
		settings, _ := value.ParseJSON([]byte(e.key.head.settings)) // A request with no settings gives nil.
		return chat.ContinuesThread(value.AsObject(settings))
	})
}
