package discover

import (
	"example.com/baton/internal/secrets"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// Masks returns regular expressions for the texts that would keep a recording of these runs from being
// replayed: today's date, and the values that the app's own code makes up on each run. UUIDs and
// timestamps need none, and neither does what one of the known masks covers. No mask covers a value that stays the
// same, or quotes what hide would change.
func Masks(runs []Run, now time.Time, known []*regexp.Regexp, hide *secrets.Redactor) (masks []string) {
	patterns := slices.Clone(known)
	for i, run := range runs {
		for _, v := range variablesIn(run, slices.Delete(slices.Clone(runs), i, i+1), now) {
			if slices.ContainsFunc(patterns, v.isCoveredBy) {
				continue
			}
			for _, candidate := range v.masks(hide) {
				pattern := regexp.MustCompile(candidate)
				if v.isCoveredBy(pattern) && !slices.ContainsFunc(matchesIn(run, pattern), v.isConstant) {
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
	// isConstant reports whether a mask's match holds a value that stays the same.
	isConstant func(match string) bool
}

// variablesIn returns the variables in the texts that a run's own code wrote.
func variablesIn(run Run, others []Run, now time.Time) (all []variable) {
	typed := strings.Join(run.Turns, "\n")
	isCurrent := func(date string) bool { return isToday(date, now) && !strings.Contains(typed, date) }
	isOtherDate := func(match string) bool {
		return !slices.ContainsFunc(writtenDate().FindAllString(match, -1), isCurrent)
	}
	for _, text := range ownTexts(run) {
		var found []variable
		for _, at := range writtenDate().FindAllStringIndex(text, -1) {
			if date := text[at[0]:at[1]]; isCurrent(date) {
				found = append(found, variable{start: at[0], end: at[1], shape: shapeOf(date), isConstant: isOtherDate})
			}
		}
		for _, other := range others {
			again := sync.OnceValue(func() string { return strings.Join(ownTexts(other), "\n") })
			comesAgain := func(match string) bool { return value.HasToken(again(), match) }
			for _, at := range madeUpIn(text, run, other) {
				found = append(found, variable{start: at[0], end: at[1], shape: `[\w-]+`, isConstant: comesAgain})
			}
		}
		all = append(all, placeIn(text, found)...)
	}
	return all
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

func matchesIn(run Run, pattern *regexp.Regexp) (matches []string) {
	for _, text := range ownTexts(run) {
		matches = append(matches, pattern.FindAllString(text, -1)...)
	}
	return matches
}

// ownTexts returns, each once, the texts of a run's requests that no model wrote. JSON is written as
// the gateway writes it before it applies a mask.
func ownTexts(r Run) (texts []string) {
	for _, e := range r.Exchanges {
		for _, m := range e.Request.Messages {
			text := value.Text(m.Content())
			if m.Role != chat.Assistant && m.Role != chat.Call && !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
	}
	return texts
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

// madeUpIn returns the places of the values in a text that the app makes up anew: another run has the same text with
// other values, and no model said them first. A short value, such as a die's, counts only in the result of a call that
// the other run made too.
func madeUpIn(text string, run, other Run) (places [][]int) {
	const shortest = 4
	theirs := ownTexts(other)
	if slices.Contains(theirs, text) {
		return nil
	}
	tokens := token().FindAllStringIndex(text, -1)
	var again []string // the tokens of the other run's result
	for calls, result := range run.results() {
		if result == text && len(again) != len(tokens) {
			again = token().FindAllString(other.results()[calls], -1)
		}
	}
	hasAlike := slices.ContainsFunc(theirs, func(own string) bool { return withoutCodes(own) == withoutCodes(text) })
	for i, at := range tokens {
		word := text[at[0]:at[1]]
		isRandom := hasAlike && len(again) == len(tokens) && again[i] != word
		isCodeOfItsOwn := hasAlike && len(word) >= shortest && isCode(word) && !other.Shows(word)
		if (isRandom || isCodeOfItsOwn) && !run.modelSaidFirst(word) {
			places = append(places, at)
		}
	}
	return places
}

func (r Run) modelSaidFirst(word string) bool {
	for _, e := range r.Exchanges {
		if holds(e, word) {
			return false
		}
		if slices.ContainsFunc(e.Output(), func(m chat.Message) bool { return value.Contains(m.Content(), word) }) {
			return true
		}
	}
	return false
}

// results returns each tool result in the run's requests, by a text that lists the calls and results up to it.
func (r Run) results() map[string]string {
	results := map[string]string{}
	for _, e := range r.Exchanges {
		var calls strings.Builder
		for _, m := range e.Request.Messages {
			switch m.Role {
			case chat.Call:
				calls.WriteString(m.Tool + value.Text(m.Content()))
			case chat.Result:
				calls.WriteString("\n")
				results[calls.String()] = value.Text(m.Content())
			}
		}
	}
	return results
}

// isCode reports whether a token has a digit, or is all in capitals.
func isCode(word string) bool {
	return strings.ContainsFunc(word, unicode.IsDigit) || word != strings.ToLower(word) && word == strings.ToUpper(word)
}

func withoutCodes(text string) string {
	return token().ReplaceAllStringFunc(text, func(word string) string {
		if isCode(word) {
			return ""
		}
		return word
	})
}
