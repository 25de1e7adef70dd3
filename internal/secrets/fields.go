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
// a text that holds JSON, a printed object, XML, headers or a URL's query. It leaves out test data.
func (r *Redactor) InFields(values ...any) (found []Labelled) {
	add := func(name, text string) {
		secret := withoutScheme(text)
		if mayBeSecret(secret) && (r == nil || r.IsTestData == nil || !r.IsTestData(secret)) {
			for _, spelling := range SpellingsOf(secret) {
				found = append(found, Labelled{Label: name, Secret: spelling, IsField: true})
			}
		}
	}
	inData(values, add)
	value.Strings(values, func(_ value.Loc, text string) { inText(text, add) })
	return found
}

// inData gives add each value in v that is named like a secret.
func inData(v any, add func(name, text string)) {
	value.Scalars(v, func(at value.Loc, text string) {
		name := at.Field()
		if isSecretField(name, text) || isSecretPart(at) {
			add(name, text)
		} else if strings.EqualFold(name, "value") && isSecretField(nameBeside(at, v), text) {
			add(name, text)
		}
	})
}

// namingFields name a setting that is written as an object, as in {"name": "DB_PASSWORD", "value": "…"}.
var namingFields = []string{"name", "key", "Name", "Key"}

// nameBeside returns the name of the setting whose value stands at a place in v, or "".
func nameBeside(at value.Loc, v any) string {
	setting := value.AsObject(at[:len(at)-1].In(v))
	return value.AsString(value.FirstField(setting, namingFields...))
}

// inText is [inData] for the values that a text assigns.
func inText(text string, add func(name, text string)) {
	needsParsing := false
	isWanted := func(name string) bool { return mayNameSecret(name) || slices.Contains(namingFields, name) }
	for a := range assignments(text, isWanted) {
		assigned := text[a.start:a.end]
		if !mayNameSecret(a.label) {
			needsParsing = needsParsing || mayNameSecret(assigned)
			continue
		}
		needsParsing = needsParsing || strings.IndexAny(assigned, "{[") == 0
		// Without quotes, a word is more likely a variable or prose, as in connect(password=password).
		isLiteral := a.isQuoted || hasDigit(assigned) && !strings.ContainsAny(assigned, "([{<$")
		if isLiteral && isSecretField(a.label, assigned) || a.isInQuery && isSignature(a.label, assigned) {
			add(a.label, assigned)
		}
	}
	if needsParsing {
		inData(value.Printed(text), add)
	}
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

// SpellingsOf returns a secret as it was written, and without the escapes of a URL or of JSON.
func SpellingsOf(secret string) []string {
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

// assignments yields each value that a text gives to a name which wanted accepts, as name=value, name: value,
// "name": "value" and <name>value</name> do.
func assignments(text string, wanted func(name string) bool) iter.Seq[embedded] {
	const longestValue = 4 << 10
	return func(yield func(embedded) bool) {
		for i := range len(text) {
			if text[i] != '=' && text[i] != ':' && text[i] != '>' {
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
			case text[i] == '>':
				opensElement := strings.HasSuffix(before, "<") || strings.HasSuffix(before, ":")
				content, after, _ := strings.Cut(rest, "<")
				if !opensElement || !strings.HasPrefix(after, "/") {
					continue
				}
				a.start, a.end, a.isQuoted = i+1, i+1+len(content), true
			case at == nil:
				continue
			case at[2] >= 0:
				a.start, a.isQuoted = i+1+at[3], true
				a.end = a.start + closingQuote(rest[at[3]:], rest[at[2]:at[3]])
			case text[i] == ':' && at[4] == 0 && len(upToName) == i: // a URL's scheme, user or port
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
