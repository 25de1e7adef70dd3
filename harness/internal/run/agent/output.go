package agent

import (
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/baton/internal/secrets"
)

// capture keeps a process's output, up to the limit. While the process runs, use only full and the methods.
type capture struct {
	mu         sync.Mutex
	data       []byte
	first      time.Time // when the first byte came
	overflowed bool
	full       chan struct{} // closed when it overflows
}

func newCapture() *capture { return &capture{full: make(chan struct{})} }

func (c *capture) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.first.IsZero() {
		c.first = time.Now()
	}
	switch {
	case c.overflowed:
	case len(c.data)+len(p) > maxOutput:
		c.data = nil
		c.overflowed = true
		close(c.full)
	default:
		c.data = append(c.data, p...)
	}
	return len(p), nil
}

// from returns the output so far, after an offset. Later output leaves it as it is.
func (c *capture) from(offset int) []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clip(c.data[min(offset, len(c.data)):])
}

// logWindow is how much of a log's end is searched for secrets. It is far more than is shown, so that a secret
// which starts before the shown part is still found whole.
const logWindow = 32 << 10

// tail keeps the end of a log.
type tail struct {
	hide *secrets.Redactor

	mu   sync.Mutex
	data []byte
}

func newTail(s Setup) *tail {
	hide := s.Credentials.Redactor().With()
	hide.Spare = func(string) bool { return true } // Only the case's own redactor can tell a card number from an id.
	return &tail{hide: hide}
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	if len(t.data) > 2*logWindow {
		t.data = append(t.data[:0], t.data[len(t.data)-logWindow-1:]...)
	}
	return len(p), nil
}

// String returns the end of the log. It hides the secrets first, and cuts afterwards.
func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text, isCut := lastWords(string(t.data), logWindow)
	if isCut {
		text = withoutKeyEnd(text)
	}
	text, isCutAgain := lastWords(t.hide.Text(text), maxLog)
	if isCut || isCutAgain {
		text = "…" + text
	}
	return strings.TrimSpace(strings.ToValidUTF8(text, "\uFFFD"))
}

// lastWords returns at most the last limit bytes of text. It drops the word that the limit cuts through, since half
// of a secret would no longer be recognised.
func lastWords(text string, limit int) (end string, isCut bool) {
	if len(text) <= limit {
		return text, false
	}
	end = text[len(text)-limit:]
	return end[max(strings.IndexAny(end, " \n"), 0):], true
}

// withoutKeyEnd drops the rest of a private key that began before text does.
func withoutKeyEnd(text string) string {
	end := strings.Index(text, "-----END ")
	if end < 0 || strings.Contains(text[:end], "-----BEGIN ") {
		return text
	}
	return text[end:]
}

func (t *tail) reset() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = t.data[:0]
}
