package discover

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// Masks returns regular expressions for the texts that would keep a recording of these runs from being
// replayed: today's date, and the values that the app's own code makes up on each run. UUIDs and
// timestamps need none, and neither does what one of the known masks covers.
func Masks(runs []Run, now time.Time, known []*regexp.Regexp) (masks []string) {
	patterns := slices.Clone(known)
	add := func(text string, at []int, candidates ...string) {
		isMasked := slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool { return covers(p, text, at) })
		if isMasked || isStamp(text, at) {
			return
		}
		for _, candidate := range candidates {
			if pattern := regexp.MustCompile(candidate); covers(pattern, text, at) {
				masks = append(masks, candidate)
				patterns = append(patterns, pattern)
				return
			}
		}
	}
	typed := strings.Join(runs[0].Turns, "\n")
	for i, run := range runs {
		others := slices.Delete(slices.Clone(runs), i, i+1)
		for _, text := range ownTexts(run) {
			for _, at := range writtenDate().FindAllStringIndex(text, -1) {
				if date := text[at[0]:at[1]]; isToday(date, now) && !strings.Contains(typed, date) {
					add(text, at, wordsBefore(text, at[0])+shapeOf(date))
				}
			}
			for _, other := range others {
				for _, at := range madeUpIn(text, run, other) {
					add(text, at, masksForValue(text, at, run, other)...)
				}
			}
		}
	}
	return masks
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

func covers(pattern *regexp.Regexp, text string, at []int) bool {
	return slices.ContainsFunc(pattern.FindAllStringIndex(text, -1), func(match []int) bool {
		return match[0] <= at[0] && at[1] <= match[1]
	})
}

// isStamp reports whether a part of a text overlaps a UUID or a timestamp.
func isStamp(text string, at []int) bool {
	for start, stamp := range naming.Stamps(text) {
		if start < at[1] && at[0] < start+len(stamp) {
			return true
		}
	}
	return false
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

var lastWords = value.Pattern(`(?:\pL+ )?[\pL_]+[^\pL\d\n]{1,6}$`)

// wordsBefore returns a pattern for the word or two before a place in a text, which keep a mask from
// hiding other values of the same form. It is empty at the start of a line.
func wordsBefore(text string, at int) string {
	const farthest = 80
	return regexp.QuoteMeta(lastWords().FindString(strings.ToValidUTF8(text[max(0, at-farthest):at], "")))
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
		if e.holds(word) {
			return false
		}
		if value.Contains(anyOf(textsOf(e.Output())), word) {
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

// masksForValue returns the patterns that could mask a made-up value, best first. One for its prefix also
// finds it where a model repeats it. A pattern that would hide a value which stays the same is left out.
func masksForValue(text string, at []int, run, other Run) []string {
	var candidates []string
	if prefix := naming.Prefix(text[at[0]:at[1]]); strings.ContainsAny(prefix, "_-") {
		candidates = append(candidates, `\b`+regexp.QuoteMeta(prefix)+`[\w-]+`)
	}
	if lead := wordsBefore(text, at[0]); lead != "" {
		candidates = append(candidates, lead+`[\w-]+`)
	}
	if value.AllDigits(text) {
		candidates = append(candidates, `^\d+$`)
	}
	again := strings.Join(ownTexts(other), "\n")
	return slices.DeleteFunc(candidates, func(candidate string) bool {
		pattern := regexp.MustCompile(candidate)
		return slices.ContainsFunc(ownTexts(run), func(own string) bool {
			return slices.ContainsFunc(pattern.FindAllString(own, -1), func(match string) bool {
				return value.HasToken(again, match)
			})
		})
	})
}
