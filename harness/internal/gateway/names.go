package gateway

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/baton/harness/internal/chat"
)

// minNamed is the length below which a value is too likely to stand in a text by chance.
const minNamed = 6

// names returns the function that replaces each named value and each secret of c's request by its
// name. The pairs of name and value, in the form that [strings.NewReplacer] takes, undo it. So a
// model that repeated a secret when it was recorded repeats it in a replay too.
func (s *Session) names(c *call) (hide func(string) string, reveal []string) {
	named := map[string]string{}
	maps.Copy(named, c.listener.Named)
	if s.c.Named != nil {
		maps.Copy(named, s.c.Named())
	}
	longestFirst := func(a, b string) int { return cmp.Or(len(named[b])-len(named[a]), cmp.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(named), longestFirst) {
		if len(named[name]) >= minNamed {
			reveal = append(reveal, "{{"+name+"}}", named[name])
		}
	}
	hide = func(text string) string {
		text = s.hideKeys(text)
		for pair := range slices.Chunk(reveal, 2) {
			text = strings.ReplaceAll(text, pair[1], pair[0])
		}
		return text
	}
	for i, secret := range s.secretsIn(c.request, hide) {
		reveal = append(reveal, fmt.Sprintf("{{secret %d}}", i+1), secret)
	}
	return hide, reveal
}

// secretsIn lists the secrets that hide leaves in a request, in order of appearance.
func (s *Session) secretsIn(r *chat.Request, hide func(string) string) (secrets []string) {
	if s.c.Redactor == nil {
		return nil
	}
	for _, m := range r.Messages {
		text := hide(m.Text)
		for _, found := range s.c.Redactor().Find(text) {
			if secret := text[found.Start:found.End]; !slices.Contains(secrets, secret) {
				secrets = append(secrets, secret)
			}
		}
	}
	return secrets
}

// hideKeys puts the placeholder, which a replayed agent is given, in the place of a real model key.
func (s *Session) hideKeys(text string) string {
	for _, key := range s.gateway.realKeys() {
		text = strings.ReplaceAll(text, key, placeholderKey)
	}
	return text
}
