package snapshot

import (
	"strconv"
	"strings"
	"time"

	"example.com/baton/internal/value"
)

// Clock is the span of time in which a run took place.
type Clock struct {
	Began, Ended time.Time
}

const (
	// nearby is how long before its run a timestamp may lie and still count as the time of that run, as when a
	// server notes when it started. One that lies ahead, as an expiry does, must keep its distance.
	nearby = 5 * time.Minute
	day    = 24 * time.Hour
)

// An instant is a timestamp that has been read.
type instant struct {
	// wall is the time as it is written. If the text names no zone, wall has the zone UTC.
	wall     time.Time
	hasZone  bool
	rounding time.Duration // how much the text may have cut off
}

var zoneSuffix = value.Pattern(`(?:Z|[+-]\d\d:?\d\d)$`)

// parseInstant reads an ISO 8601 timestamp, or a Unix time in seconds or milliseconds.
func parseInstant(stamp string) (instant, bool) {
	if seconds, err := strconv.ParseFloat(stamp, 64); err == nil {
		if seconds > 1e11 {
			seconds /= 1000
		}
		return instant{wall: time.UnixMilli(int64(seconds * 1000)), hasZone: true, rounding: time.Second}, true
	}
	stamp = strings.ReplaceAll(strings.ReplaceAll(stamp, " ", "T"), ",", ".")
	for _, clock := range []string{"2006-01-02T15:04:05", "2006-01-02T15:04"} {
		for _, zone := range []string{"Z07:00", "Z0700", ""} {
			wall, err := time.Parse(clock+zone, stamp)
			if err != nil {
				continue
			}
			read := instant{wall: wall, hasZone: zoneSuffix().MatchString(stamp), rounding: time.Second}
			if wall.Second() == 0 && wall.Nanosecond() == 0 {
				read.rounding = time.Minute
			}
			return read, true
		}
	}
	return instant{}, false
}

// in returns the moment that the timestamp names. One without a zone is read as UTC or, if local is
// set, as the local time of the run.
func (i instant) in(c Clock, local bool) time.Time {
	if i.hasZone || !local {
		return i.wall
	}
	return i.wall.Add(-offsetOf(c.Began))
}

// isNear reports whether the timestamp is the time of the run, whose end is stored in whole seconds.
func (i instant) isNear(c Clock) bool {
	for _, local := range []bool{false, true} {
		if at := i.in(c, local); at.After(c.Began.Add(-nearby)) && at.Before(c.Ended.Add(2*time.Second)) {
			return true
		}
	}
	return false
}

// follows reports whether a timestamp of this run is the recorded one, moved as far as the clock has
// moved since the recording. That holds for "now" and for "in seven days", and not for a fixed time
// that has changed.
func (i instant) follows(run Clock, recorded instant, recording Clock) bool {
	if recorded.isNear(recording) && (i.isNear(run) || i.isNear(recording)) {
		return true
	}
	// A run's clock is stored in whole seconds.
	slack := max(i.rounding, recorded.rounding) + time.Second
	least, most := run.Began.Sub(recording.Ended)-slack, run.Ended.Sub(recording.Began)+slack
	for _, local := range []bool{false, true} {
		moved := i.in(run, local).Sub(recorded.in(recording, local))
		if least < moved && moved < most {
			return true
		}
	}
	// "Tomorrow at nine" keeps its time of day, and moves by as many days as the calendar has.
	inLocalTime := offsetOf(i.wall) == offsetOf(run.Began) && offsetOf(recorded.wall) == offsetOf(recording.Began)
	if offsetOf(i.wall) != offsetOf(recorded.wall) && !inLocalTime {
		return false
	}
	moved := wallClock(i.wall).Sub(wallClock(recorded.wall))
	zone := recorded.wall.Location()
	return moved == daysBetween(recording.Began, run.Began) ||
		moved == daysBetween(recording.Began.In(zone), run.Began.In(zone))
}

// wallClock returns a time as it reads, without its zone.
func wallClock(t time.Time) time.Time { return t.UTC().Add(offsetOf(t)) }

func offsetOf(t time.Time) time.Duration {
	_, seconds := t.Zone()
	return time.Duration(seconds) * time.Second
}

func daysBetween(from, to time.Time) time.Duration {
	return wallClock(to).Truncate(day).Sub(wallClock(from).Truncate(day))
}
