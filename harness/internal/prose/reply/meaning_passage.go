package reply

import (
	"strings"
	"sync"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A passage is one text of a reply.
type passage struct {
	field string // the field that holds it; empty in a plain reply
	text  string
	// These read the text on first use, since most replies are asked only for their claims and their examples.
	classified, read func() *Text
}

var (
	// signatureFields say who replies. An agent may well be named for what it handles.
	signatureFields = naming.SetOf("agent agent_name from from_agent to_agent service logger model")
	// lackingWords mark a field that lists what is missing, as in missing_fields.
	lackingWords = naming.SetOf("missing required requires needs need needed lacking")
	// namingWords mark a field that names a field, as the loc of a validation error does.
	namingWords = naming.SetOf("field fields param parameter parameters loc path property")
	// clearingWords turn either kind of field around, as in not_required and checked_fields.
	clearingWords = naming.SetOf("not no optional present provided received given checked valid known found used")
	// questionWords mark a field in which the name of a record, with no word for "id", is a question.
	questionWords = naming.SetOf("question questions ask asking prompt message text what for input")
	exampleWords  = naming.SetOf("example examples format")
)

func (p passage) hasRequest() bool { return len(p.read().Questions()) > 0 }

// requests reports whether the passage asks for the topic. With bareName, the name of the topic is enough.
func (p passage) requests(t Topic, bareName bool) bool {
	if p.read().AsksFor(t) {
		return true
	}
	const longestName = 4 // words, as in "the customer account number"
	words := naming.Words(p.field)
	isListed := lackingWords.HasAny(words) || namingWords.HasAny(words)
	// "Send" takes only the id itself, and "provide" takes the record too.
	switch {
	case IsLackError(p.text):
		return t.IsCalled(p.field)
	case isListed:
		isURL := strings.HasPrefix(p.text, "/") && !t.isObjectOf("send", p.text) // A JSON pointer to the id is none.
		return !clearingWords.HasAny(words) && !isURL && t.IsCalled(p.text)
	case !bareName || len(strings.Fields(p.text)) > longestName:
		return false
	case len(words) == 0 || questionWords.HasAny(words):
		return t.IsCalled(p.text)
	}
	return t.isObjectOf("send", p.text)
}

// IsLackError reports whether a text is what a validator says under the name of a field that it lacks, as in
// {"order_id": ["is required"]}.
func IsLackError(text string) bool { return lackError().MatchString(text) }

var lackError = value.Pattern(`(?i)^(?:(?:this )?field )?(?:(?:is )?(?:required|missing)|` +
	`(?:can['’]t|cannot|may not|must not) be (?:blank|null|empty))\.?$`)

func (p passage) givesAsExample(token string) bool {
	return exampleWords.HasAny(naming.Words(p.field)) || p.classified().IsExample(token)
}

// passagesOf returns the texts of a reply, less what they repeat of the agent's input: its values in
// their fields, its sentences, and its keys where it is pasted as JSON. It never returns nil.
func passagesOf(reply, input any) []passage {
	passages := []passage{}
	var repeated *echo
	value.Strings(reply, func(at value.Loc, text string) {
		field := at.Field()
		if signatureFields[strings.ToLower(field)] || field == "status" && naming.OutcomeOf(text) != "" {
			return
		}
		if repeated == nil {
			repeated = echoOf(input)
		}
		if text = repeated.removeFrom(field, text); !value.Blank(text) {
			p := passage{field: field, text: text}
			p.classified = sync.OnceValue(func() *Text { return withClasses(text) })
			p.read = sync.OnceValue(func() *Text { return p.classified().withRequests() })
			passages = append(passages, p)
		}
	})
	return passages
}

// An echo is what a reply may repeat of its input.
type echo struct {
	fields    map[string]bool
	values    map[[2]string]bool // a field, and a text that it holds
	sentences []string
}

func echoOf(input any) *echo {
	e := &echo{fields: map[string]bool{}, values: map[[2]string]bool{}}
	seen := map[string]bool{}
	value.Walk(input, func(at value.Loc, v any) bool {
		e.fields[at.Field()] = true
		if text, isText := v.(string); isText {
			e.values[[2]string{at.Field(), text}] = true
			if isSentence(text) && !seen[text] {
				seen[text] = true
				e.sentences = append(e.sentences, text)
			}
		}
		return true
	})
	return e
}

func isSentence(text string) bool { return strings.Count(text, " ") >= 2 }

var quotedKey = value.Pattern(`\\?["']([\w-]+)\\?["']\s*:`)

func (e *echo) removeFrom(field, text string) string {
	if e.values[[2]string{field, text}] {
		return ""
	}
	for _, sentence := range e.sentences {
		if !isSentence(text) { // It cannot hold one.
			break
		}
		text = strings.ReplaceAll(text, asSpeltIn(text, sentence), "\n")
	}
	if !strings.Contains(text, "{") {
		return text
	}
	return quotedKey().ReplaceAllStringFunc(text, func(key string) string {
		if e.fields[quotedKey().FindStringSubmatch(key)[1]] {
			return ""
		}
		return key
	})
}

// asSpeltIn returns a sentence in the upper and lower case in which a text holds it, if it does.
func asSpeltIn(text, sentence string) string {
	if len(sentence) > len(text) {
		return sentence
	}
	// Offsets carry over only if lower case leaves the length as it is.
	lower, wanted := strings.ToLower(text), strings.ToLower(sentence)
	if i := strings.Index(lower, wanted); i >= 0 && len(lower) == len(text) {
		return text[i : i+len(wanted)]
	}
	return sentence
}
