package secrets

import (
	"encoding/base64"
	"iter"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

// credential is the shape of a well-known kind of secret. Its pattern is tried only where one of its
// marks stands, which keeps the search as fast as a search for text.
type credential struct {
	shape   string
	marks   []string
	pattern func() *regexp.Regexp // matches what follows the mark
}

const shortestCredential = 14

// The shapes that need more than their pattern.
const (
	bearerShape      = "a bearer token"
	privateKeyShape  = "a private key"
	urlPasswordShape = "a password in a URL"
	// CardShape is the [Secret.Shape] of a card number.
	CardShape = "a card number"
)

func rest(pattern string) func() *regexp.Regexp { return value.Pattern(`^` + pattern) }

var credentials = []credential{
	{"an API key", []string{"sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"}, rest(`[A-Za-z0-9]{10,}`)},
	{"an API key", []string{"sk-"}, rest(`(?:[a-z0-9]+-){0,3}(?:[A-Za-z0-9]{20}|[\w-]{40})[\w-]*`)},
	{"an API key", []string{"AIza"}, rest(`[\w-]{35}`)},
	{"an access key", []string{"AKIA", "ASIA"}, rest(`[A-Z0-9]{16}\b`)},
	{"an access token", []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "hf_", "npm_"}, rest(`[A-Za-z0-9]{30,}`)},
	{"an access token", []string{"github_pat_", "glpat-", "xoxb-", "xoxp-", "xoxa-", "ya29."}, rest(`[\w-]{20,}`)},
	{"a signed token", []string{"eyJ"}, rest(`[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]*`)},
	{bearerShape, []string{"Bearer ", "bearer "}, rest(`[\w.~+/-]{19,}[\w=]=*`)},
	{privateKeyShape, []string{"-----BEGIN "}, rest(`[A-Z ]*PRIVATE KEY[A-Z ]*-----(?:[\w\s+/=\\:,]|-\w)*`)},
	{urlPasswordShape, []string{"://"}, rest(`[^\s/:@"]*:[^\s/@"]{3,}@`)},
	{"a secret from a recorded answer", []string{StandInPrefix}, rest(`\d+`)},
}

func findCredentials(text string) (found []Secret) {
	if len(text) < shortestCredential {
		return nil
	}
	for _, c := range credentials {
		for _, mark := range c.marks {
			found = c.appendMatches(found, text, mark)
		}
	}
	return found
}

func (c credential) appendMatches(found []Secret, text, mark string) []Secret {
	for from := 0; ; {
		i := strings.Index(text[from:], mark)
		if i < 0 {
			return found
		}
		start := from + i
		from = start + len(mark)
		if alphanumeric(mark[0]) && start > 0 && alphanumeric(text[start-1]) {
			continue
		}
		if match := c.pattern().FindStringIndex(text[from:]); match != nil {
			from += match[1]
			if c.shape == privateKeyShape {
				from = endOfPrivateKey(text, from)
			}
			found = append(found, Secret{Start: start, End: from, Shape: c.shape})
		}
		for from < len(text) && inBase64(text[from]) { // no second try within one word, which would be quadratic
			from++
		}
	}
}

// endOfPrivateKey returns where the key's closing line starts, or from if it has none. A logger may have put
// anything between the lines of the key, such as a time or quotes.
func endOfPrivateKey(text string, from int) int {
	i := strings.Index(text[from:], "-----")
	if i >= 0 && strings.HasPrefix(text[from+i:], "-----END ") {
		return from + i
	}
	return from
}

// findNumbers finds card numbers, and given secrets whose digits are written in groups.
func (r *Redactor) findNumbers(text string) (found []Secret) {
	const shortestCard, longest = 14, 19
	for start := 0; start+shortestInside <= len(text); start++ {
		if !decimal(text[start]) || start > 0 && alphanumeric(text[start-1]) {
			continue
		}
		digits := make([]byte, 0, longest+1)
		for i := start; i < len(text) && len(digits) <= longest; i++ {
			if !decimal(text[i]) {
				if dropGrouping(rune(text[i])) >= 0 || !decimal(text[i-1]) {
					break
				}
				continue
			}
			digits = append(digits, text[i])
			if len(digits) < shortestInside || !standsAlone(text, start, i+1) {
				continue
			}
			if secret, ok := r.given(string(digits)); ok {
				found = append(found, Secret{Start: start, End: i + 1, Given: secret})
			} else if len(digits) >= shortestCard && isCard(text[start:i+1], string(digits)) && !r.spares(digits) {
				found = append(found, Secret{Start: start, End: i + 1, Shape: CardShape})
			}
		}
	}
	return found
}

