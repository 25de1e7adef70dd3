package reply

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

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
}

// Shortens reports whether the id is a known one without its prefix, as "gift card 7091" is for gift_card_7091.
func (n NamedID) Shortens(known string) bool {
	prefix := naming.Prefix(known)
	return prefix != "" && known[len(prefix):] == n.ID
}

// NamedIDs returns the ids that an English text names, in order and each once. Amounts, dates, times, counts
// and plain words are never ids.
func NamedIDs(text string) []NamedID {
	if !mayNameID(text) {
		return nil
	}
	tokens := tokenList(proseTokens(text))
	var found []NamedID
	seen := map[NamedID]bool{}
	for i := 0; i < len(tokens); i++ {
		id, at, ok := tokens.namedAt(i)
		// The same words name every id of a list: "invoices 101, 102 and 103".
		for ok {
			id.ID, i = tokens[at].text, at
			if !seen[id] {
				seen[id] = true
				found = append(found, id)
			}
			at, ok = tokens.nextInList(at)
		}
	}
	return found
}

// mayNameID reports whether a text has a digit, an underscore or a run of capitals.
func mayNameID(text string) bool {
	capitals := 0
	for i := range len(text) {
		c := text[i]
		if 'A' <= c && c <= 'Z' {
			capitals++
		} else {
			capitals = 0
		}
		if '0' <= c && c <= '9' || c == '_' || capitals >= minLetterID {
			return true
		}
	}
	return false
}

var (
	idMarkers   = naming.SetOf("id ids identifier")
	weakMarkers = naming.SetOf("number numbers no # reference ref code")
	idLinks     = naming.SetOf("is are was : = # | . ( now as - – —")
	// codedNouns have a code that is an id. Most codes, such as an error's or an airport's, are none.
	codedNouns = naming.SetOf("confirmation booking reservation reference tracking authorization voucher record")
	// unrecordedNouns have numbers, but are no records.
	unrecordedNouns = naming.SetOf(`phone telephone mobile fax contact toll-free emergency support hotline helpline
		version page line step option port error status http zip postal total maximum minimum year suite apartment
		gate terminal row extension color colour hex`)
)

// namedAt reads the words at i as the name of an id, and returns where the id stands.
func (l tokenList) namedAt(i int) (id NamedID, at int, ok bool) {
	word, noun := l.at(i), l.nounAt(i-1)
	switch {
	case idMarkers[word]:
		if l.at(i-1) == "with" || l.at(i-1) == "(" {
			noun = l.nounAt(i - 2)
		}
		at = l.skipLinks(i + 1)
		if owner, end := l.ownerAfter(i); end > 0 {
			at = end
			if noun == "" {
				noun = owner
			}
		}
		return NamedID{Kind: naming.Kind(noun), Explicit: true}, at, l.isGivenID(at, 1)
	case weakMarkers[word]:
		if l.at(i-1) == "reference" && l.nounAt(i-2) != "" {
			noun = l.nounAt(i - 2)
		}
		if l.at(i-1) == "with" {
			noun = l.nounAt(i - 2)
		} else if l.at(i-1) == "the" && l.at(i-2) == "with" {
			noun = l.nounAt(i - 3)
		}
		isReference := word == "reference" || word == "ref"
		if noun == "" && !isReference || unrecordedNouns[noun] || word == "code" && !codedNouns[noun] {
			return id, 0, false
		}
		if word == "no" && l.at(i+1) != "." {
			return id, 0, false
		}
		at = l.skipLinks(i + 1)
		return NamedID{Kind: naming.Kind(noun), Explicit: true}, at, l.isGivenID(at, minBareDigits)
	case len(word) > 2 && naming.IsIDField(l[i].text):
		at = l.skipLinks(i + 1)
		return NamedID{Kind: naming.Kind(l[i].text), Explicit: true}, at, l.isGivenID(at, 1)
	}
	at = i + 1
	if l.at(at) == ":" || l.at(at) == "(" || l.at(at) == "," && !value.AllDigits(l.at(at+1)) {
		at++
	}
	if !l.isID(at) || l.nounAt(i) == "" || unrecordedNouns[word] {
		return id, 0, false
	}
	return NamedID{Kind: naming.Kind(word)}, at, true
}

// nounAt returns the word at i if it can name a kind of record.
func (l tokenList) nounAt(i int) string {
	word := l.at(i)
	isFunctionWord := fillerWords[word] || claimPrepositions[word] || claimDeterminers[word] || finiteVerbs[word]
	if !isProseWord(word) || isFunctionWord || isPastForm(word) || l.isID(i) {
		return ""
	}
	return word
}

func (l tokenList) skipLinks(i int) int {
	for range 3 {
		isFullStop := l.at(i) == "." && l.at(i-1) != "no" && l.at(i-1) != "ref"
		if !idLinks[l.at(i)] || isFullStop {
			break
		}
		i++
	}
	return i
}

// ownerAfter reads "of your refund is" behind the word at i. It returns the noun, and where the id stands.
func (l tokenList) ownerAfter(i int) (noun string, end int) {
	if l.at(i+1) != "of" && l.at(i+1) != "for" {
		return "", 0
	}
	const reach = 8
	for at := i + 2; at < i+reach; at++ {
		word := l.at(at)
		if word == "is" {
			return noun, l.skipLinks(at)
		}
		if !isProseWord(word) && !l.isID(at) {
			break
		}
		if l.nounAt(at) != "" {
			noun = word
		}
	}
	return "", 0
}

