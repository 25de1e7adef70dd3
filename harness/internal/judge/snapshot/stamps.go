package snapshot

import (
	"slices"

	"example.com/baton/harness/internal/judge/provenance"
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
	groups := map[string]*timeGroup{}
	groupOf := func(stamp string) *timeGroup {
		if groups[stamp] == nil {
			groups[stamp] = &timeGroup{text: stamp}
		}
		return groups[stamp]
	}
	var earlier []*timeGroup // those that hold a recorded timestamp
	for _, then := range recorded {
		group := groupOf(then.text)
		group.recorded = []instant{then.instant}
		earlier = append(earlier, group)
	}
	for _, now := range current {
		own := groupOf(now.text).whole()
		isFollowed := func(then instant) bool { return now.follows(*run.Clock, then, *golden.Clock) }
		for _, other := range earlier {
			if other != own && other.joined == nil && slices.ContainsFunc(other.recorded, isFollowed) {
				own = join(own, other)
			}
		}
		earlier = slices.DeleteFunc(earlier, func(group *timeGroup) bool { return group.joined != nil })
	}
	texts := make(map[string]string, len(groups))
	for stamp, group := range groups {
		texts[stamp] = group.whole().text
	}
	return texts
}

// A timeGroup is a set of timestamps that are all written as one text.
type timeGroup struct {
	text     string
	recorded []instant
	joined   *timeGroup // the larger group that it has become part of, or nil
}

// join makes one group of two, and returns it. The one with fewer recorded timestamps is taken in.
func join(a, b *timeGroup) *timeGroup {
	if len(a.recorded) > len(b.recorded) {
		a, b = b, a
	}
	a.joined = b
	b.recorded = append(b.recorded, a.recorded...)
	return b
}

// whole returns the largest group that g is part of. It shortens the way there for later calls.
func (g *timeGroup) whole() *timeGroup {
	if g.joined == nil {
		return g
	}
	g.joined = g.joined.whole()
	return g.joined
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
