package gateway

import (
	"slices"
	"strconv"
	"strings"

	"example.com/baton/harness/internal/chat"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A recording holds no secret. What takes a secret's place depends on where it stood:
//
//   - In a request's messages, it is a number. A replay finds the secret in its own request, and puts it back.
//   - In a request's settings or tools, it is [value.Redacted], both in the recording and in a replayed request.
//   - In an answer alone, it is a stand-in. A replay gives the agent that stand-in.

// standIn is a secret, and the text that a recording holds wherever it appears from then on.
type standIn struct{ secret, text string }

// standInCard is a card number for tests. It is a number too, so it fits wherever a real one stood.
const standInCard = "4242424242424242"

func (s *Session) redactor() *value.Redactor {
	if s.c.Redactor == nil {
		return nil
	}
	return s.c.Redactor()
}

// secretsIn lists the secrets that hide leaves in a request's messages, in order of appearance.
func (s *Session) secretsIn(r *chat.Request, hide func(string) string) (secrets []string) {
	collect := func(text string) {
		for _, found := range s.redactor().Find(text) {
			if secret := text[found.Start:found.End]; !slices.Contains(secrets, secret) {
				secrets = append(secrets, secret)
			}
		}
	}
	for _, m := range r.Messages {
		collect(hide(m.Text))
	}
	// A recording spells JSON in its own way, which may bring out a secret that the agent had escaped.
	for _, m := range r.Messages {
		if strings.Contains(m.Text, `\`) {
			collect(hide(canonicalText(m)))
		}
	}
	return secrets
}

// withoutSecrets returns h with the secrets in its settings and tools hidden. Applying it twice changes nothing.
func (s *Session) withoutSecrets(h head) head {
	hidden, known := s.hiddenHeads[h]
	if known {
		return hidden
	}
	hidden = h
	if settings, err := value.ParseJSON([]byte(h.settings)); err == nil {
		settings = value.Map(settings, func(at value.Loc, v any) (any, bool) {
			return value.Redacted, isCredentialSetting(at, v)
		})
		hidden.settings = string(value.JSON(s.redactor().Value(settings)))
	}
	if len(s.redactor().Find(h.tools)) > 0 {
		hidden.tools = string(inStrings([]byte(h.tools), s.redactor().Text))
	}
	if s.hiddenHeads == nil {
		s.hiddenHeads = map[head]head{}
	}
	s.hiddenHeads[h] = hidden
	return hidden
}

func isCredentialSetting(at value.Loc, v any) bool {
	_, isText := v.(string)
	return isText && naming.IsCredential(at.Field()) && !slices.Contains(at, any("properties"))
}

// noteSettingSecrets finds the credentials among a request's settings and tools by their names, such as the token of an
// MCP server. A provider may repeat them in its answer.
func (s *Session) noteSettingSecrets(c *call) {
	body, _ := value.ParseJSON(c.request.Body()) // It was read before.
	value.Walk([]any{c.request.Settings, value.Loc{"tools"}.In(body)}, func(at value.Loc, v any) bool {
		if isCredentialSetting(at, v) {
			secret := strings.TrimPrefix(value.Text(v), "Bearer ")
			if !redact.IsPlain(secret) && !redact.HasPlaceholder(secret) && !slices.Contains(s.settingSecrets, secret) {
				s.settingSecrets = append(s.settingSecrets, secret)
			}
		}
		return true
	})
}

// hideNewSecrets gives a stand-in to each secret that is left in a text of an answer.
func (s *Session) hideNewSecrets(text string) string {
	found := s.redactor().With(s.settingSecrets...).Find(text)
	for _, secret := range slices.Backward(found) {
		itself := secret.In(text)
		if redact.HasPlaceholder(itself) || strings.HasPrefix(itself, value.StandInPrefix) || strings.Contains(itself, "{{") {
			continue
		}
		start := secret.Start + strings.LastIndex(text[secret.Start:secret.End], itself)
		text = text[:start] + s.standInFor(itself, secret.Shape) + text[start+len(itself):]
	}
	return text
}

func (s *Session) standInFor(secret, shape string) string {
	if i := slices.IndexFunc(s.standIns, func(known standIn) bool { return known.secret == secret }); i >= 0 {
		return s.standIns[i].text
	}
	text := value.StandInPrefix + strconv.Itoa(len(s.standIns)+1)
	if shape == value.CardShape {
		text = standInCard
	}
	s.standIns = append(s.standIns, standIn{secret, text})
	return text
}

// putStandIns makes a later request read as it will in a replay, where the agent knows only the stand-ins. A plain
// secret is replaced only where the redactor finds it, since the same word may stand elsewhere by chance.
func (s *Session) putStandIns(text string) string {
	for _, known := range s.standIns {
		if !redact.IsPlain(known.secret) {
			text = strings.ReplaceAll(text, known.secret, known.text)
		}
	}
	return text
}
