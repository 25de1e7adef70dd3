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
	for _, e := range r.files.c.Log.Events() {
		if values = append(values, e.Value); e.Call != nil {
			values = append(values, e.Call.Body, e.Call.Query, e.Call.Response)
		}
	}
	var pairs []string
	for _, found := range slices.Concat(r.normal.inFields, r.normal.c.redactor().InFields(values...)) {
		// A plain secret may stand elsewhere by chance, and a replay could not tell where one of several words ends.
		isFindable := !secrets.IsPlain(found.Secret) && len(strings.Fields(found.Secret)) == 1
		if isFindable && !slices.Contains(pairs, found.Secret) {
			pairs = append(pairs, found.Secret, fmt.Sprintf("%s%02d", inProse, len(pairs)/2+1))
		}
	}
	if pairs == nil {
		return
	}
	hide := strings.NewReplacer(pairs...).Replace
	for _, e := range r.exchanges {
		editMessages(e.key.messages, hide)
		editMessages(e.says, hide)
		e.response = e.response.edited(hide)
	}
}

// hideInProse gives the secrets in a request's messages the names that the recording has for them, and returns the
// replacements that undo it.
func (p *player) hideInProse(messages []message) (reveal []string) {
	var pairs []string
	for _, e := range p.recording.exchanges {
		for i, m := range e.key.messages {
			if len(e.key.messages) != len(messages) || !strings.Contains(m.text, inProse) {
				continue
			}
			pattern := marker().ReplaceAllString(regexp.QuoteMeta(p.normal.mask(new(maskedKey), m.text)), `.+?`)
			form, err := regexp.Compile("^" + nameInProse().ReplaceAllString(pattern, `(\S+)`) + "$")
			if err != nil {
				continue // The text is too large for a pattern, so the request counts as changed.
			}
			found := form.FindStringSubmatch(messages[i].text)
			for n, name := range nameInProse().FindAllString(m.text, -1) {
				if n+1 < len(found) && !secrets.IsPlain(found[n+1]) && !strings.Contains(found[n+1], "{{") {
					pairs, reveal = append(pairs, found[n+1], name), append(reveal, name, found[n+1])
				}
			}
		}
	}
	if pairs != nil {
		editMessages(messages, strings.NewReplacer(pairs...).Replace)
	}
	return reveal
}

func editMessages(messages []message, edit func(string) string) {
	for i, m := range messages {
		messages[i].text = edit(m.text)
	}
}
