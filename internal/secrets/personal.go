package secrets

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// Replacer puts stand-ins in the place of email addresses, phone numbers and secrets. One value gets one stand-in
// wherever it stands, so that what was copied from one message to another is still the same.
type Replacer struct {
	hide *Redactor
	isID func(string) bool
	// These give each value its number, from 1. An address is in lower case, and a phone number is its last digits.
	emails, phones, secrets map[string]int
}

// NewReplacer returns a replacer for the texts of these values. It spares a number for which isID is true.
func NewReplacer(hide *Redactor, isID func(string) bool, values ...any) *Replacer {
	r := &Replacer{
		hide: hide, isID: isID, emails: map[string]int{}, phones: map[string]int{}, secrets: map[string]int{},
	}
	// A run of digits may be anything, so it is a phone number only where it is called one, or is spelled as one.
	value.Scalars(values, func(at value.Loc, text string) {
		if naming.IsPhoneField(at.Field()) {
			text = "phone " + text
		}
		for _, found := range namedPhone().FindAllStringSubmatch(text, -1) {
			r.addPhone(found[1])
		}
		for _, found := range spelledPhone().FindAllString(text, -1) {
			r.addPhone(found)
		}
	})
	return r
}

var (
	email = value.Pattern(`[\pL\d][\pL\d._+'-]*(?:@|%40)[\pL\d-]+(?:\.[\pL\d-]+)*\.\pL{2,}`)
	// digitRun matches digits with the marks that phone numbers have between them.
	digitRun   = value.Pattern(`\+?\(?\b\d(?:[ .()/-]{0,2}\d){6,}\b`)
	namedPhone = value.Pattern(`(?i)(?:phone|mobile|cell|\btel\b|fax|whatsapp|sms|` +
		`\b(?:call|text|reach|ring) (?:me|us|her|him|them))[^\d\n]{0,25}?(\+?\(?\d(?:[ .()/-]{0,2}\d){6,14})`)
	spelledPhone = value.Pattern(`\+\d(?:[ .()-]{0,2}\d){7,14}\b|(?:\(\d{3}\) ?|\b\d{3}[ .-])\d{3}[ .-]\d{4}\b|` +
		`\b0\d{1,4}(?:[ .-]\d{2,4}){2,4}\b|\b0\d{2,4}[ /-]\d{6,8}\b`)
	date = value.Pattern(`^(?:\d{4}[./-]\d\d[./-]\d\d|\d\d[./-]\d\d[./-]\d{4})\b`)
)

// subscriberDigits is how many digits at its end stay the same in every spelling of a phone number.
const subscriberDigits = 7

func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}

func (r *Replacer) addPhone(number string) {
	digits := digitsOf(number)
	if len(digits) >= subscriberDigits && !date().MatchString(number) && (number[0] == '+' || !r.isID(number)) {
		numberOf(r.phones, digits[len(digits)-subscriberDigits:])
	}
}

func numberOf(numbers map[string]int, key string) int {
	if numbers[key] == 0 {
		numbers[key] = len(numbers) + 1
	}
	return numbers[key]
}

// Value returns a copy of v with stand-ins in its texts, its numbers and its keys.
func (r *Replacer) Value(v any) any {
	switch v := v.(type) {
	case string:
		return r.Text(v)
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = r.Value(item)
		}
		return items
	case map[string]any:
		fields := make(map[string]any, len(v))
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if r.hide.isLabelled(key, v[key]) {
				fields[key] = r.standIn(value.Text(v[key]))
			} else {
				fields[r.Text(key)] = r.Value(v[key])
			}
		}
		return fields
	}
	if !value.IsNumber(v) {
		return v
	}
	text := r.Text(value.Text(v))
	if text == value.Text(v) {
		return v
	}
	if number, err := value.ParseJSON([]byte(text)); err == nil {
		return number
	}
	return text
}

// Text returns a text with its stand-ins.
func (r *Replacer) Text(text string) string {
	var out strings.Builder
	done := 0
	for _, secret := range r.hide.Find(text) {
		out.WriteString(r.withoutContacts(text[done:secret.Start]))
		out.WriteString(r.standIn(secret.In(text)))
		done = secret.End
	}
	return out.String() + r.withoutContacts(text[done:])
}

func (r *Replacer) standIn(secret string) string {
	return fmt.Sprintf("[secret %d]", numberOf(r.secrets, secret))
}

func (r *Replacer) withoutContacts(text string) string {
	text = email().ReplaceAllStringFunc(text, func(address string) string {
		plain := strings.Replace(strings.ToLower(address), "%40", "@", 1)
		return fmt.Sprintf("user%d@example.com", numberOf(r.emails, plain))
	})
	return digitRun().ReplaceAllStringFunc(text, r.withoutPhones)
}

// withoutPhones replaces the last digits of each known phone number in a run of digits. The stand-ins start with
// 555-01, which is set aside for fiction. The marks between the digits stay, and so do the country and the area.
func (r *Replacer) withoutPhones(run string) string {
	out := []byte(run)
	var places []int // of the digits so far
	for i := range len(run) {
		if !value.AllDigits(run[i : i+1]) {
			continue
		}
		places = append(places, i)
		endsGroup := i+1 == len(run) || !value.AllDigits(run[i+1:i+2])
		if len(places) < subscriberDigits || !endsGroup {
			continue
		}
		last := places[len(places)-subscriberDigits:]
		if n := r.phones[digitsOf(run[last[0]:i+1])]; n > 0 {
			for j, digit := range fmt.Sprintf("555%04d", (99+n)%10_000) {
				out[last[j]] = byte(digit)
			}
		}
	}
	return string(out)
}

// Summary says how much has been replaced, as in "2 email addresses, 1 secret". It is empty if nothing has.
func (r *Replacer) Summary() string {
	var counts []string
	add := func(n int, one, several string) {
		if n == 1 {
			counts = append(counts, "1 "+one)
		} else if n > 1 {
			counts = append(counts, fmt.Sprintf("%d %s", n, several))
		}
	}
	add(len(r.emails), "email address", "email addresses")
	add(len(r.phones), "phone number", "phone numbers")
	add(len(r.secrets), "secret", "secrets")
	return strings.Join(counts, ", ")
}
