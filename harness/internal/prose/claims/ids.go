package claims

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/prose/tokens"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A NamedID is a token that prose gives as the id of some kind of record.
type NamedID struct {
	// Kind is as [naming.Kind] gives it. Of a noun in prose it holds only the last word, such as "card" for
	// "gift card id". It is empty if the text says no more than "ID".
	Kind string
	ID   string
	// Explicit is true if the text calls the token an id, as "refund id is RF-1" and "order #W123" do. It is
	// false if a noun merely stands in front of it, as in "invoice 99999", where the noun may name no record.
	Explicit bool
	// Plain says that nothing in the token shows it to be an id, as in "order 42" and "invoice 2043".
	Plain bool
}

// Shortens reports whether the id is a known one without its prefix, as "gift card 7091" is for gift_card_7091.
func (n NamedID) Shortens(known string) bool {
	prefix := naming.Prefix(known)
	return prefix != "" && known[len(prefix):] == n.ID
}

// NamedIDs returns the ids that an English text names, in order and each once. Amounts, dates, times, counts
// and plain words are never ids.
func NamedIDs(text string) (found []NamedID) {
	seen := map[NamedID]bool{}
	for _, sentence := range tokens.Sentences(text) {
		if !mayNameID(sentence) {
			continue
		}
		for _, id := range namedIn(wholeWords(split(sentence))) {
			if !seen[id] {
				seen[id] = true
				found = append(found, id)
			}
		}
	}
	return found
}

// shortestWord is the fewest capitals in an id with no digit, as a booking's reference may be.
const shortestWord = 6

// mayNameID reports whether a text has a digit, an underscore or enough capitals in a row.
func mayNameID(text string) bool {
	capitals := 0
	for _, r := range text {
		if capitals++; r < 'A' || r > 'Z' {
			capitals = 0
		}
		if '0' <= r && r <= '9' || r == '_' || capitals == shortestWord {
			return true
		}
	}
	return false
}

// wholeWords returns one token for each identifier, in place of one for each of its words.
func wholeWords(ts tokens.List) tokens.List {
	whole := make(tokens.List, 0, len(ts))
	for i, t := range ts {
		if t.Text == "" && t.Class&tokens.Punctuation == 0 && t.Word != "#" {
			continue
		}
		if ts.Is(i, tokens.Literal) || ts.Is(i+1, tokens.Joined) {
			t = tokens.Token{Word: strings.ToLower(t.Text), Class: t.Class &^ small, Text: t.Text}
		}
		whole = append(whole, t)
	}
	return whole
}

var (
	numberWords = naming.SetOf("number numbers # reference code")
	// codedNouns have a code that is an id. Most codes, such as an error's or an airport's, are none.
	codedNouns = naming.SetOf("confirmation booking reservation tracking")
	// unrecordedNouns have numbers, but are no records.
	unrecordedNouns = naming.SetOf("phone contact support version page line step option port error status suite")
	units           = naming.SetOf("percent cent minute hour day business digit character mile kg gb am pm more")
	placeholders    = naming.SetOf("missing unknown required pending none your here cancelled confirmed")
	// notAnID matches dates, times, decimals, ordinals, ranges, measures, phone numbers, addresses and patterns.
	notAnID = value.Pattern(`(?i)^(?:\d{4}-\d\d(?:-\d\d.*)?|\d{1,2}-(?:\d\d?|[a-z]{3})-\d{2,4}|v?[\d.]*\..*` +
		`|\d{1,3}-\d{1,3}|(?:1-)?\d{3}-\d{3}-\d{4}|\d+(?:-\d+)?-[a-z-]{3,}|.*@.*|.*xxx.*` +
		`|\d+(?:st|nd|rd|th|am|pm|[kmgt]i?b|ms|min|kg|km|ml|[smhdkx]))$`)
)

// namedIn reads the words in front of each token that may be an id.
func namedIn(ts tokens.List) (found []NamedID) {
	for i, t := range ts {
		if !mayBeID(ts, i) {
			continue
		}
		// The same words name every id of a list: "invoices 101, 102 and 103".
		before := i - 1
		for before > i-4 && (ts.Word(before) == "," || ts.Word(before) == "#" || ts.Is(before, tokens.Conjunction)) {
			before--
		}
		if n := len(found); n > 0 && before >= 0 && before < i-1 && ts[before].Text == found[n-1].ID &&
			sameForm(t.Text, found[n-1].ID) {
			next := found[n-1]
			next.ID = t.Text
			found = append(found, next)
		} else if id, isNamed := namedAt(ts, i); isNamed {
			found = append(found, id)
		}
	}
	return found
}

