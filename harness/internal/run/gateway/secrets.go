package gateway

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

// A recording holds no secret. What takes a secret's place depends on where it stood:
//
//   - In a request's messages, it is a number. A replay finds the secret in its own request, and puts it back.
//   - In a request's settings or tools, it is [secrets.Redacted], both in the recording and in a replayed request.
//   - In an answer alone, it is a stand-in. A replay gives the agent that stand-in.

// standIn is a secret, and the text that a recording holds wherever it appears from then on.
type standIn struct{ secret, text string }

// standInCard is a card number for tests. It is a number too, so it fits wherever a real one stood.
const standInCard = "4242424242424242"

// minNamed is the length below which a value is too likely to stand in a text by chance.
const minNamed = 6

// names returns the function that replaces each named value and each secret of a call by its name. The pairs of name
// and value, in the form that [strings.NewReplacer] takes, undo it. So a model that repeated a secret when it was
// recorded repeats it in a replay too.
func (n *normalizer) names(c *call) (hide func(string) string, reveal []string) {
	named := map[string]string{}
	maps.Copy(named, c.listener.Named)
	if n.c.Named != nil {
		maps.Copy(named, n.c.Named())
	}
	longestFirst := func(a, b string) int { return cmp.Or(len(named[b])-len(named[a]), cmp.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(named), longestFirst) {
		if len(named[name]) >= minNamed {
			reveal = append(reveal, "{{"+name+"}}", named[name])
		}
	}
	hideNamed := func(text string) string {
		text = n.putStandIns(n.gateway.hideKeys(text))
		for pair := range slices.Chunk(reveal, 2) {
			text = strings.ReplaceAll(text, pair[1], pair[0])
		}
		return text
	}
	for i, secret := range n.secretsIn(c.messages(), hideNamed) {
		reveal = append(reveal, fmt.Sprintf("{{secret %d}}", i+1), secret)
	}
	hideFields, revealFields := n.fieldNames(n.numbered(c.messages(), hideNamed))
	return func(text string) string { return hideFields(hideNamed(text)) }, slices.Concat(reveal, revealFields)
}

// fieldNames is like [normalizer.names], for the secrets that these messages or earlier ones held in a field.
func (n *normalizer) fieldNames(messages []message) (hide func(string) string, reveal []string) {
	for _, m := range messages {
		for _, secret := range n.fieldsOf(m.text) {
			if !slices.Contains(n.inFields, secret) {
				n.inFields = append(n.inFields, secret)
			}
		}
	}
	if n.inFields == nil {
		return func(text string) string { return text }, nil
	}
	known, names := new(secrets.Redactor).WithLabelled(n.inFields...), map[string]string{}
	for _, m := range messages {
		for _, found := range known.Find(m.text) {
			// An answer may repeat the secret without the escapes that it had in a tool's result.
			spellings := append([]string{m.text[found.Start:found.End]}, secrets.SpellingsOf(found.Given)...)
			for _, secret := range spellings {
				if found.Given != "" && names[secret] == "" {
					names[secret] = fmt.Sprintf("{{secret field %d}}", len(names)+1)
					reveal = append(reveal, names[secret], secret)
				}
			}
		}
	}
	return func(text string) string {
		// The texts of an answer come one by one, so a plain secret may be all of one, without its label.
		return cmp.Or(names[text], secrets.Replace(text, known.Find(text), func(found secrets.Secret) string {
			return cmp.Or(names[text[found.Start:found.End]], text[found.Start:found.End])
		}))
	}, reveal
}

// withoutFieldSecrets lets a recording match that still holds such secrets. It changes nothing in any other.
func (n *normalizer) withoutFieldSecrets(messages []message) []message {
	hide, _ := n.fieldNames(messages)
	hidden := slices.Clone(messages)
	editMessages(hidden, hide)
	return hidden
}

// noteAnswerSecrets gives a stand-in to each secret in an answer's fields that the model made up. One that it copied
// needs none, since the agent has it in a replay too.
func (n *normalizer) noteAnswerSecrets(c *call, said []chat.Message) {
	for _, m := range said {
		for _, found := range n.c.redactor().InFields(m.Content()) {
			escaped := strings.Trim(string(value.JSON(found.Secret)), `"`)
			holdsIt := func(m chat.Message) bool {
				return strings.Contains(m.Text, found.Secret) || strings.Contains(n.canonical(utteranceOf(m)), escaped)
			}
			if !secrets.IsPlain(found.Secret) && !slices.ContainsFunc(c.messages(), holdsIt) {
				n.standInFor(found.Secret, "")
			}
		}
	}
}

// secretsIn lists the secrets that hide leaves in a request's messages, in order of appearance.
func (n *normalizer) secretsIn(messages []chat.Message, hide func(string) string) (secrets []string) {
	collect := func(text string) {
		for _, found := range n.secretsOf(text) {
			if secret := text[found.Start:found.End]; !slices.Contains(secrets, secret) {
				secrets = append(secrets, secret)
			}
		}
	}
	for _, m := range messages {
		collect(hide(m.Text))
	}
	// A recording spells JSON in its own way, which may bring out a secret that the agent had escaped.
	for _, m := range messages {
		if strings.Contains(m.Text, `\`) {
			collect(hide(n.canonical(utteranceOf(m))))
		}
	}
	return secrets
}

// withoutSecrets returns h with the secrets in its settings and tools hidden. Applying it twice changes nothing.
func (n *normalizer) withoutSecrets(h head) head {
	hidden, known := n.hiddenHeads[h]
	if known {
		return hidden
	}
	hidden = h
	if settings, err := value.ParseJSON([]byte(h.settings)); err == nil {
		hidden.settings = string(value.JSON(n.hideSettings(settings)))
	}
	var tools []chat.Tool
	if strings.Contains(h.tools, `"settings":`) && value.Unmarshal([]byte(h.tools), &tools) == nil {
		for i, tool := range tools {
			tools[i].Settings, _ = n.hideSettings(tool.Settings).(map[string]any)
		}
		hidden.tools = string(value.JSON(tools))
	}
	if len(n.c.redactor().Find(hidden.tools)) > 0 {
		hidden.tools = string(editTexts([]byte(hidden.tools), n.c.redactor().Text))
	}
	n.hiddenHeads[h] = hidden
	return hidden
}

func (n *normalizer) hideSettings(settings any) any {
	settings = value.Map(settings, func(at value.Loc, v any) (any, bool) {
		return secrets.Redacted, redact.IsCredentialSetting(at, v)
	})
	return n.c.redactor().Value(settings)
}

// noteSettingSecrets keeps the credentials among a request's settings, since a provider may repeat them in its answer.
func (n *normalizer) noteSettingSecrets(r *chat.Request) {
	for _, secret := range redact.InSettings(r) {
		if !slices.Contains(n.settingSecrets, secret) {
			n.settingSecrets = append(n.settingSecrets, secret)
		}
	}
}

// hideNewSecrets gives a stand-in to each secret that is left in a text of an answer.
func (n *normalizer) hideNewSecrets(text string) string {
	found := n.c.redactor().With(n.settingSecrets...).Find(text)
	for _, secret := range slices.Backward(found) {
		itself := secret.In(text)
		isStandIn := strings.HasPrefix(itself, secrets.StandInPrefix) || strings.Contains(itself, "{{")
		if isStandIn || secrets.HasPlaceholder(itself) {
			continue
		}
		start := secret.Start + strings.LastIndex(text[secret.Start:secret.End], itself)
		text = text[:start] + n.standInFor(itself, secret.Shape) + text[start+len(itself):]
	}
	return text
}

func (n *normalizer) standInFor(secret, shape string) string {
	if i := slices.IndexFunc(n.standIns, func(known standIn) bool { return known.secret == secret }); i >= 0 {
		return n.standIns[i].text
	}
	text := secrets.StandInPrefix + strconv.Itoa(len(n.standIns)+1)
	if shape == secrets.CardShape {
		text = standInCard
	}
	n.standIns = append(n.standIns, standIn{secret, text})
	return text
}

// putStandIns makes a later request read as it will in a replay, where the agent knows only the stand-ins. A plain
// secret is replaced only where the redactor finds it, since the same word may stand elsewhere by chance.
func (n *normalizer) putStandIns(text string) string {
	for _, known := range n.standIns {
		if !secrets.IsPlain(known.secret) {
			text = strings.ReplaceAll(text, known.secret, known.text)
		}
	}
	return text
}
