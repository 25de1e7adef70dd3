package secrets

import (
	"iter"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// InFields returns the secrets that stand in these values under a name such as password: in an object's field, or in
// a text that holds JSON, a printed object, headers or a URL's query. It leaves out test data.
func (r *Redactor) InFields(values ...any) (found []Labelled) {
	add := func(name, secret string) {
		if mayBeSecret(secret) && (r == nil || r.IsTestData == nil || !r.IsTestData(secret)) {
			for _, spelling := range spellingsOf(secret) {
				found = append(found, Labelled{Label: name, Secret: spelling, IsField: true})
			}
		}
	}
	addField := func(at value.Loc, text string) {
		if name := at.Field(); isSecretField(name, text) || isSecretPart(at) {
			add(name, withoutScheme(text))
		}
	}
	value.Scalars(values, func(at value.Loc, text string) {
		addField(at, text)
		isNested := false
		for a := range assignments(text, mayNameSecret) {
			secret := text[a.start:a.end]
			isNested = isNested || strings.IndexAny(secret, "{[") == 0
			// Without quotes, a word is more likely a variable or prose, as in connect(password=password).
			isLiteral := a.isQuoted || hasDigit(secret) && !strings.ContainsAny(secret, "([{<$")
			if isLiteral && isSecretField(a.label, secret) || a.isInQuery && isSignature(a.label, secret) {
				add(a.label, withoutScheme(secret))
			}
		}
		if isNested {
			value.Scalars(value.Printed(text), addField)
		}
	})
	return found
}

// WithFields returns a Redactor that also knows the secrets that [Redactor.InFields] finds in these values.
func (r *Redactor) WithFields(values ...any) *Redactor {
	return r.WithLabelled(r.InFields(values...)...)
}

// mayBeSecret reports whether a value is more than a switch, a complaint about its field, a mask, or what Baton has put
// in a secret's place.
func mayBeSecret(text string) bool {
	marks := []string{Redacted, "[secret ", "{{", placeholderPrefix, StandInPrefix}
	word := strings.ToLower(strings.TrimSpace(text))
	return strings.Trim(text, "*•. ") != "" && !switches[word] && !complaints[word] &&
		!slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) })
}

var complaints = naming.SetOf("required missing invalid incorrect expired")

// spellingsOf returns a secret as it was written, and without the escapes of a URL or of JSON.
func spellingsOf(secret string) []string {
	spellings := []string{secret}
	if decoded, err := url.PathUnescape(secret); err == nil && decoded != secret {
		spellings = append(spellings, decoded)
	}
	if decoded, err := strconv.Unquote(`"` + secret + `"`); err == nil && decoded != secret {
		spellings = append(spellings, decoded)
	}
	return spellings
}

var scheme = value.Pattern(`^(?:Bearer|Basic|Token)(?: |%20)`)

// withoutScheme returns the credential in the value of an Authorization header, or any other text as it is.
func withoutScheme(text string) string { return text[len(scheme().FindString(text)):] }

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// embedded is a value within a longer text.
type embedded struct {
	start, end int
	label      string // the name that it stands beside

	isQuoted, isInQuery bool
}

// assignedValue matches what follows an = or a colon: an opening quote, which may be escaped, or else a bare value.
var assignedValue = value.Pattern(`^ *(?:(\\*["'])|((?:(?:Bearer|Basic|Token) )?[^\s;&,"'?\\)}]+))`)

// assignments yields each value that a text gives to a name which wanted accepts, as name=value, name: value and
// "name": "value" do.
func assignments(text string, wanted func(name string) bool) iter.Seq[embedded] {
	const longestValue = 4 << 10
	return func(yield func(embedded) bool) {
		for i := range len(text) {
			if text[i] != '=' && text[i] != ':' {
				continue
			}
			upToName := strings.TrimRight(text[:i], ` "'\`)
			before := strings.TrimRightFunc(upToName, inName)
			a := embedded{label: upToName[len(before):]}
			if a.label == "" || !wanted(a.label) {
				continue
			}
			a.isInQuery = strings.HasSuffix(before, "?") || strings.HasSuffix(before, "&")
			rest := text[i+1 : min(i+longestValue, len(text))]
			switch at := assignedValue().FindStringSubmatchIndex(rest); {
			case at == nil:
				continue
			case at[2] >= 0:
				a.start, a.isQuoted = i+1+at[3], true
				a.end = a.start + closingQuote(rest[at[3]:], rest[at[2]:at[3]])
			case text[i] == ':' && at[4] == 0: // a URL's scheme, user or port
				continue
			default:
				a.start, a.end = i+1+at[4], i+1+at[5]
			}
			if !yield(a) {
				return
			}
		}
	}
}

func inName(c rune) bool { return c < 128 && alphanumeric(byte(c)) || c == '_' || c == '-' || c == '.' }

// closingQuote returns where the first quote stands that is not escaped, or 0 if there is none.
func closingQuote(text, quote string) int {
	for i := range len(text) {
		if strings.HasPrefix(text[i:], quote) && !strings.HasSuffix(text[:i], `\`) {
			return i
		}
	}
	return 0
}
