package gateway

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

// requestKey is a request less all that cannot change its answer, and with no secret in it. Two requests are the same
// when their keys are, volatile values aside.
type requestKey struct {
	head     head
	messages []message
}

// head is the part of a key that usually stays the same through a conversation.
type head struct {
	agent, format, model string
	// target is the method and the path of an opaque call, which has no format and no model.
	target string
	// settings and tools are JSON.
	settings, tools string
}

// message is a [chat.Message] with canonical JSON as its text, and with the number of its call in place of an id.
type message struct {
	role             chat.Role
	tool, call, text string
	failed           bool
}

// normalizer turns the requests of one case into keys. It hides secrets and masks volatile values, in the same way
// for a recording and for a replay.
type normalizer struct {
	gateway *Gateway
	c       *Case

	// settingSecrets lists the credentials in the settings of the recorded requests.
	settingSecrets []string
	// inFields lists the secrets that the requests so far held under a name such as password.
	inFields []secrets.Labelled
	// standIns has an entry for each secret in the recorded answers.
	standIns []standIn
	// hiddenHeads holds what [normalizer.withoutSecrets] has returned.
	hiddenHeads map[head]head

	// A conversation repeats its history in every request, so these read each text only once.
	oneCopyOf  func(text string) string
	canonical  func(utterance) string
	secretsOf  func(text string) []secrets.Secret
	fieldsOf   func(text string) []secrets.Labelled
	volatileIn func(text string) []span
}

func newNormalizer(g *Gateway, c *Case) *normalizer {
	n := &normalizer{gateway: g, c: c, hiddenHeads: map[head]head{}}
	n.oneCopyOf = remembered(func(text string) string { return text })
	n.canonical = remembered(utterance.canonical)
	n.secretsOf = remembered(func(text string) []secrets.Secret { return c.redactor().Find(text) })
	n.fieldsOf = remembered(func(text string) []secrets.Labelled { return c.redactor().InFields(text) })
	n.volatileIn = remembered(n.volatileSpans)
	return n
}

func remembered[K comparable, V any](read func(K) V) func(K) V {
	return naming.Remembered(maxMessages, read)
}

// An utterance is as much of a message as settles its content.
type utterance struct {
	role chat.Role
	text string
}

func utteranceOf(m chat.Message) utterance { return utterance{m.Role, m.Text} }

func (u utterance) content() any { return chat.Message{Role: u.role, Text: u.text}.Content() }

// canonical returns the text so that key order, spacing in JSON and line ends make no difference.
func (u utterance) canonical() string {
	return strings.ReplaceAll(value.Text(u.content()), "\r\n", "\n")
}

// keyOf returns the key of a call as a recording of this version has it.
func (n *normalizer) keyOf(c *call, version int, hide func(string) string) requestKey {
	key := requestKey{head: head{agent: c.agent}, messages: n.numbered(c.messages(), hide)}
	if c.request == nil {
		key.head.target = n.c.redactor().Text(hide(c.target()))
		editMessages(key.messages, n.shortened)
		return key
	}

	byName := func(a, b chat.Tool) int { return cmp.Compare(a.Name, b.Name) }
	tools, settings := slices.SortedStableFunc(slices.Values(c.request.Tools), byName), c.request.Settings
	if version == 1 {
		tools, settings = asInVersion1(tools, settings)
		key.messages = withBareResults(key.messages)
	}
	key.head.format, key.head.model = c.route.Format.Name, c.request.Model
	if len(settings) > 0 {
		key.head.settings = hide(string(value.JSON(settings)))
	}
	if len(tools) > 0 {
		key.head.tools = n.oneCopyOf(hide(string(value.JSON(tools))))
	}
	key.head = n.withoutSecrets(key.head)
	return key
}

// numbered returns messages as a key holds them. Call ids become numbers, since frameworks make them anew in each run.
func (n *normalizer) numbered(messages []chat.Message, hide func(string) string) []message {
	numbers := map[string]string{}
	out := make([]message, 0, len(messages))
	for _, m := range messages {
		m = m.AsRecorded()
		if m.ID != "" && numbers[m.ID] == "" {
			numbers[m.ID] = strconv.Itoa(len(numbers) + 1)
		}
		text := hide(n.canonical(utteranceOf(m)))
		out = append(out, message{role: m.Role, tool: m.Tool, call: numbers[m.ID], text: text, failed: m.Failed})
	}
	return out
}

// shortened replaces the body of an opaque call by a digest if it is long or is no text, as a batch of documents or an
// upload is.
func (n *normalizer) shortened(body string) string {
	if len(body) <= maxPlainBody && utf8.ValidString(body) {
		return body
	}
	return fmt.Sprintf("a long body, with the SHA-256 digest %x", sha256.Sum256([]byte(n.mask(new(maskedKey), body))))
}

func (m message) label() string {
	switch {
	case m.role == chat.System:
		return "the prompt"
	case m.role == chat.Call:
		return "the call to " + m.tool
	case m.role == chat.Result && m.tool == "":
		return "a tool's result"
	case m.role == chat.Result:
		return "the result of " + m.tool
	case m.role == chat.Assistant:
		return "an assistant message"
	case m.role == chat.User:
		return "a user message"
	case m.role == bodyRole:
		return "the body"
	default:
		return "an attachment"
	}
}

// prompt returns the system messages, or the first message of a framework that sends none.
func (key requestKey) prompt() string {
	var texts []string
	for _, m := range key.messages {
		if m.role == chat.System {
			texts = append(texts, m.text)
		}
	}
	if texts == nil && len(key.messages) > 0 {
		return key.messages[0].text
	}
	return strings.Join(texts, "\n")
}

// history returns the texts of all but the system messages.
func (key requestKey) history() (texts []string) {
	for _, m := range key.messages {
		if m.role != chat.System {
			texts = append(texts, m.text)
		}
	}
	return texts
}

// conversation returns the messages, after the replacements. Those are pairs of an old text and a new one.
func (key requestKey) conversation(replacements []string) []chat.Message {
	replacer := strings.NewReplacer(replacements...)
	messages := make([]chat.Message, len(key.messages))
	for i, m := range key.messages {
		messages[i] = chat.Message{Role: m.role, Tool: m.tool, Text: replacer.Replace(m.text)}
	}
	return messages
}

// pairsEachCall reports whether the history has as many results as calls.
func (key requestKey) pairsEachCall() bool {
	count := map[chat.Role]int{}
	for _, m := range key.messages {
		count[m.role]++
	}
	return count[chat.Call] == count[chat.Result]
}

// toolsIn reads the tools of a [head]. Many requests have the same. Nobody may change the result.
var toolsIn = naming.Remembered(100, func(text string) (tools []chat.Tool) {
	if value.Unmarshal([]byte(text), &tools) != nil { // The text is empty if there are none.
		return nil
	}
	return tools
})

func (key requestKey) tools() []chat.Tool { return toolsIn(key.head.tools) }
