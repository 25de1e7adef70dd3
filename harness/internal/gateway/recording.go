package gateway

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/baton/harness/internal/chat"
	"example.com/baton/harness/internal/golden"
	"example.com/baton/internal/value"
)

// recordingVersion is the version of the file that [encode] writes.
const recordingVersion = 1

// tape is the exchanges of one recording.
type tape struct {
	name    string
	missing bool
	takes   []*take
}

// take is one recorded exchange.
type take struct {
	question question
	answer   []byte // in the request's own format, unstreamed

	masked *masked // filled when first needed
	used   bool
}

// recordingFile is a tape as a reviewer reads it.
type recordingFile struct {
	Version int            `json:"version"`
	Calls   []recordedCall `json:"calls"`
}

// recordedCall leaves out what it shares with the earlier call that it continues, counted from 1.
type recordedCall struct {
	Agent     string            `json:"agent"`
	Continues int               `json:"continues,omitzero"`
	Format    string            `json:"format,omitzero"`
	Model     string            `json:"model,omitzero"`
	Settings  jsontext.Value    `json:"settings,omitzero"`
	Tools     jsontext.Value    `json:"tools,omitzero"`
	Messages  []recordedMessage `json:"messages"`
	Answer    jsontext.Value    `json:"answer"`
}

// recordedMessage holds its text in whichever of three forms gives the best diff.
type recordedMessage struct {
	Role  chat.Role      `json:"role"`
	Tool  string         `json:"tool,omitzero"`
	Call  string         `json:"call,omitzero"`
	Text  string         `json:"text,omitzero"`
	Lines []string       `json:"lines,omitzero"`
	JSON  jsontext.Value `json:"json,omitzero"`
}

// record adds an exchange to the tape that [Session.save] writes.
func (s *Session) record(c *call, body []byte) {
	if s.tape == nil {
		s.tape = &tape{}
	}
	s.noteSettingSecrets(c)
	hide, _ := s.names(c)
	q := ask(c, hide)
	q.head = s.withoutSecrets(q.head)
	answer := inStrings(body, func(text string) string { return s.hideNewSecrets(hide(text)) })
	s.tape.takes = append(s.tape.takes, &take{question: q, answer: answer})
}

// inStrings edits the strings of a JSON text, and keeps the order of its keys. Editing the bytes
// would also hit numbers, and miss what is escaped.
func inStrings(body []byte, edit func(string) string) []byte {
	var out bytes.Buffer
	lenient := []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
	in, encoder := jsontext.NewDecoder(bytes.NewBuffer(body), lenient...), jsontext.NewEncoder(&out, lenient...)
	for token, err := in.ReadToken(); err == nil; token, err = in.ReadToken() {
		if token.Kind() == '"' {
			token = jsontext.String(edit(token.String()))
		}
		_ = encoder.WriteToken(token) // what a decoder gives, an encoder takes
	}
	return bytes.TrimSpace(out.Bytes())
}

// save stores the recording, or removes an old one when the case no longer calls a model. The
// last repeat also removes what an earlier run with more repeats left.
func (s *Session) save() error {
	var obsolete []string
	if s.tape == nil {
		obsolete = append(obsolete, s.c.Recording(s.c.Run))
	} else if err := s.write(s.c.Recording(s.c.Run)); err != nil {
		return err
	}
	if next := s.c.Run + 1; next >= s.c.Runs {
		for run, end := next, s.recorded(next); run < end; run++ {
			obsolete = append(obsolete, s.c.Recording(run))
		}
	}
	store := s.gateway.opts.Store
	for _, name := range obsolete {
		if !store.Has(name) {
			continue
		}
		if err := store.Remove(name); err != nil {
			return err
		}
		s.outcome.Removed = append(s.outcome.Removed, golden.File(name))
	}
	return nil
}

