package gateway

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

// A secret may stand in prose before any field shows that it is one. The whole recording tells, so it gets a name when
// that is saved. A replay cannot tell yet, so it takes for the secret the word that stands in the name's place.

// inProse starts such a name. It has no braces, since an answer that made the secret up hands it on as a stand-in.
const inProse = "secret-in-prose-"

var (
	nameInProse = value.Pattern(inProse + `\d\d`)
	marker      = value.Pattern(`<(?:time|address|masked|uuid \d+)>`)
)

// hideInProse names each secret that the case has had in a field, wherever an exchange still holds it.
func (r *recorder) hideInProse() {
	var values []any
	for _, e := range r.exchanges {
		for _, m := range e.says {
			values = append(values, m.text)
		}
	}
	for _, e := range r.normal.c.Log.Events() {
		if values = append(values, e.Value); e.Call != nil {
			values = append(values, e.Call.Body, e.Call.Query, e.Call.Response)
		}
	}
	var named []string
	for _, found := range slices.Concat(r.normal.inFields, r.normal.c.redactor().InFields(values...)) {
		// A replay could not tell where a secret of several words ends.
		if len(strings.Fields(found.Secret)) != 1 || slices.Contains(named, found.Secret) {
			continue
		}
		named = append(named, found.Secret)
		for _, e := range r.exchanges {
			e.hideInProse(found.Secret, fmt.Sprintf("%s%02d", inProse, len(named)))
		}
	}
}

func (e *exchange) hideInProse(secret, name string) {
	hide := renaming(secret, name)
	editMessages(e.key.messages, hide)
	// What passes for a plain secret in an answer may be an ordinary word, so a replay must be able to put it back.
	holdsName := func(m message) bool { return strings.Contains(m.text, name) }
	if secrets.IsPlain(secret) && !slices.ContainsFunc(e.key.messages, holdsName) {
		return
	}
	editMessages(e.says, hide)
	e.response = e.response.edited(func(text string) string {
		if text == secret { // The texts of an answer come one by one, without their labels.
			return name
		}
		return hide(text)
	})
}

// renaming returns the edit that gives a secret its name. A plain one may stand anywhere by chance, so it gets that
// only after a word such as "password".
func renaming(secret, name string) func(string) string {
	if !secrets.IsPlain(secret) {
		return strings.NewReplacer(secret, name).Replace
	}
	known := new(secrets.Redactor).WithLabelled(secrets.Labelled{Label: "password", Secret: secret, IsField: true})
	return func(text string) string {
		isOther := func(found secrets.Secret) bool { return text[found.Start:found.End] != secret }
		found := slices.DeleteFunc(known.Find(text), isOther)
		return secrets.Replace(text, found, func(secrets.Secret) string { return name })
	}
}

// hideInProse gives the secrets in a request's messages the names that the recording has for them, and returns the
// replacements that undo it.
func (p *player) hideInProse(messages []message) (reveal []string) {
	for _, e := range p.recording.exchanges {
		if len(e.key.messages) != len(messages) {
			continue
		}
		for i, m := range e.key.messages {
			if !strings.Contains(m.text, inProse) {
				continue
			}
			pattern := marker().ReplaceAllString(regexp.QuoteMeta(p.normal.mask(new(maskedKey), m.text)), `.+?`)
			form, err := regexp.Compile("^" + nameInProse().ReplaceAllString(pattern, `(\S+)`) + "$")
			if err != nil {
				continue // The text is too large for a pattern, so the request counts as changed.
			}
			found := form.FindStringSubmatch(messages[i].text)
			for n, name := range nameInProse().FindAllString(m.text, -1) {
				if n+1 < len(found) && !strings.Contains(found[n+1], "{{") {
					reveal = append(reveal, name, found[n+1])
				}
			}
		}
	}
	for pair := range slices.Chunk(reveal, 2) {
		editMessages(messages, renaming(pair[1], pair[0]))
	}
	return reveal
}

func editMessages(messages []message, edit func(string) string) {
	for i, m := range messages {
		messages[i].text = edit(m.text)
	}
}
