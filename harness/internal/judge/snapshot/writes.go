package snapshot

import (
	"slices"
	"strings"
	"unicode"

	"example.com/baton/harness/internal/judge/provenance"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// TurnField is the [WriteDiff.Field] of a write that has moved to another turn.
const TurnField = "turn"

// A normalWrite is a write in the form in which it is compared.
type normalWrite struct {
	agent, op string
	request   any
	key       string // equal for equal writes
}

func (w normalWrite) name() string { return w.op + " by " + w.agent }

func (n normalizer) normalWrite(w Write) normalWrite {
	request := value.AsObject(n.write(w, nil))
	if n.withTurns {
		request[TurnField], _ = value.From(w.Turn) // A number is always JSON.
	}
	normal := normalWrite{agent: w.Agent, op: w.Op, request: request}
	normal.key = normal.name() + value.Text(normal.request)
	return normal
}

func (n normalizer) writes(s *Snapshot) (writes []normalWrite) {
	for _, w := range s.Writes {
		if !n.Contract.IsOptional(w.Op) {
			writes = append(writes, n.normalWrite(w))
		}
	}
	return writes
}

// diffWrites pairs off the writes that are equal, in any order, and then those of one operation.
func diffWrites(want, got []normalWrite) (diff []WriteDiff) {
	extra := without(got, want)
	for _, lost := range without(want, got) {
		i := slices.IndexFunc(extra, func(w normalWrite) bool { return w.name() == lost.name() })
		if i < 0 {
			gone := value.Difference{Path: lost.name(), Change: "removed", Want: lost.request}
			diff = append(diff, WriteDiff{Difference: gone, Agent: lost.agent, Op: lost.op})
			continue
		}
		for _, d := range value.Diff(lost.request, extra[i].request) {
			field := d.Path
			d.Path = lost.name() + ", " + field
			diff = append(diff, WriteDiff{Difference: d, Agent: lost.agent, Op: lost.op, Field: field})
		}
		extra = slices.Delete(extra, i, i+1)
	}
	for _, w := range extra {
		added := value.Difference{Path: w.name(), Change: "added", Got: w.request}
		diff = append(diff, WriteDiff{Difference: added, Agent: w.agent, Op: w.op})
	}
	return diff
}

// without returns the writes of a that b has no equal for. Each write of b stands for one of a.
func without(a, b []normalWrite) (rest []normalWrite) {
	left := map[string]int{}
	for _, w := range b {
		left[w.key]++
	}
	for _, w := range a {
		if left[w.key] > 0 {
			left[w.key]--
		} else {
			rest = append(rest, w)
		}
	}
	return rest
}

// Action identifies what a write does, so that a repeat of it can be recognised.
type Action struct {
	// Exact is equal for two writes that differ only in minted values.
	Exact string
	// Reworded is equal for two writes that differ only in minted values and in wording.
	Reworded string
}

// ActionOf returns the action of a write. volatile lists the values that are new in this run. Any text
// of several words counts as wording here, declared or not, since that errs toward finding a repeat.
func (c Comparer) ActionOf(call trace.CallAt, volatile []string, run Clock) Action {
	n := normalizer{Comparer: c, minted: volatile, isMinted: anyUUID, timeMark: func(stamp string) string {
		if isClockReading(stamp, run) {
			return mintedMark
		}
		return stamp
	}}
	if c.Analysis.CreatesNewID(call) {
		n.minted = append(slices.Clip(volatile), call.Created)
	}
	w := Write{Op: call.Op, Path: call.Path, Query: call.Query, Body: call.Body}
	reworded := n.write(w, func(field, text string) bool {
		isTimestamp := slices.Contains(provenance.StampsIn("", text), text)
		return strings.ContainsFunc(text, unicode.IsSpace) && !c.Analysis.IDs.IsIDField(field) && !isTimestamp
	})
	verbatim := *c.Contract
	verbatim.Prose = nil
	n.Contract = &verbatim
	return Action{Exact: call.Op + value.Text(n.write(w, nil)), Reworded: call.Op + value.Text(reworded)}
}
