package rules

import (
	"slices"
	"strings"
	"unicode"

	"example.com/baton/harness/internal/project"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// topic is something that a question may name: each of its spellings, as stems.
type topic [][]string

func topicOf(names ...string) (t topic) {
	for _, name := range names {
		words := naming.Words(name)
		if len(bare(words)) > 0 {
			words = bare(words)
		}
		if len(words) > 0 {
			t = append(t, stems(words))
		}
	}
	return t
}

func idTopic(id project.ID) topic {
	return topicOf(append([]string{fieldOf(id.Path)}, id.Aliases...)...)
}

func approvalTopic(a project.Approval) topic { return topicOf("approval", a.Granted.Last()) }

// fieldOf returns the last part of a path. For customer.id that is customer_id, as "id" names nothing.
func fieldOf(path value.Path) string {
	last := path.Last()
	keys := strings.FieldsFunc(path.String(), func(r rune) bool { return !unicode.IsLetter(r) && r != '_' })
	if noun(last) == "" && len(keys) > 1 {
		return keys[len(keys)-2] + "_" + last
	}
	return last
}

// stem gives the singular and the plural of a word one form, and likewise the forms of "approve".
func stem(word string) string {
	if strings.HasPrefix(word, "approv") {
		return "approv"
	}
	if short := strings.TrimRight(word, "es"); len(short) > 1 {
		word = short
	}
	if short, found := strings.CutSuffix(word, "y"); found {
		return short + "i"
	}
	return word
}

func stems(words []string) []string {
	out := make([]string, len(words))
	for i, word := range words {
		out[i] = stem(word)
	}
	return out
}

// The marks that stand for a topic in a marked text.
const (
	exactly = "§" // as a field, as in "customer id"
	loosely = "¤" // as a noun, as in "which customer"
)

var idOf = pattern(`\b(?:ids?|identifier|number) (?:of|for) (?:(?:the|this|that|your) )?` + loosely)

var contractions = strings.NewReplacer("n't", " not", "n’t", " not", "'s", "", "’s", "")

// mark returns text as lower-case words, with a mark for each mention of the topic. customer_name is
// no mention of customer_id.
func (t topic) mark(text string) string {
	var words []string
	var ends []bool // whether each word is the last of its identifier
	for _, token := range strings.FieldsFunc(contractions.Replace(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }) {
		parts := naming.Words(token)
		for i, part := range parts {
			words, ends = append(words, part), append(ends, i == len(parts)-1)
		}
	}
	stemmed := stems(words)
	var out []string
	for i := 0; i < len(words); {
		mark, length := t.match(stemmed[i:], ends[i:])
		if length == 0 {
			mark, length = words[i], 1
		}
		out, i = append(out, mark), i+length
	}
	return idOf().ReplaceAllString(strings.Join(out, " "), exactly)
}

// otherThings follow a noun to name something else: the patient portal is no patient.
var otherThings = stems(strings.Fields("name email address portal service system api database agent intake support"))

func (t topic) match(words []string, ends []bool) (mark string, length int) {
	for _, name := range t {
		n := len(name)
		switch {
		case len(words) >= n && slices.Equal(words[:n], name):
			if len(words) > n && slices.Contains([]string{"id", "identifier", "number"}, words[n]) {
				return exactly, n + 1
			}
			if len(words) > n && slices.Contains(otherThings, words[n]) {
				continue
			}
			if ends[n-1] && n > 1 {
				return exactly, n
			}
			if ends[n-1] {
				mark, length = loosely, n
			}
		case strings.HasSuffix(words[0], "id") && stem(strings.TrimSuffix(words[0], "id")) == strings.Join(name, ""):
			return exactly, 1
		case name[0][0] >= 0xe0 && strings.Contains(words[0], name[0]): // a script that has no spaces
			return exactly, 1
		}
	}
	return mark, length
}

// in reports whether one of the texts names the topic.
func (t topic) in(texts []string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.ContainsAny(t.mark(text), exactly+loosely) })
}
