package snapshot

import (
	"slices"

	"example.com/baton/harness/internal/provenance"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// ownStamps returns the UUIDs and the timestamps in v that are of an agent's making, each once.
func (c Comparer) ownStamps(v any) (stamps []string) {
	seen := map[string]bool{}
	value.Scalars(v, func(at value.Loc, text string) {
		for _, stamp := range provenance.StampsIn(at.Field(), text) {
			if !seen[stamp] && c.Analysis.IsOwnStamp(stamp) {
				stamps = append(stamps, stamp)
			}
			seen[stamp] = true
		}
	})
	return stamps
}

// HoldsMinted reports whether a snapshot holds a value that is new on every run: a volatile one, or a
// UUID or a timestamp of an agent's making. The files of such a golden only make sense together.
func (c Comparer) HoldsMinted(s *Snapshot) bool {
	return len(c.ownStamps(s.values())) > 0 || len(c.Contract.VolatileValues(s.Handoff)) > 0
}

// NeedsClock reports whether a snapshot holds a timestamp of an agent's making, which can be compared
// later only if the golden says when it was recorded.
func (c Comparer) NeedsClock(s *Snapshot) bool {
	return slices.ContainsFunc(c.ownStamps(s.values()), func(stamp string) bool { return !naming.IsUUID(stamp) })
}

// sameTimes returns what to write in place of each timestamp that follows the clock, on either side of
// a comparison. Two timestamps get the same text if they keep the same distance from their clocks.
func (c Comparer) sameTimes(golden, run *Snapshot) map[string]string {
	if golden.Clock == nil || run.Clock == nil {
		return nil
	}
	recorded, current := readInstants(c.ownStamps(golden.values())), readInstants(c.ownStamps(run.values()))
	// Several timestamps of one run may follow one of the other, so they are joined into groups.
	group := map[string]string{}
	leader := func(stamp string) string {
		for group[stamp] != "" {
			stamp = group[stamp]
		}
		return stamp
	}
	for _, now := range current {
		for _, then := range recorded {
			a, b := leader(now.text), leader(then.text)
			if a != b && now.follows(*run.Clock, then.instant, *golden.Clock) {
				group[a] = b
			}
		}
	}
	texts := make(map[string]string, len(group))
	for stamp := range group {
		texts[stamp] = leader(stamp)
	}
	return texts
}

type writtenInstant struct {
	text string
	instant
}

func readInstants(stamps []string) (instants []writtenInstant) {
	for _, stamp := range stamps {
		if read, ok := parseInstant(stamp); ok {
			instants = append(instants, writtenInstant{stamp, read})
		}
	}
	return instants
}

// isClockReading reports whether a timestamp looks like the reading of a clock, and not like a time that
// someone chose: it is the time of the run, or it does not fall on a whole minute.
func isClockReading(stamp string, run Clock) bool {
	read, ok := parseInstant(stamp)
	return ok && (read.isNear(run) || read.wall.Second() != 0 || read.wall.Nanosecond() != 0)
}