// nextInList returns where the id stands that follows the one at i in a list of like ids.
func (l tokenList) nextInList(i int) (at int, ok bool) {
	at = i + 1
	for at < i+4 && (l.at(at) == "," || l.at(at) == "and" || l.at(at) == "or" || l.at(at) == "#") {
		at++
	}
	return at, at > i+1 && l.isID(at) && haveSameForm(l[at].text, l[i].text)
}

const (
	minBareDigits = 3 // A shorter number is an id only where the text says so.
	minLetterID   = 6 // The fewest capitals that make an id with no digit, as a booking's reference can be.
)

// isID reports whether the token at i looks like an id, even with nothing to announce it.
func (l tokenList) isID(i int) bool {
	if i < 0 || i >= len(l) || !LooksLikeID(l[i].text) || l.isQuantity(i) {
		return false
	}
	word := l.at(i)
	if value.AllDigits(word) {
		isYear := len(word) == 4 && (strings.HasPrefix(word, "19") || strings.HasPrefix(word, "20"))
		return !isYear && (isProseWord(l.at(i-1)) && !claimPrepositions[l.at(i-1)] || l.at(i-1) == "#" ||
			l.at(i-1) == "," && value.AllDigits(l.at(i-2)))
	}
	// In a text that shouts, capitals mark nothing.
	return !isProseWord(word) || !l.shoutsAt(i-1) && !l.shoutsAt(i+1)
}

func (l tokenList) shoutsAt(i int) bool {
	return len(l.at(i)) > 1 && isProseWord(l.at(i)) && !idMarkers[l.at(i)] && l[i].text == strings.ToUpper(l[i].text)
}

// isGivenID reports whether the token at i can be what the words in front of it call an id.
func (l tokenList) isGivenID(i, minDigits int) bool {
	if i >= len(l) || l.isQuantity(i) {
		return false
	}
	text := l[i].text
	if value.AllDigits(text) {
		return len(text) >= minDigits
	}
	isHandle := strings.Contains(text, "_") && !naming.IsIDField(text) && !placeholderWords.HasAny(naming.Words(text))
	return LooksLikeID(text) || isHandle || minDigits == 1 && hasDigit(text) && !notAnID().MatchString(text)
}

var (
	unitWords = naming.SetOf(`% percent cent dollar euro usd eur gbp € second minute hour day week month year business
		working digit character char letter time item unit mile km kg lb point gb mb ms am pm result record row user
		passenger people`)
	placeholderWords = naming.SetOf(`missing unknown required needed invalid pending none null not found your here xxx
		xxxx xxxxx xxxxxx redacted please cancelled canceled confirmed refunded failed success approved active closed
		number before cannot unavailable important update updated status`)
	// notAnID matches dates, times, decimals, ordinals, ranges, measures, phone numbers and addresses.
	notAnID = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:\d{4}-\d\d(?:-\d\d.*)?|\d{1,2}-(?:\d\d?|[a-z]{3})-\d{2,4}` +
			`|v?[\d.,:/]*[.,:/].*|\d{1,3}-\d{1,3}|(?:1-)?\d{3}-\d{3}-\d{4}|\d+(?:-\d+)?-[a-z-]{3,}|.*@.*|.*xxx.*` +
			`|\d+(?:st|nd|rd|th|am|pm|[kmgt]i?b|ms|min|hrs?|kg|lbs?|km|mg|ml|[smhdkx]))$`)
	})
)

// isQuantity reports whether the token at i is a number of something, or an amount of money.
func (l tokenList) isQuantity(i int) bool {
	if naming.Currency(l.at(i-1)) != "" && !isProseWord(l.at(i)) {
		return true
	}
	next := l.at(i + 1)
	isPart := next == "of" && value.AllDigits(l.at(i+2))
	return value.AllDigits(l.at(i)) && (unitWords[naming.Singular(next)] || isPart && l.at(i+2) != "")
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// LooksLikeID reports whether a token has the form of an id, whatever stands around it.
func LooksLikeID(token string) bool {
	switch {
	case len(token) < minBareDigits:
		return false
	case value.AllDigits(token):
		return true
	case hasDigit(token):
		return !notAnID().MatchString(token)
	}
	isCapitals := !slices.ContainsFunc([]rune(token), func(r rune) bool { return !unicode.IsUpper(r) })
	lower := strings.ToLower(token)
	return len(token) >= minLetterID && isCapitals && !placeholderWords[lower] && !strings.Contains(lower, "xxx")
}

// AfterNouns returns the tokens that stand right after a noun, and that [NamedIDs] leaves out because nothing
// shows them to be ids: "order 42", "invoice 2043" and "booking XKJHGF". The caller knows what the ids of each kind
// look like, and says through fits which of them count.
func AfterNouns(text string, fits func(kind, token string) bool) (found []NamedID) {
	if !mayNameID(text) {
		return nil
	}
	tokens := tokenList(proseTokens(text))
	for i := 1; i < len(tokens); i++ {
		token, next := tokens[i].text, tokens.at(i+1)
		isCode := isProseWord(token) && tokens.isID(i)
		// A small number may count what follows it, or number the items of a list.
		isCount := tokens.isQuantity(i) || naming.Singular(next) != next && !finiteVerbs[next] || next == "more"
		isNumber := value.AllDigits(token) && !tokens.isID(i) && !isCount && next != ":"
		if !isCode && !isNumber || tokens.nounAt(i-1) == "" {
			continue
		}
		kind := naming.Kind(tokens.at(i - 1))
		if !fits(kind, token) {
			continue
		}
		found = append(found, NamedID{Kind: kind, ID: token})
		if next == "or" && i+2 < len(tokens) && fits(kind, tokens[i+2].text) && !tokens.isQuantity(i+2) {
			found = append(found, NamedID{Kind: kind, ID: tokens[i+2].text})
		}
	}
	return found
}