func (s *Session) write(name string) error {
	data, err := encode(s.tape.takes)
	if err != nil {
		return fmt.Errorf("recording %s: %w", golden.File(name), err)
	}
	store := s.gateway.opts.Store
	old, err := store.ReadBytes(name)
	if err == nil && bytes.Equal(old, data) {
		return nil
	}
	if err := store.WriteBytes(name, data); err != nil {
		return err
	}
	s.outcome.Saved, s.outcome.Created = golden.File(name), old == nil
	return nil
}

func encode(takes []*take) ([]byte, error) {
	file := recordingFile{Version: recordingVersion}
	for i, t := range takes {
		q := t.question
		call := recordedCall{Agent: q.head.agent, Continues: continued(takes[:i], q), Answer: t.answer}
		if call.Continues > 0 {
			q.messages = q.messages[len(takes[call.Continues-1].question.messages):]
		} else {
			call.Format, call.Model, call.Settings, call.Tools = q.head.format, q.head.model, raw(q.head.settings), raw(q.head.tools)
		}
		for _, m := range q.messages {
			call.Messages = append(call.Messages, encodeMessage(m))
		}
		file.Calls = append(file.Calls, call)
	}
	data, err := json.Marshal(file, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return append(data, '\n'), err
}

// continued returns the number of the latest take whose question q extends, or 0.
func continued(earlier []*take, q question) int {
	same := func(a, b chat.Message) bool {
		return a.Role == b.Role && a.Tool == b.Tool && a.ID == b.ID && a.Text == b.Text
	}
	for i, t := range slices.Backward(earlier) {
		before := t.question.messages
		if t.question.head == q.head && len(before) <= len(q.messages) && slices.EqualFunc(before, q.messages[:len(before)], same) {
			return i + 1
		}
	}
	return 0
}

func encodeMessage(m chat.Message) recordedMessage {
	out := recordedMessage{Role: m.Role, Tool: m.Tool, Call: m.ID}
	switch _, plain := m.Content().(string); {
	case !plain && compact(raw(m.Text)) == m.Text:
		out.JSON = raw(m.Text)
	case strings.Contains(m.Text, "\n"):
		out.Lines = strings.Split(m.Text, "\n")
	default:
		out.Text = m.Text
	}
	return out
}

func decode(shown string, data []byte) ([]*take, error) {
	damaged := func(format string, args ...any) error {
		return value.Pos{File: shown}.Errorf(format, args...).WithFix("record it again with --record")
	}
	var file recordingFile
	err := json.Unmarshal(data, &file, json.RejectUnknownMembers(true))
	switch {
	case file.Version != recordingVersion && (err == nil || file.Version != 0):
		return nil, damaged("the recording has version %d, and this Baton reads version %d", file.Version, recordingVersion)
	case err != nil:
		return nil, damaged("the recording cannot be read: %v", err)
	}
	takes := make([]*take, 0, len(file.Calls))
	for i, call := range file.Calls {
		q := question{head: head{call.Agent, call.Format, call.Model, compact(call.Settings), compact(call.Tools)}}
		if call.Continues < 0 || call.Continues > i || len(call.Answer) == 0 {
			return nil, damaged("call %d has no answer, or continues no earlier call", i+1)
		}
		if call.Continues > 0 {
			q = takes[call.Continues-1].question
			q.messages = slices.Clip(q.messages)
		}
		for _, m := range call.Messages {
			text := m.Text + strings.Join(m.Lines, "\n") + compact(m.JSON)
			q.messages = append(q.messages, chat.Message{Role: m.Role, Tool: m.Tool, ID: m.Call, Text: text})
		}
		takes = append(takes, &take{question: q, answer: []byte(compact(call.Answer))})
	}
	return takes, nil
}

func raw(text string) jsontext.Value {
	if text == "" {
		return nil
	}
	return jsontext.Value(text)
}

func compact(v jsontext.Value) string {
	if v.Compact() != nil {
		return ""
	}
	return string(v)
}
