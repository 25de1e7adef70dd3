package agent

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestHowLongAnEventLoopMustBeQuiet(t *testing.T) {
	const limit, doubtful = 30 * time.Second, 10 * time.Second
	for _, row := range []struct {
		why, prompt, printed string
		calls                int64
		isMidway             bool
		want                 time.Duration
	}{
		{"it has answered", "", "Done.\n", 1, false, shortQuiet},
		{"it ends on a tool, and prompts", "> ", "Done.\n> ", 1, true, shortQuiet},
		{"its tool is at work", "", "", 1, true, limit},
		{"it may only have announced its tool", "", "Looking.\n", 1, true, doubtful},
		{"its prompt is still to come", "> ", "Thinking.\n", 0, false, doubtful},
		{"it has called, and not printed", "", "", 1, false, doubtful},
		{"it may read all its input first", "", "", 0, false, longQuiet},
	} {
		c := &chatProcess{limit: limit, prompt: []byte(row.prompt), stdout: newCapture()}
		c.talk = &Conversation{
			IsMidway: func() bool { return row.isMidway },
			Traffic:  func() (int64, int64) { return row.calls, 0 },
		}
		_, _ = c.stdout.Write([]byte(row.printed))
		NewWithT(t).Expect(c.quietToGuess(row.printed != "")).To(Equal(row.want), row.why)
	}
}
