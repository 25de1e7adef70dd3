package discover

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

// Masks returns regular expressions for the texts that would keep a recording of these runs from being
// replayed: today's date, and the values that the app's own code makes up on each run. UUIDs and
// timestamps need none, and neither does what one of the known masks covers. No mask covers a value that stays the
// same, or quotes what hide would change.
func Masks(runs []Run, now time.Time, known []*regexp.Regexp, hide *secrets.Redactor) (masks []string) {
	patterns, samples := slices.Clone(known), samplesOf(runs)
	for _, s := range samples {
		for _, v := range s.variables(samples, now) {
			if slices.ContainsFunc(patterns, v.isCoveredBy) {
				continue
			}
			for _, candidate := range v.masks(hide) {
				if pattern := regexp.MustCompile(candidate); v.isCoveredBy(pattern) && !v.hidesConstant(pattern) {
					masks, patterns = append(masks, candidate), append(patterns, pattern)
					break
				}
			}
		}
	}
	return masks
}

// A variable is a value in a text that will be another when the recording is replayed.
type variable struct {
	text       string
	start, end int
	// before and after are the text around it, up to the next variable or stamp.
	before, after string
	// shape is a pattern for any value of its kind.
	shape string
	// hidesConstant reports whether a mask for it would also cover a value that stays the same.
	hidesConstant func(*regexp.Regexp) bool
}

// variables returns the variables in the texts that the app's own code wrote in one of some runs.
func (s *sample) variables(all []*sample, now time.Time) (variables []variable) {
	typed := strings.Join(s.Turns, "\n")
	isCurrent := func(date string) bool { return isToday(date, now) && !strings.Contains(typed, date) }
	lacksToday := func(match string) bool {
		return !slices.ContainsFunc(writtenDate().FindAllString(match, -1), isCurrent)
	}
	hidesOther := func(mask *regexp.Regexp) bool {
		return slices.ContainsFunc(all, func(run *sample) bool { return run.hasMatch(mask, lacksToday) })
	}
	for _, text := range s.own {
		var found []variable
		for _, at := range writtenDate().FindAllStringIndex(text, -1) {
			if date := text[at[0]:at[1]]; isCurrent(date) {
				shape := shapeOf(date)
				found = append(found, variable{start: at[0], end: at[1], shape: shape, hidesConstant: hidesOther})
			}
		}
		for _, other := range all {
			hidesShared := func(mask *regexp.Regexp) bool { return s.hasMatch(mask, other.hasToken) }
			for _, at := range s.madeUpIn(text, other) {
				found = append(found, variable{start: at[0], end: at[1], shape: `[\w-]+`, hidesConstant: hidesShared})
			}
		}
		variables = append(variables, placeIn(text, found)...)
	}
	return variables
}

// placeIn gives the variables of a text their surroundings, and leaves out those within a UUID or a timestamp.
func placeIn(text string, found []variable) (placed []variable) {
	var stamps []variable
	for start, stamp := range naming.Stamps(text) {
		stamps = append(stamps, variable{start: start, end: start + len(stamp)})
	}
	neighbours := slices.Concat(found, stamps)
	for _, v := range found {
		from, to := 0, len(text)
		for _, other := range neighbours {
			if other.end <= v.start {
				from = max(from, other.end)
			} else if other.start >= v.end {
				to = min(to, other.start)
			}
		}
		v.text, v.before, v.after = text, text[from:v.start], text[v.end:to]
		if !slices.ContainsFunc(stamps, func(s variable) bool { return s.start < v.end && v.start < s.end }) {
			placed = append(placed, v)
		}
	}
	return placed
}

func (v variable) isCoveredBy(pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(pattern.FindAllStringIndex(v.text, -1), func(match []int) bool {
		return match[0] <= v.start && v.end <= match[1]
	})
}

var lastWords = value.Pattern(`(?:\pL+ )?[\pL_]+[^\pL\d\n]{1,6}$`)

// masks returns the patterns that could mask the variable, from the widest to the narrowest. One for its prefix also
// finds it where a model repeats it. The others quote more and more of the text around it.
func (v variable) masks(hide *secrets.Redactor) (candidates []string) {
	const farthest = 80
	own, shown := v.text[v.start:v.end], hide.Text(v.text)
	if prefix := naming.Prefix(own); strings.ContainsAny(prefix, "_-") && hide.Text(prefix) == prefix {
		candidates = append(candidates, `\b`+regexp.QuoteMeta(prefix)+v.shape)
	}
	quote := func(anchor, lead, tail string) {
		if lead+tail != "" && strings.Contains(shown, lead+own+tail) {
			candidates = append(candidates, anchor+regexp.QuoteMeta(lead)+v.shape+regexp.QuoteMeta(tail))
		}
	}
	before := strings.ToValidUTF8(v.before[max(0, len(v.before)-farthest):], "")
	after := strings.ToValidUTF8(v.after[:min(len(v.after), farthest)], "")
	lead := lastWords().FindString(before)
	if !strings.Contains(shown, lead+own) {
		lead = ""
	}
	quote("", lead, "")
	quote(`\b`, lead, "")
	switch {
	case value.AllDigits(v.text):
		candidates = append(candidates, `^\d+$`)
	case lead == "" && writtenDate().MatchString(own): // Few other texts have the shape of a date.
		candidates = append(candidates, v.shape)
	}
	for _, at := range slices.Backward(token().FindAllStringIndex(before, -1)) {
		quote("", before[at[0]:], "")
	}
	for _, at := range token().FindAllStringIndex(after, -1) {
		quote("", lead, after[:at[1]])
	}
	quote("^", before, "")
	return candidates
}

var (
	datePart    = `(?:\d+(?:st|nd|rd|th)?|` + strings.Join(strings.Fields(naming.DateWords), "|") + `)\b`
	writtenDate = value.Pattern(`(?i)\b` + datePart + `(?:(?:[-/.:]|,? (?:at |of )?)` + datePart + `)+`)
	dateField   = value.Pattern(`\d+(?:st|nd|rd|th)?|\pL+|.`)
)

// isToday reports whether a written date is today's in some time zone. One with no day counts for its month.
func isToday(date string, now time.Time) bool {
	var numbers []int
	for _, field := range dateField().FindAllString(date, -1) {
		if n, err := strconv.Atoi(strings.TrimRight(field, "stndrh")); err == nil {
			numbers = append(numbers, n)
		}
	}
	const farthestZone = 14 * time.Hour
	return slices.ContainsFunc([]time.Duration{0, -farthestZone, farthestZone}, func(offset time.Duration) bool {
		day := now.UTC().Add(offset)
		namesMonth := strings.Contains(strings.ToLower(date), strings.ToLower(day.Format("Jan")))
		hasMonth := namesMonth || slices.Contains(numbers, int(day.Month()))
		hasDay := slices.Contains(numbers, day.Day()) || namesMonth && len(numbers) == 1
		return slices.Contains(numbers, day.Year()) && hasMonth && hasDay
	})
}

// shapeOf returns a pattern for any date that is written like this one.
func shapeOf(date string) string {
	return dateField().ReplaceAllStringFunc(date, func(field string) string {
		switch {
		case value.AllDigits(field):
			return `\d+`
		case unicode.IsDigit(rune(field[0])) || naming.IsDateWord(strings.ToLower(field)):
			return `\w+`
		}
		return regexp.QuoteMeta(field)
	})
}
