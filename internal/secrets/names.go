package secrets

import (
	"slices"
	"strings"
	"unicode"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

var (
	// credentialWords mark a name as a credential's. Plurals are left out, because MAX_TOKENS is a setting.
	credentialWords = naming.SetOf(`key token secret secrets password passwords passwd pass pwd pw passphrase passcode
		credential credentials creds auth authorization bearer pat jwt cookie salt pepper`)
	// credentialEndings do the same for a name that is written as one word, such as PGPASSWORD.
	credentialEndings = []string{
		"password", "passwd", "secret", "token", "apikey", "accesskey", "secretkey", "privatekey", "authkey", "sshpass",
	}
	// settingWords end the name of a setting that is about a credential, such as TOKEN_URL.
	settingWords = naming.SetOf(`url uri endpoint host domain port sock socket path file dir name names header prefix
		type mode method scheme provider backend strategy algorithm format field param region issuer audience scope
		scopes version enabled disabled required limit budget count length size ttl timeout expiry lifetime seconds
		minutes hours days rate threshold user username email`)
	// harmlessKeys stand before "key" in the name of a key that opens nothing, such as SORT_KEY.
	harmlessKeys = naming.SetOf(`public publishable sort partition primary foreign range hash cache idempotency config
		object row project issue space`)
)

// IsCredential reports whether a variable or a request's setting is named like a credential: STRIPE_API_KEY and
// PGPASSWORD are, and MAX_TOKENS, TOKEN_URL and SORT_KEY are not.
//
// It errs toward true, since a setting that is withheld by mistake fails loudly and a credential that is passed on
// does not.
func IsCredential(name string) bool {
	words := naming.Words(name)
	if len(words) == 0 || name == "PWD" || settingWords[words[len(words)-1]] {
		return false
	}
	for i, word := range words {
		word = strings.TrimRight(word, "0123456789")
		endsIn := func(ending string) bool { return strings.HasSuffix(word, ending) }
		switch {
		case word == "key" && i > 0 && harmlessKeys[words[i-1]]:
		case word == "keys" && i > 0 && (words[i-1] == "api" || words[i-1] == "access"):
			return true
		case credentialWords[word] || slices.ContainsFunc(credentialEndings, endsIn):
			return true
		}
	}
	return false
}

// isPassword reports whether a credential's name is that of a password, which may well be a short number or a word.
func isPassword(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "pass") || strings.Contains(name, "pw")
}

// secretFieldEndings end the name of a field that holds a secret. In data, a bare key or token is usually an id or a
// cursor, so these are fewer than the names of a variable.
var secretFieldEndings = strings.Fields(`password passwd pwd passphrase passcode secret apikey accesskey secretkey
	privatekey signingkey encryptionkey accountkey accesstoken refreshtoken idtoken authtoken apitoken bottoken
	bearertoken sessiontoken securitytoken authorizationtoken credential credentials creds passwords secrets apikeys
	pincode pinnumber otpcode mfacode securitycode securityanswer recoverycode recoverycodes backupcode backupcodes
	seedphrase recoveryphrase`)

// secretNumbers do the same for a number. They count only as a word of their own, since "spin" ends in one too.
var secretNumbers = strings.Fields("pin otp totp cvv cvc")

func namesSecretNumber(name string) bool {
	return slices.Contains(secretNumbers, naming.LastWord(strings.TrimRight(name, "0123456789")))
}

// hasSecretEnding reports whether a field is named like a secret, in any case and with any marks between its words.
// Every field of every message is asked about, and most have one of a few names.
var hasSecretEnding = naming.Remembered(10_000, func(name string) bool {
	letters := strings.Map(func(c rune) rune {
		if !unicode.IsLetter(c) {
			return -1
		}
		return unicode.ToLower(c)
	}, name)
	endsIn := func(ending string) bool { return strings.HasSuffix(letters, ending) }
	return name != "PWD" && name != "OLDPWD" && slices.ContainsFunc(secretFieldEndings, endsIn) ||
		slices.ContainsFunc(secretNumbers, endsIn) && namesSecretNumber(name)
})

// isSecretField reports whether a field's name makes its value a secret. A link, as under reset_password, is none,
// and nor is a payment's authorization, or a cookie that is not a header's.
func isSecretField(name, text string) bool {
	switch {
	case isCookie(name):
		return strings.Contains(text, "=")
	case !hasSecretEnding(name):
		return strings.EqualFold(name, "authorization") && withoutScheme(text) != text
	case namesSecretNumber(name):
		return value.AllDigits(text)
	}
	return !strings.HasPrefix(text, "https://") && !strings.HasPrefix(text, "http://")
}

func isCookie(name string) bool {
	return strings.EqualFold(name, "cookie") || strings.EqualFold(name, "set-cookie")
}

// isSecretPart reports whether a place is a credential within an object that is named like a secret, as in
// credentials.token. A bare key or token is no id there.
func isSecretPart(at value.Loc) bool {
	isHolder := func(step any) bool { return hasSecretEnding(value.AsString(step)) }
	return secretParts[strings.ToLower(at.Field())] && slices.ContainsFunc(at, isHolder)
}

var secretParts = naming.SetOf("key token pass value")

// signatureParameters are the names under which a signed URL's query holds its credential.
var signatureParameters = naming.SetOf("sig signature x-amz-signature x-goog-signature hmac token")

// isSignature reports whether a parameter of a query is what makes the URL open something.
func isSignature(name, text string) bool {
	return signatureParameters[strings.ToLower(name)] && looksRandom(text)
}

// mayNameSecret reports whether [isSecretField] or [isSignature] holds for a name with some value.
func mayNameSecret(name string) bool {
	lower := strings.ToLower(name)
	return hasSecretEnding(name) || isCookie(name) || lower == "authorization" || signatureParameters[lower]
}
