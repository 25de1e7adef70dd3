package gateway

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

var (
	// minted matches a UUID or a timestamp at the start of a text. A date alone is not one: it is
	// more often data than the day of the run.
	minted = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(?i:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})` +
			`|\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)`)
	})
	loopback = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`127\.0\.0\.1:\d+`) })
)

// masked is a question with a marker in place of each volatile value.
type masked struct {
	parts  []part
	values []string // what stood at the markers, in order
	uuids  map[string]int
}

func (s *Session) mask(q question) *masked {
	q.head = s.withoutSecrets(q.head)
	m := &masked{parts: q.parts()}
	for i := range m.parts {
		text := m.parts[i].text
		for _, pattern := range s.gateway.opts.Masks {
			text = m.replace(pattern, text, "<masked>")
		}
		m.parts[i].text = m.replaceMinted(m.replace(loopback(), text, "<address>"), s.c.Stable)
	}
	return m
}

func (m *masked) replace(pattern *regexp.Regexp, text, marker string) string {
	return pattern.ReplaceAllStringFunc(text, func(found string) string {
		m.values = append(m.values, found)
		return marker
	})
}

// replaceMinted tries the pattern only before a dash, which is many times faster than searching with it.
func (m *masked) replaceMinted(text string, stable func(string) bool) string {
	var out strings.Builder
	done := 0
	for at := 0; ; {
		dash := strings.IndexByte(text[at:], '-')
		if dash < 0 {
			break
		}
		dash += at
		start, found := mintedAround(text, done, dash)
		at = max(dash+1, start+len(found))
		if found != "" && (stable == nil || !stable(found)) {
			out.WriteString(text[done:start])
			out.WriteString(m.marker(found))
			done = at
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// mintedAround returns the UUID or timestamp whose first dash is the given one, and where it starts.
func mintedAround(text string, from, dash int) (start int, found string) {
	const longest = 48
	for _, shape := range [][2]int{{8, 5}, {4, 3}} { // the bytes before the first dash, and on to the second
		start = dash - shape[0]
		if second := dash + shape[1]; start >= from && second < len(text) && text[second] == '-' {
			if found = minted().FindString(text[start:min(start+longest, len(text))]); found != "" {
				return start, found
			}
		}
	}
	return dash, ""
}

// marker numbers UUIDs, so that it counts which are equal. Two timestamps may be equal by chance.
func (m *masked) marker(found string) string {
	m.values = append(m.values, found)
	if strings.Contains(found, ":") {
		return "<time>"
	}
	if m.uuids == nil {
		m.uuids = map[string]int{}
	}
	if m.uuids[found] == 0 {
		m.uuids[found] = len(m.uuids) + 1
	}
	return fmt.Sprintf("<uuid %d>", m.uuids[found])
}
