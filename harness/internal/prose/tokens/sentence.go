package tokens

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/baton/internal/naming"
)

// Sentences splits a text into its sentences, each a substring of the text with its closing punctuation.
//
// A line break always ends a sentence, so a heading, an item of a list and a row of a table are sentences of their
// own. The Markdown that opens such a line is left out. The dot of an abbreviation, a decimal or a host name ends
// nothing.
func Sentences(text string) []string {
	var all []string
	for raw := range strings.Lines(text) {
		all = append(all, SplitSentences(ParseLine(raw).Text)...)
	}
	return all
}

// A LineKind is the part that a line plays in Markdown.
type LineKind uint8

// These are the kinds of line.
const (
	Paragraph LineKind = iota
	Heading
	ListItem
	TableRow
)

// A Line is one line of a text, without the Markdown that opens it.
type Line struct {
	Text   string
	Kind   LineKind
	Indent int
}

// ParseLine reads one line.
func ParseLine(raw string) Line {
	text := strings.TrimLeft(raw, " \t>\uFEFF")
	parsed := Line{Indent: len(raw) - len(text)}
	text = strings.TrimSpace(text)
	switch marker := listMarker(text); {
	case strings.Trim(text, "-*_=|:` ") == "":
		text = "" // This is a rule, a fence or the line under a table's header.
	case marker > 0:
		parsed.Kind, text = ListItem, text[marker:]
	case text[0] == '|':
		parsed.Kind = TableRow
	case strings.HasPrefix(strings.TrimLeft(text, "#"), " "):
		parsed.Kind, text = Heading, strings.TrimLeft(text, "#")
	}
	parsed.Text = strings.TrimSpace(text)
	return parsed
}

// listMarker returns the length of the bullet, the emoji or the number that opens an item of a list, or else 0.
func listMarker(text string) int {
	first, size := utf8.DecodeRuneInString(text)
	if strings.ContainsRune("-*+–—", first) && strings.HasPrefix(text[size:], " ") {
		return size
	}
	if first >= utf8.RuneSelf && isBullet(first) {
		return len(text) - len(strings.TrimLeftFunc(text, isBullet))
	}

	number := strings.TrimLeft(text, "*(（")
	rest := strings.TrimLeft(number, "0123456789")
	digits := len(number) - len(rest)
	if len(number) > 1 && 'a' <= number[0] && number[0] <= 'h' && number[1] == ')' {
		rest, digits = number[1:], 1
	}
	if digits == 0 || digits > 3 {
		return 0
	}
	for _, closer := range [...]string{". ", ") ", ".** ", "、", "．", "）", "\uFE0F\u20E3"} {
		if strings.HasPrefix(rest, closer) {
			return len(text) - len(rest) + len(closer)
		}
	}
	return 0
}

func isBullet(r rune) bool {
	return strings.ContainsRune("•·・‣◦→\uFE0F\u200D", r) || unicode.In(r, unicode.So, unicode.No)
}

// closers may stand between the end of a sentence and the space after it.
const closers = `.!?…"'’”»)]*_` + "`" + `。！？」』）`

// SplitSentences splits one line.
func SplitSentences(text string) []string {
	var sentences []string
	start, next := 0, 0
	for i, r := range text {
		if i < next || !isStop(r) {
			continue
		}
		rest := strings.TrimLeft(text[i:], closers)
		next = len(text) - len(rest)
		if endsSentence(text[start:i], r, rest) {
			sentences = append(sentences, strings.TrimSpace(text[start:next]))
			start = next
		}
	}
	if last := strings.TrimSpace(text[start:]); last != "" {
		sentences = append(sentences, last)
	}
	return sentences
}

func isStop(r rune) bool {
	return r == '.' || r == '!' || r == '?' || r == '。' || r == '！' || r == '？'
}

var (
	// abbreviations never end a sentence.
	abbreviations = naming.SetOf("e.g i.e ex vs mr mrs ms dr st approx p ej p.ej p.ex núm z z.b bzw")
	// lastAbbreviations end a sentence unless a small letter or a number follows.
	lastAbbreviations = naming.SetOf("etc no nr ref inc a.m p.m u.s jan feb mar apr jun jul aug sep sept oct nov dec")
)

// endsSentence reports whether a stop, with this text before and after it, ends a sentence.
func endsSentence(before string, stop rune, after string) bool {
	if stop >= utf8.RuneSelf {
		return true
	}
	following, _ := utf8.DecodeRuneInString(after)
	if !unicode.IsSpace(following) {
		return stop != '.' && IsUnspaced(following)
	}
	if stop != '.' {
		return true
	}

	const longestAbbreviation = 8
	before = strings.ToLower(before[max(0, len(before)-longestAbbreviation):])
	word := before[len(strings.TrimRightFunc(before, func(r rune) bool { return unicode.IsLetter(r) || r == '.' })):]
	if strings.HasSuffix(before, "z. b") {
		return false // This is the second half of the German "z. B.".
	}
	if last, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(before, word)); last == '_' || unicode.IsDigit(last) {
		return true // The letters end an id, as in inv_4p.
	}
	following, _ = utf8.DecodeRuneInString(strings.TrimSpace(after))
	continues := unicode.IsLower(following) || unicode.IsDigit(following) || following == '#'
	return !abbreviations[word] && (!lastAbbreviations[word] || !continues)
}

// IsUnspaced reports whether a character belongs to a script that puts no spaces between its words.
func IsUnspaced(r rune) bool {
	return r >= 0x3000 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana))
}
