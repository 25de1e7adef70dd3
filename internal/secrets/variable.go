package secrets

import (
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// withhold returns what an agent gets in place of a variable's value, and whether that value holds a credential. A URL
// or a connection string keeps its form, so that the client which reads it still starts.
func withhold(name, text string) (placeholder string, isCredential bool) {
	parts := embeddedSecrets(name, text)
	if isNamedCredential(name, text) && (len(parts) == 0 || !strings.Contains(text, "://")) {
		return Placeholder(name), true
	}
	for _, part := range slices.Backward(parts) {
		text = text[:part.start] + Placeholder(name) + text[part.end:]
	}
	return text, len(parts) > 0
}

// secretsIn returns the secrets in a variable's value, each with the name that it stands beside.
func secretsIn(name, text string) (secrets []Labelled) {
	if isNamedCredential(name, text) {
		whole := strings.TrimSpace(text)
		secrets = append(secrets, Labelled{Label: name, Secret: whole})
		if prefix := scheme().FindString(whole); prefix != "" {
			secrets = append(secrets, Labelled{Label: strings.TrimSpace(prefix), Secret: withoutScheme(whole)})
		}
		if items := strings.Split(whole, ","); len(items) > 1 && !strings.ContainsAny(whole, "{:") { // a list of keys
			for _, item := range items {
				secrets = append(secrets, Labelled{Label: name, Secret: strings.TrimSpace(item)})
			}
		}
	}
	for _, part := range embeddedSecrets(name, text) {
		for _, secret := range SpellingsOf(withoutScheme(text[part.start:part.end])) {
			secrets = append(secrets, Labelled{Label: part.label, Secret: secret})
		}
	}
	return secrets
}

// switches are the values of a setting that turns something on or off, such as USE_AUTH.
var switches = naming.SetOf("true false yes no on off none null 0 1")

// isNamedCredential reports whether a name says that its value is a credential, and the value does not say otherwise.
func isNamedCredential(name, text string) bool {
	text = strings.TrimSpace(text)
	switch {
	case text == "" || switches[strings.ToLower(text)] || HasPlaceholder(text) || !IsCredential(name):
		return false
	case len(text) < shortestDistinctive && value.AllDigits(text): // a count, such as MAX_TOKEN=4096
		return isPassword(name)
	}
	return true
}

const shortestDistinctive = 8

var plainWords = value.Pattern(`^(?:[A-Z]?[a-z]{1,11}|[A-Z]{1,12})(?:[-_. ](?:[a-z]{1,10}|[A-Z]{1,10}))*$`)

// IsPlain reports whether a secret is so short or so ordinary, such as "postgres" or "test-token", that a text may
// hold it by chance.
func IsPlain(secret string) bool {
	const longestPlain = 16
	return len(secret) < shortestDistinctive || len(secret) <= longestPlain && plainWords().MatchString(secret)
}

// looksRandom reports whether a text is long, and mixes letters and digits as no name does.
func looksRandom(text string) bool {
	const shortest = 16
	return len(text) >= shortest && mixedWord().MatchString(text)
}

// mixedWord matches letters and digits, or the two cases, that take turns, and runs that are too long for a word.
var mixedWord = value.Pattern(`\d[A-Za-z]+\d+[A-Za-z]|[a-z][A-Z]{2,}[a-z]+[A-Z]|[0-9A-Fa-f]{12}|[A-Za-z0-9]{20}`)

var (
	// userInfo matches a URL's user and password. The password may hold an @ or a / that was not escaped.
	userInfo = value.Pattern(`://([^\s/:@]*)(?::([^\s,;]+))?@`)
	portPath = value.Pattern(`^\d+[/?]`)
	// webhook matches the URL of a webhook, in which the rest of the path is the credential.
	webhook = value.Pattern(`(?:hooks\.[\w.-]+/\w+|/(?:web)?hook(?:s|b2)?)/([\w/@-]{20,})`)
)

// embeddedSecrets finds the secrets that are a part of a variable's value, in order and without overlap.
func embeddedSecrets(name, text string) []embedded {
	found := slices.Concat(secretsInURLs(text), assignedSecrets(name, text))
	for _, secret := range NewRedactor().Find(text) {
		if secret.Shape != CardShape {
			itself := secret.In(text)
			start := secret.Start + strings.LastIndex(text[secret.Start:secret.End], itself)
			found = append(found, embedded{start: start, end: start + len(itself), label: "password"})
		}
	}
	slices.SortStableFunc(found, func(a, b embedded) int { return a.start - b.start })
	var merged []embedded
	for _, part := range found {
		last := len(merged) - 1
		switch {
		case HasPlaceholder(text[part.start:part.end]):
		case last >= 0 && part.start < merged[last].end:
			merged[last].end = max(merged[last].end, part.end)
		default:
			merged = append(merged, part)
		}
	}
	return merged
}

func secretsInURLs(text string) (found []embedded) {
	if !strings.Contains(text, "://") {
		return nil
	}
	const shortestToken = 16
	for _, at := range userInfo().FindAllStringSubmatchIndex(text, -1) {
		user, hasPassword := text[at[2]:at[3]], at[4] >= 0
		if len(user) >= shortestToken && hasDigit(user) { // a token in the user's place
			found = append(found, embedded{start: at[2], end: at[3], label: "token"})
		}
		if hasPassword && !portPath().MatchString(text[at[4]:at[5]]) {
			found = append(found, embedded{start: at[4], end: at[5], label: "password"})
		}
	}
	for _, at := range webhook().FindAllStringSubmatchIndex(text, -1) {
		if hasDigit(text[at[2]:at[3]]) { // A path of plain words opens nothing.
			found = append(found, embedded{start: at[2], end: at[3], label: "webhook"})
		}
	}
	return found
}

// assignedSecrets finds such fields as password=… and "api_key": "…". A plain value counts only as a password, since
// key=value is common in settings. Vendors call their headers anything, so in a list of them any random value counts.
func assignedSecrets(variable, text string) (found []embedded) {
	isHeaderList := strings.Contains(strings.ToUpper(variable), "HEADER")
	for a := range assignments(text, func(string) bool { return true }) {
		secret := text[a.start:a.end]
		isNamed := isNamedCredential(a.label, secret) && (isPassword(a.label) || !IsPlain(secret))
		// An Azure function's key is called code, which in an agent's data is too common a name.
		isSigned := isSignature(a.label, secret) || a.isInQuery && a.label == "code" && looksRandom(secret)
		if isNamed || isSigned || isHeaderList && looksRandom(secret) {
			found = append(found, a)
		}
	}
	return found
}
