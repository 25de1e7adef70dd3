package gateway

import (
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// explainMiss says how a request differs from the nearest one that is recorded and not yet used.
func (s *Session) explainMiss(agent string, now *masked) trace.Miss {
	f := trace.Miss{Agent: agent, Pos: s.tapePos()}
	if s.tape.missing {
		f.Pos = value.Pos{}
		f.Problem = agent + " called a model, and this case has no recording"
		f.Cause = trace.NoRecording
		return f
	}
	nearest := 0
	for i, t := range s.tape.takes {
		if t.used || t.question.head.agent != agent {
			continue
		}
		if diff := differences(s.maskedOf(t).parts, now.parts); nearest == 0 || len(diff) < len(f.Diff) {
			nearest, f.Diff = i+1, diff
		}
	}
	if nearest == 0 {
		f.Problem = agent + " made more model calls than the recording holds"
		f.Cause = trace.RecordingUsedUp
		return f
	}
	const shown = 5
	f.Diff = f.Diff[:min(len(f.Diff), shown)]
	change := map[string]string{"changed": "changed", "added": "is new", "removed": "is gone"}[f.Diff[0].Change]
	f.Problem = fmt.Sprintf("%s's model request is not in the recording: since recorded call %d, %s %s", agent, nearest, f.Diff[0].Path, change)
	f.Cause = trace.RequestChanged
	return f
}

// differences lines two questions up by their labels, and lists the parts that differ.
func differences(want, got []part) []value.Difference {
	var diff []value.Difference
	for len(want) > 0 || len(got) > 0 {
		switch {
		case len(want) > 0 && len(got) > 0 && want[0] == got[0]:
			want, got = want[1:], got[1:]
		case len(want) == 0 || len(got) > len(want) && (want[0].label != got[0].label || slices.Contains(got, want[0])):
			diff = append(diff, value.Difference{Path: got[0].label, Change: "added", Got: excerpt(got[0].text, 0)})
			got = got[1:]
		case len(got) == 0 || want[0].label != got[0].label || len(want) > len(got) && slices.Contains(want, got[0]):
			diff = append(diff, value.Difference{Path: want[0].label, Change: "removed", Want: excerpt(want[0].text, 0)})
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
