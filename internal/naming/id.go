package naming

import (
	"slices"
	"strings"
	"unicode"
)

// IsIDField reports whether a field is named like an id: id, or ending in _id, _ids, Id, Ids or ID.
// Any other id field has to be declared, under a contract's or an API's ids.
func IsIDField(name string) bool {
	stem := strings.TrimSuffix(name, "s")
	switch n := len(stem); {
	case stem == "id", strings.HasSuffix(stem, "_id"), strings.HasSuffix(stem, "-id"), strings.HasSuffix(stem, "Id"):
		return true
	case strings.HasSuffix(stem, "ID"):
		// PAID and VALID are words, while WidgetID, API_ID and UUID are ids.
		mixedCase := stem != strings.ToUpper(stem)
		return mixedCase || n == 2 || !unicode.IsLetter(rune(stem[n-3])) || strings.HasSuffix(stem, "UID")
	}
	return false
}

// qualifiers are the words of a field's name that do not change the kind of record that it names.
var qualifiers = SetOf("new created updated existing original selected data result x")

// Kind returns the kind of record that a field or a collection is named for, as singular words with a
// space between them. The names person_id, newPersonIDs and people all give "person". A name that says
// no more than "id" gives "".
func Kind(name string) string { return kindOf(name) }

var kindOf = Remembered(mostFields, readKind)

func readKind(name string) string {
	words := Words(name)
	if n := len(words); n > 0 && (words[n-1] == "id" || words[n-1] == "ids") {
		words = words[:n-1]
	}
	words = slices.DeleteFunc(words, func(word string) bool { return qualifiers[word] })
	for i, word := range words {
		words[i] = Singular(word)
	}
	return strings.Join(words, " ")
}

// Prefix returns the part of an id that all ids of its kind start with: cus_ for cus_8812, INV- for
// INV-2026-001 and W for W23781. A number and a UUID have none.
func Prefix(id string) string {
	if IsUUID(id[:min(len(id), uuidLength)]) {
		return ""
	}
	end, i := 0, 0
	for ; i < len(id)-1; i++ {
		joint := (id[i] == '_' || id[i] == '-') && i > end
		if joint {
			end = i + 1
		} else if !isLetter(id[i]) {
			break
		}
	}
	// Letters with no joint after them are a prefix only in front of three digits or more.
	if rest := id[i:]; end == 0 && len(rest) >= 3 && strings.Trim(rest, "0123456789") == "" {
		end = i
	}
	return id[:end]
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// tracingWords mark a header that identifies a request or a session, and no record.
var tracingWords = SetOf("request correlation trace span parentspan traceparent invocation session")

// IsRequestKey reports whether a field names the request itself, so that its value is new every time:
// an idempotency key, or a tracing header such as X-Request-Id.
func IsRequestKey(field string) bool {
	lower := strings.ToLower(field)
	if strings.Contains(lower, "idempoten") {
		return true
	}
	// A field such as leave-request-id names a record, so only a header's own spellings count.
	isHeader := strings.HasPrefix(lower, "x-") || strings.HasSuffix(lower, "-id") && len(Words(lower)) == 2
	return isHeader && tracingWords.HasAny(Words(lower))
}