// LooksLikeID reports whether a token has the form of an id, whatever stands around it.
func LooksLikeID(token string) bool {
	const shortest = 3
	if len(token) < shortest || notAnID().MatchString(token) {
		return false
	}
	isCapitals := strings.Trim(token, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" && !placeholders[strings.ToLower(token)]
	return strings.ContainsAny(token, "0123456789") || isCapitals && len(token) >= shortestWord
}

// mayBeID reports whether the token at i is a code or a number, and neither counts nor measures anything.
func mayBeID(ts tokens.List, i int) bool {
	switch text, next := ts[i].Text, ts.Word(i+1); {
	case text == "" || naming.IsCurrency(ts.Word(i-1)):
		return false
	case value.AllDigits(text):
		isPart := next == "of" && ts.Is(i+2, tokens.Literal)
		return !isPart && !units[naming.Singular(next)] && !naming.IsCurrency(next)
	case ts.Is(i, tokens.Literal):
		return strings.ContainsAny(text, "0123456789") && !notAnID().MatchString(text)
	case strings.Contains(text, "_"):
		words := naming.Words(text) // A field's name, such as order_id or id_order, is no id.
		return !slices.ContainsFunc(words, isIDWord) && !placeholders.HasAny(words)
	}
	// In a text that shouts, capitals mark nothing.
	return ts.Is(i, tokens.Capitals) && LooksLikeID(ts[i].Text) &&
		!ts.Is(i+1, tokens.Capitals) && !ts.Is(i-1, tokens.Capitals)
}

// namedAt reads the words in front of the token at i as the name of an id.
func namedAt(ts tokens.List, i int) (id NamedID, isNamed bool) {
	text, at := ts[i].Text, i-1
	for at > i-4 && (ts.Is(at, helper) || ts.Word(at) == "now" || ts.Word(at) == ":" || ts.Word(at) == "(" ||
		ts.Word(at) == "#" && (!isNoun(ts, at-1) || isIDWord(ts.Word(at-1)) || numberWords[ts.Word(at-1)])) {
		at--
	}
	isLinked := ts[at+1 : i].Has(helper)
	if label := ts[max(0, at-6):max(0, at)]; isLinked && !isIDWord(ts.Word(at)) {
		// "The id of your refund is X" and "the refund id for inv_43 is X".
		if word := slices.IndexFunc(label, func(t tokens.Token) bool { return t.Word == "id" }); word >= 0 &&
			(label.Word(word+1) == "of" || label.Word(word+1) == "for") {
			kind := kindBefore(label, word)
			if kind == "" {
				kind = kindBefore(ts, at+1)
			}
			return NamedID{Kind: kind, ID: text, Explicit: true}, true
		}
	}
	word, kind, isShort := ts.Word(at), kindBefore(ts, at), len(text) < 3
	switch {
	case isIDWord(word):
		return NamedID{Kind: kind, ID: text, Explicit: true}, true
	case at >= 0 && naming.IsIDField(ts[at].Text):
		return NamedID{Kind: naming.Kind(ts[at].Text), ID: text, Explicit: true}, true
	case numberWords[word]:
		isRecords := (kind != "" || word == "reference") && !unrecordedNouns[kind] &&
			(word != "code" || codedNouns[kind])
		return NamedID{Kind: kind, ID: text, Explicit: !isShort, Plain: isShort}, isRecords
	}
	kind = kindBefore(ts, at+1)
	isYear := len(text) == 4 && value.AllDigits(text) && (text[:2] == "19" || text[:2] == "20")
	next := ts.Word(i + 1)
	isPlain := isShort || isYear || !ts.Is(i, tokens.Literal)
	isCount := isPlain && (at < i-1 || next == ":" || isNoun(ts, i+1) && naming.Singular(next) != next)
	return NamedID{Kind: kind, ID: text, Plain: isPlain},
		kind != "" && isNoun(ts, at) && !isLinked && !isCount && !unrecordedNouns[kind]
}

func isIDWord(word string) bool { return word == "id" || word == "ids" }

// kindBefore returns the kind of record that the noun in front of token i names, also in "the ticket with ID".
func kindBefore(ts tokens.List, i int) string {
	for i--; ts.Word(i) == "with" || ts.Word(i) == "(" || ts.Word(i) == "reference" && isNoun(ts, i-1); {
		i--
	}
	if !isNoun(ts, i) || isPast(ts.Word(i)) {
		return ""
	}
	return naming.Kind(ts.Word(i))
}

// idsIn returns the tokens of a clause that are ids: by their form, or because the words before them say so.
func idsIn(clause tokens.List) (ids []string) {
	ts := wholeWords(clause)
	for i, t := range ts {
		if !mayBeID(ts, i) {
			continue
		}
		named, isNamed := namedAt(ts, i)
		if ts.Is(i, tokens.Literal) && !value.AllDigits(t.Text) && len(t.Text) > 2 ||
			isNamed && (!named.Plain || !ts.Is(i, tokens.Literal)) {
			ids = append(ids, t.Text)
		}
	}
	return ids
}

// sameForm reports whether two ids look like those of one kind of record.
func sameForm(a, b string) bool {
	if prefix := naming.Prefix(a); prefix != "" || naming.Prefix(b) != "" {
		return prefix == naming.Prefix(b)
	}
	return len(a) == len(b) && value.AllDigits(a) == value.AllDigits(b) && mayNameID(a) && mayNameID(b)
}

// SameFormIn returns another id in v that has the form of this one, or "".
func SameFormIn(v any, id string) (found string) {
	endsID := func(r rune) bool { return strings.ContainsRune(" \n\"'/,.:;()#*`", r) }
	value.Scalars(v, func(_ value.Loc, text string) {
		for word := range strings.FieldsFuncSeq(text, endsID) {
			if found == "" && word != id && sameForm(word, id) && (len(word) > 2 || word == text) {
				found = word
			}
		}
	})
	return found
}