func (r *Redactor) spares(digits []byte) bool { return r.Spare != nil && r.Spare(string(digits)) }

var (
	cardIssuers = value.Pattern(`^(?:(?:4\d|5[1-5]|2[2-7]|6[0245]|35)\d{14}|3[47]\d{13}|3[068]\d{12})$`)
	cardGroups  = value.Pattern(`^(?:\d+|\d{4}(?:[ -]\d{4}){3}|\d{4}[ -]\d{6}[ -]\d{4,5})$`)
)

// isCard reports whether digits, written as they are, have a card's issuer, length, groups and Luhn sum.
func isCard(written, digits string) bool {
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2%10 + digit/5
		}
		sum += digit
	}
	return sum%10 == 0 && cardIssuers().MatchString(digits) && cardGroups().MatchString(written)
}

// findEncoded decodes each word that may be encoded, and reports it whole if a secret comes out.
func (r *Redactor) findEncoded(text string) (found []Secret) {
	try := func(start, end int, encoding, decoded string) bool {
		inside := r.findPlain(decoded)
		// A word that was not encoded decodes to noise, which holds a shorter secret by chance.
		i := slices.IndexFunc(inside, func(s Secret) bool { return s.End-s.Start >= 6 })
		if i >= 0 {
			secret := inside[i]
			secret.Start, secret.End, secret.Encoding = start, end, encoding
			found = append(found, secret)
		}
		return i >= 0
	}
	for start, end := range runs(text, inBase64) {
		word := text[start:end]
		if !strings.ContainsFunc(word[1:], func(c rune) bool { return 'A' <= c && c <= 'Z' }) {
			continue
		}
		word = strings.ReplaceAll(strings.ReplaceAll(word, "-", "+"), "_", "/")
		end = len(text) - len(strings.TrimLeft(text[end:], "="))
		for skip := range 4 { // the encoded part may start anywhere in the word
			decoded, _ := base64.RawStdEncoding.DecodeString(word[skip:]) // On an error it gives what came before.
			if try(start, end, "base64", string(decoded)) {
				break
			}
		}
	}
	if !strings.ContainsAny(text, "%+") {
		return found
	}
	for start, end := range runs(text, inURLValue) {
		if word := text[start:end]; strings.ContainsAny(word, "%+") {
			query, _ := url.QueryUnescape(word) // a word that is not encoded gives nothing
			path, _ := url.PathUnescape(word)
			if !try(start, end, "URL encoding", query) && path != word {
				try(start, end, "URL encoding", path)
			}
		}
	}
	return found
}

// runs yields the bounds of each stretch of text, long enough to hide a secret, whose bytes all fit.
func runs(text string, fits func(byte) bool) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start := 0; start+shortestInside <= len(text); start++ {
			end := start
			for end < len(text) && fits(text[end]) {
				end++
			}
			if end-start >= shortestInside && !yield(start, end) {
				return
			}
			start = end
		}
	}
}

// standsAlone reports whether text[start:end] is no part of a longer word, name or decimal number.
func standsAlone(text string, start, end int) bool {
	joined := func(next, beyond int) bool {
		if next < 0 || next >= len(text) {
			return false
		}
		c := text[next]
		digitBeyond := beyond >= 0 && beyond < len(text) && decimal(text[beyond])
		return alphanumeric(c) || c == '_' || (c == '.' || c == '-') && digitBeyond
	}
	return !joined(start-1, start-2) && !joined(end, end+1)
}

func dropGrouping(c rune) rune {
	if c == ' ' || c == '-' {
		return -1
	}
	return c
}

func decimal(c byte) bool      { return '0' <= c && c <= '9' }
func alphanumeric(c byte) bool { return decimal(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }
func inBase64(c byte) bool     { return alphanumeric(c) || c == '+' || c == '/' || c == '-' || c == '_' }
func inURLValue(c byte) bool   { return inBase64(c) || strings.IndexByte("%.~*!'()@:", c) >= 0 }
