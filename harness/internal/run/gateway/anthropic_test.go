package gateway_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/run/gateway"
)

const messagesPath = "/v1/messages"

func TestARequestThatContinuesAThreadIsAskedForItsHistory(t *testing.T) {
	const continues = `{"thread": {"type": "continue"}, "messages": [{"role": "user", "content": "hello"}]}`
	g, f := NewWithT(t), newFixture(t)
	for _, mode := range []string{gateway.Record, gateway.Replay} {
		answer, out := f.run(mode, messagesPath, strings.Replace(continues, "continue", "create", 1), continues)
		g.Expect(answer.Body.String()).To(ContainSubstring(`"error_code":"thread_not_found"`))
		g.Expect(out).To(And(HaveField("Err", BeNil()), HaveField("Misses", BeEmpty()), HaveField("Stale", BeNil())))
	}
	g.Expect(f.liveCalls.Load()).To(BeEquivalentTo(1))

	// An earlier release recorded such a request as it was.
	f.setRecording(strings.Replace(f.recording(), "create", "continue", 1))
	answer, _ := f.run(gateway.Replay, messagesPath, continues)
	g.Expect(answer.Code).To(Equal(http.StatusOK))
}

func TestTheClaudeAgentSDKReplaysOnAnotherDayAndMachine(t *testing.T) {
	request := func(system, day, said string) string {
		return fmt.Sprintf(`{"messages": [{"role": "user", "content": [
			{"type": "text", "text": "<system-reminder>\n# Environment\n - OS Version: %s\n</system-reminder>"},
			{"type": "text", "text": "<system-reminder>\nToday's date is %s.\n</system-reminder>\n"},
			{"type": "text", "text": "Today's date is %s."}]}]}`, system, day, said)
	}
	g, f := NewWithT(t), newFixture(t)
	f.run(gateway.Record, messagesPath, request("Linux 7.3", "2027-01-02", "2027-03-01"))
	released := strings.ReplaceAll(f.recording(), `"system"`, `"user"`)
	g.Expect(released).NotTo(Equal(f.recording()))

	for _, recording := range []string{f.recording(), released} {
		f.setRecording(recording)
		_, out := f.run(gateway.Replay, messagesPath, request("Darwin 26.0", "2027-01-03", "2027-03-01"))
		g.Expect(out).To(Equal(gateway.Outcome{Mode: gateway.Replay}))
		_, out = f.run(gateway.Replay, messagesPath, request("Linux 7.3", "2027-01-02", "2027-09-01"))
		g.Expect(out).NotTo(Equal(gateway.Outcome{Mode: gateway.Replay}), "the user's own date counts")
	}
}
