package agent

import (
	"strings"
	"sync"
	"time"
)

// capture keeps a process's output, up to the limit. Only full may be used while the process runs.
type capture struct {
	data       []byte
	first      time.Time // when the first byte came
	overflowed bool
	full       chan struct{} // closed when it overflows
}

func newCapture() *capture { return &capture{full: make(chan struct{})} }

func (c *capture) Write(p []byte) (int, error) {
	if c.first.IsZero() {
		c.first = time.Now()
	}
	switch {
	case c.overflowed:
	case len(c.data)+len(p) > maxOutput:
		c.data, c.overflowed = nil, true
		close(c.full)
	default:
		c.data = append(c.data, p...)
	}
	return len(p), nil
}

// tail keeps the end of a log.
type tail struct {
	mu   sync.Mutex
	data []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	if extra := len(t.data) - maxLog; extra > 0 {
		t.data, t.cut = append(t.data[:0], t.data[extra:]...), true
	}
	return len(p), nil
}

// String returns what was kept. It drops the word that the limit cut through, since half of a
// secret would no longer be recognised and redacted.
func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := string(t.data)
	if t.cut {
		text = "…" + text[max(strings.IndexAny(text, " \n"), 0):]
	}
	return strings.TrimSpace(strings.ToValidUTF8(text, "\uFFFD"))
}

func (t *tail) reset() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data, t.cut = t.data[:0], false
}
