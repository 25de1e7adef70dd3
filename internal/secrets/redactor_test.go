package secrets_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

func TestRedactorHidesSecrets(t *testing.T) {
	const token = "tok/9f+3a7c1e5b"
	r := secrets.NewRedactor(token, "078-05-1120", "737", "ann@example.com", "")
	encode := base64.StdEncoding.EncodeToString
	for _, c := range []struct{ why, text, want string }{
		{"a given secret", "use " + token + ".", "use [redacted]."},
		{"inside a word", "x" + token + "y", "x[redacted]y"},
		{"base64", "k=" + encode([]byte(token)), "k=[redacted]"},
		{"base64 of more than the secret", "Basic " + encode([]byte("ab:"+token+"xyz")), "Basic [redacted]"},
		{"base64 behind a prefix", "k_" + base64.RawURLEncoding.EncodeToString([]byte(token)), "[redacted]"},
		{"URL encoding", "/find?to=" + url.QueryEscape("ann@example.com") + "&n=1", "/find?to=[redacted]&n=1"},
		{"digits without their dashes", "ssn 078051120", "ssn [redacted]"},
		{"digits in other groups", "ssn 078 05 1120", "ssn [redacted]"},
		{"a short secret alone", "code 737.", "code [redacted]."},
		{"a card", "card 4242 4242 4242 4242 12/30", "card [redacted] 12/30"},
		{"a card in base64", encode([]byte("card 378282246310005")), "[redacted]"},
		{"an API key", "key sk_" + "live_abcDEF123456789", "key [redacted]"},
		{"a bearer token", "Authorization: Bearer abcdefghij0123456789abc", "Authorization: [redacted]"},
		{"a password in a URL", "postgres://app:hunter2@db/x", "postgres[redacted]db/x"},
		{"a secret whose end was cut off", `"use ` + token[:9] + "…", `"use [redacted]…`},
		{"an encrypted key", pem("Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A\n\nQUJD\n"), "[redacted]" + pemEnd},
		{"a key in a log", pem("\n[12:00] QUJD\n[12:00] REVG\n[12:00] "), "[redacted]" + pemEnd},
	} {
		if got := r.Text(c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}

const pemEnd = "-----END RSA PRIVATE" + " KEY-----"

func pem(body string) string { return "-----BEGIN RSA PRIVATE" + " KEY-----" + body + pemEnd }

func TestShortLeavesNoHalfOfASecret(t *testing.T) {
	const given = "f3a9c1d27be04455a6d1"
	hide := secrets.NewRedactor(given)
	for _, secret := range []string{given, "ghp" + "_" + strings.Repeat("a1B2", 9), "4242 4242 4242 4242"} {
		for padding := 170; padding < 200; padding++ {
			shown := hide.Text(value.Short(strings.Repeat(" ", padding) + secret + " and a long ending, to be cut"))
			if strings.Contains(shown, secret[:4]) {
				t.Errorf("after %d spaces, the message is %s", padding, strings.TrimLeft(shown, `" `))
			}
		}
	}
}

func TestRedactorLeavesNearMisses(t *testing.T) {
	r := secrets.NewRedactor("737")
	r.Spare = func(digits string) bool { return digits == "5555555555554444" }
	for _, text := range []string{
		"inv_737 costs 17370 or 737.50", "4242424242424241", "0.4242424242424242", "1767225600000", "5555555555554444",
		"42424242-4242-4242-8242-424242424242", "task-management-system-for-the-team", "the bearer of bad news",
		"https://example.com:8080/a@b", "100% sure + more", "sk-learn-is-a-library-for-python",
	} {
		if got := r.Text(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestRedactorCopiesOnlyWhatItChanges(t *testing.T) {
	clean := map[string]any{"n": json.Number("1")}
	in := map[string]any{"clean": clean, "list": []any{json.Number("4242424242424242")}, "secret-key": true}
	got := secrets.NewRedactor("secret-key").Value(in).(map[string]any)
	want := map[string]any{"clean": clean, "list": []any{secrets.Redacted}, secrets.Redacted: true}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if in["secret-key"] != true || in["list"].([]any)[0] == secrets.Redacted {
		t.Errorf("the input changed: %v", in)
	}
	if reflect.ValueOf(got["clean"]).Pointer() != reflect.ValueOf(clean).Pointer() {
		t.Error("a clean object was copied")
	}
}

func FuzzRedactor(f *testing.F) {
	f.Add("4242 4242 ", "%41 eyJ-eyJ")
	f.Fuzz(func(t *testing.T, before, after string) {
		const secret = "s3cr3t-t0ken"
		if got := secrets.NewRedactor(secret).Text(before + secret + after); strings.Contains(got, secret) {
			t.Errorf("the secret stands in %q", got)
		}
	})
}

func BenchmarkRedactor(b *testing.B) {
	given := make([]string, 10_000)
	for i := range given {
		given[i] = fmt.Sprintf("user%d@example.com", i)
	}
	r := secrets.NewRedactor(given...)
	text := strings.Repeat("The user of cus_8812 was charged 4900 twice on 2026-08-03. ", 17_000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		r.Text(text)
	}
}
