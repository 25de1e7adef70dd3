package gateway

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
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
		text = s.putStandIns(s.gateway.hideKeys(text))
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
