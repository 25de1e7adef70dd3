package gateway

import (
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// explainMiss says how a request differs from the nearest recorded one that could still be used.
func (p *player) explainMiss(key requestKey, now *maskedKey) trace.Miss {
	agent := key.head.agent
	m := trace.Miss{Agent: agent}
	if p.recording == nil {
		m.Cause, m.Problem = trace.NoRecording, agent+" called a model, and this case has no recording"
		return m
	}
	m.Pos = p.position()
	nearest := 0
	for i, e := range p.recording.exchanges {
		isSameKind := e.key.head.agent == agent && e.isOpaque() == (key.head.target != "")
		if !isSameKind || e.used && !e.isReusable() {
			continue
		}
		diff := differences(p.maskedKeyOf(e).parts, now.parts)
		if nearest == 0 || len(diff) < len(m.Diff) {
			nearest, m.Diff = i+1, diff
		}
	}
	if nearest == 0 {
		m.Cause, m.Problem = trace.RecordingUsedUp, agent+" made more model calls than the recording holds"
		if key.head.target != "" {
			m.Problem = fmt.Sprintf("%s's request %s is not in the recording", agent, key.head.target)
		}
		return m
	}
	const shown = 5
	m.Diff = m.Diff[:min(len(m.Diff), shown)]
	change := map[string]string{"changed": "changed", "added": "is new", "removed": "is gone"}[m.Diff[0].Change]
	m.Cause = trace.RequestChanged
	m.Problem = fmt.Sprintf("%s's model request is not in the recording: since recorded call %d, %s %s",
		agent, nearest, m.Diff[0].Path, change)
	return m
}

// differences lines up the parts of two keys by their labels, and lists those that differ.
func differences(want, got []part) (diff []value.Difference) {
	for len(want) > 0 || len(got) > 0 {
		switch {
		case len(want) > 0 && len(got) > 0 && want[0] == got[0]:
			want, got = want[1:], got[1:]
		case len(want) == 0 || startsWithExtra(got, want):
			diff = append(diff, value.Difference{Path: got[0].label, Change: "added", Got: excerpt(got[0].text, 0)})
			got = got[1:]
		case len(got) == 0 || want[0].label != got[0].label || startsWithExtra(want, got):
			gone := excerpt(want[0].text, 0)
			diff = append(diff, value.Difference{Path: want[0].label, Change: "removed", Want: gone})
			want = want[1:]
		default:
			at := firstDifference(want[0].text, got[0].text)
			diff = append(diff, value.Difference{
				Path: want[0].label, Change: "changed", Want: excerpt(want[0].text, at), Got: excerpt(got[0].text, at),
			})
			want, got = want[1:], got[1:]
		}
	}
	return diff
}

// startsWithExtra reports whether the first part of longer is one that shorter lacks, and not one that it has changed.
func startsWithExtra(longer, shorter []part) bool {
	return len(longer) > len(shorter) && (longer[0].label != shorter[0].label || slices.Contains(longer, shorter[0]))
}

func firstDifference(a, b string) int {
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	return i
}

// excerpt returns the words around a place in a long text. It cuts between words, so that a secret
// stays whole and can be redacted.
func excerpt(text string, at int) string {
	const before, after, breaks = 40, 80, " \n\","
	start, end := 0, len(text)
	if at > before {
		start = strings.LastIndexAny(text[:at-before], breaks) + 1
	}
	if rest := min(at+after, end); strings.ContainsAny(text[rest:], breaks) {
		end = rest + strings.IndexAny(text[rest:], breaks)
	}
	return strings.Repeat("…", min(start, 1)) + text[start:end] + strings.Repeat("…", min(len(text)-end, 1))
}
