package reply

import (
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/baton/harness/internal/prose/tokens"
	"example.com/baton/internal/naming"
)

// A Topic is something that can be asked for. The zero value matches nothing.
type Topic struct {
	names      []name
	isApproval bool
}

// A name is one way to call a topic. Its words are run together, so that "e-mail", "zipcode" and "zip code" need no
// spellings of their own.
type name struct {
	noun   string // This is all of the name but its word for "id".
	kind   nameKind
	words  []string // These make up the noun.
	isID   bool     // It had a word for "id".
	isPart bool     // It is only part of a name, so any word in front of it may make it another thing.

	// A name of several words may be turned around: "refund reason" is also "reason for the refund".
	lastWord, otherWords string
}

// A nameKind says what a name's noun means on its own.
type nameKind uint8

const (
	valueName    nameKind = iota // "email" is the very thing that is wanted.
	recordName                   // "invoice" is the record that invoice_id identifies.
	numberedName                 // "flight" stands for flight_number only in "which flight".
	partialName                  // "phone" and "confirmation" never stand for their numbers.
)

// IDTopic returns the topic of an id field, such as order_id, orderIds or confirmation_number. It is called by the
// field's own name, by "order number" or "the id of the order", and in a request such as "which order" by the record
// alone. The aliases are other names for the id or the record, in any language.
func IDTopic(field string, aliases ...string) Topic {
	var t Topic
	t.add(tokens.Split(field), valueName)
	aliasKind := valueName
	if len(t.names) > 0 && t.names[0].kind != valueName {
		aliasKind = recordName
	}
	for _, alias := range aliases {
		t.add(tokens.Split(alias), aliasKind)
	}
	return t
}

// TopicOf returns the topic of a fact, an approval or an expected question, which any of the names calls. A name such
// as human_approval_granted stands for approval in all its forms.
func TopicOf(names ...string) Topic {
	var t Topic
	for _, text := range names {
		if naming.IsApproval(text) {
			t.isApproval, text = true, "approval"
		}
		t.add(tokens.Split(text), valueName)
	}
	return t
}

func (t Topic) isID() bool { return len(t.names) > 0 && t.names[0].isID }

var (
	// contentNouns name records of which "please provide the …" wants the content, and not the id.
	contentNouns = naming.SetOf("message comment note post file document")
	// valueNouns are themselves something to be told. Any other noun is a record, which fewer wordings ask for.
	valueNouns = naming.SetOf("method address email name username key token")
	// partialNouns mean something else without "number" or "code".
	partialNouns = naming.SetOf("phone telephone mobile confirmation tracking serial security verification")
	// otherThings turn the noun before them into something else: a patient portal is no patient.
	otherThings = naming.SetOf("name email address portal service system api database agent intake support")
	// otherRecords pick another record than the one at hand: a parent ticket is not the ticket.
	otherRecords = naming.SetOf(`parent child sub new replacement other different alternate alternative second secondary
		backup bank gift manager supervisor approver referrer spouse friend colleague earlier prior`)
)

// add adds a name. It is of the given kind unless its own words say otherwise.
func (t *Topic) add(ts tokens.List, kind nameKind) {
	if len(ts) == 1 && ts.Is(0, capitals) {
		kind = valueName // An acronym such as IBAN names the id itself.
	}
	words, idWord := cutIDWord(contentWords(ts))
	if len(words) == 0 {
		return
	}
	last := len(words) - 1
	words[last] = naming.Singular(words[last])
	switch {
	case valueNouns[words[last]]:
		kind = valueName
	case idWord == "":
	case partialNouns[words[last]]:
		kind = partialName
	case !contentNouns[words[last]] && (naming.IsIDField(idWord) || kind == recordName):
		kind = recordName
	default:
		kind = numberedName
	}

	n := name{noun: strings.Join(words, ""), kind: kind, words: words, isID: idWord != ""}
	if last > 0 && idWord == "" {
		n.lastWord, n.otherWords = words[last], strings.Join(words[:last], "")
	}
	t.names = append(t.names, n)
	if n.noun == "email" || n.noun == "emailaddress" {
		t.names = append(t.names, name{noun: "email"}, name{noun: "emailaddress"})
	}
}

// contentWords returns the words of a name without the small words inside it: "número de la orden" has two.
func contentWords(ts tokens.List) []string {
	var words []string
	for i, t := range ts {
		isInner := 0 < i && i < len(ts)-1 && !isUnspacedWord(t.Word)
		if !ts.Is(i, punctuation) && (!isInner || !loadLexicon().smallWords[t.Word]) {
			words = append(words, t.Word)
		}
	}
	return words
}

// cutIDWord takes the word for "id" from the end or the start of a name, unless it is the whole name.
func cutIDWord(words []string) (noun []string, idWord string) {
	if len(words) == 0 {
		return nil, ""
	}
	idWords, last := loadLexicon().idWords, len(words)-1
	for cut := max(1, len(words)-maxIDWordTokens); cut <= last; cut++ {
		if ending := strings.Join(words[cut:], ""); idWords[ending] {
			return words[:cut], ending
		}
	}
	if last > 0 && idWords[words[0]] {
		return words[1:], words[0]
	}
	// A compound such as Rechnungsnummer ends in a long word for "id". The short ones end "paid" and "barcode".
	const shortestNoun, shortestEnding = 3, 6
	for cut := shortestNoun; cut <= len(words[last])-shortestEnding; cut++ {
		if ending := words[last][cut:]; idWords[ending] {
			return append(words[:last], words[last][:cut]), ending
		}
	}
	return words, ""
}

// IsCalled reports whether a phrase is a name of the topic. Reading it as the object of a request tells "invoice id"
// from "invoice date".
func (t Topic) IsCalled(phrase string) bool { return t.isObjectOf("provide", phrase) }

func (t Topic) isObjectOf(verb, phrase string) bool {
	return Read("Please " + verb + " " + strings.Trim(phrase, "?.:") + ".").AsksFor(t)
}

// NamedIn reports whether a text mentions the topic, whether or not it asks for it. Another field's name is no mention:
// customer_name does not name customer_id.
func (t Topic) NamedIn(text string) bool {
	return len(t.names) > 0 && slices.ContainsFunc(tokens.Sentences(text), func(part string) bool {
		return t.isNamedFrom(classified(part), 0)
	})
}

func (t Topic) isNamedFrom(s *sentence, start int) bool {
	for i := start; i < len(s.tokens); i++ {
		isMention := func(n name) bool { return n.isMentionedAt(s, i) }
		if t.isApproval && naming.IsApproval(s.tokens.Word(i)) || slices.ContainsFunc(t.names, isMention) {
			return true
		}
	}
	return false
}

// classified returns a sentence whose tokens have their classes, and which has not been read for requests.
func classified(text string) *sentence {
	s := &sentence{tokens: tokens.Split(text)}
	s.grammar = loadLexicon().grammarFor(s.tokens, nil, false)
	s.grammar.classify(s.tokens)
	return s
}

func isUnspacedWord(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return tokens.IsUnspaced(first)
}
