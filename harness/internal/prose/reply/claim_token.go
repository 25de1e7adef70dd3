package reply

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A proseToken is a word, an id, a number or a mark of punctuation.
type proseToken struct {
	text  string // As it is written.
	lower string
}

// proseTokens splits a text. It spells out contractions, and drops quotes and Markdown's emphasis.
func proseTokens(text string) []proseToken {
	tokens := make([]proseToken, 0, len(text)/5+1)
	add := func(text string) { tokens = append(tokens, proseToken{text, strings.ToLower(text)}) }
	for text != "" {
		length := proseWordLength(text)
		if length == 0 {
			r, size := utf8.DecodeRuneInString(text)
			if strings.ContainsRune(",;:()|?!.#=$€£¥%—–\n", r) || strings.HasPrefix(text, "- ") {
				add(text[:size])
			}
			text = text[size:]
			continue
		}
		word, ending, _ := strings.Cut(strings.ReplaceAll(text[:length], "’", "'"), "'")
		text = text[length:]
		switch lower := strings.ToLower(word); {
		case ending == "t" && lower == "won":
			add("will")
			add("not")
		case ending == "t" && lower == "can", lower == "cannot":
			add("can")
			add("not")
		case ending == "t" && len(word) > 1:
			add(word[:len(word)-1])
			add("not")
		case ending == "s" && strings.HasPrefix(text, " been "):
			add(word)
			add("has")
		case ending == "s" && (lower == "it" || lower == "that" || lower == "everything" || lower == "here"):
			add(word)
			add("is")
		case shortVerbs[ending] != "":
			add(word)
			add(shortVerbs[ending])
		default:
			add(word)
		}
	}
	return tokens
}

var shortVerbs = map[string]string{"ve": "have", "ll": "will", "d": "would", "re": "are", "m": "am"}

// proseWordLength returns the length of the word at the start of a text. A joint such as a dash counts only
// between letters or digits, and a comma or a colon only between digits.
func proseWordLength(text string) int {
	isPart := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	var previous rune
	for i, r := range text {
		if !isPart(r) {
			next, _ := utf8.DecodeRuneInString(text[min(len(text), i+utf8.RuneLen(r)):])
			joins := strings.ContainsRune("_-./@'’", r) && isPart(previous) && isPart(next)
			inNumber := (r == ',' || r == ':') && unicode.IsDigit(previous) && unicode.IsDigit(next)
			if !joins && !inNumber {
				return i
			}
		}
		previous = r
	}
	return len(text)
}

// A tokenList is a run of tokens that can be read past either end.
type tokenList []proseToken

// at returns the lower-case token at i, or "" if there is none.
func (l tokenList) at(i int) string {
	if i < 0 || i >= len(l) {
		return ""
	}
	return l[i].lower
}

// holds reports whether one of the tokens is in the set.
func (l tokenList) holds(set map[string]bool) bool {
	for _, token := range l {
		if set[token.lower] {
			return true
		}
	}
	return false
}

// isProseWord reports whether a token is made of letters, with at most dashes between them.
func isProseWord(token string) bool {
	return token != "" && token != "-" && !strings.ContainsFunc(token, func(r rune) bool {
		return !unicode.IsLetter(r) && r != '-'
	})
}
