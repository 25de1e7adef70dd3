package agent

import (
	"strings"
	"time"

	"github.com/google/uuid"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/value"
)

// delivery is one input on its way to an agent.
type delivery struct {
	input   any
	began   time.Time
	session *session // nil outside a conversation
}

// filler fills the templates of one delivery. It makes a single pass, so a placeholder inside the
// input stays text.
type filler struct {
	input   any
	env     environment
	uuid    string
	session *session // nil until it is needed, outside a conversation
}

// text fills a template that must give text. Each value goes through escape, if there is one.
func (f *filler) text(template string, escape func(string) string) string {
	pieces, _ := project.ParseTemplate(template) // checked when the project was loaded
	var out strings.Builder
	for _, piece := range pieces {
		switch v, found := f.lookup(piece); {
		case !found:
		case piece.Source != "" && escape != nil:
			out.WriteString(escape(value.Text(v)))
		default:
			out.WriteString(value.Text(v))
		}
	}
	return out.String()
}

// body returns what the agent is sent: the input, or the filled template if there is one.
func (f *filler) body(template any) any {
	if template == nil {
		return f.input
	}
	if filled := f.fillItem(template); filled != nil {
		return filled[0]
	}
	return nil
}

// fill fills a part of a body. A string that is only {{input}}, {{history}} or a response takes that
// value's own type. It is left out if it names a part of the input that is not there.
func (f *filler) fill(template any) any {
	return value.Map(template, func(_ value.Loc, v any) (any, bool) {
		if list, isList := v.([]any); isList {
			return f.fillList(list), true
		}
		text, isText := v.(string)
		if !isText {
			return nil, false
		}
		piece := wholePlaceholder(text)
		if !piece.KeepsType() {
			return f.text(text, nil), true
		}
		if part, found := f.lookup(piece); found {
			return part, true
		}
		return value.Drop, true
	})
}

// fillList puts the earlier messages in place of an item that is {{history}}, so that the new one can follow them.
func (f *filler) fillList(template []any) []any {
	list := []any{}
	for _, item := range template {
		if text, _ := item.(string); wholePlaceholder(text).Source == "history" {
			list = append(list, f.ownSession().history...)
		} else {
			list = append(list, f.fillItem(item)...)
		}
	}
	return list
}

// fillItem returns the filled item, or none if it is left out.
func (f *filler) fillItem(item any) []any {
	const key = "item"
	filled, _ := f.fill(map[string]any{key: item}).(map[string]any)
	if v, kept := filled[key]; kept {
		return []any{v}
	}
	return nil
}

// wholePlaceholder returns the placeholder that makes up all of a text, or the zero value.
func wholePlaceholder(text string) project.Piece {
	if pieces, _ := project.ParseTemplate(text); len(pieces) == 1 {
		return pieces[0]
	}
	return project.Piece{}
}

func (f *filler) ownSession() *session {
	if f.session == nil {
		f.session = newSession()
	}
	return f.session
}

func (f *filler) lookup(piece project.Piece) (v any, found bool) {
	switch piece.Source {
	case "":
		return piece.Text, true
	case "env":
		return f.env.named(piece.Text), true
	case "uuid":
		if f.uuid == "" {
			f.uuid = uuid.NewString()
		}
		return f.uuid, true
	case "session":
		return f.ownSession().id, true
	case "history":
		return f.ownSession().history, true
	case "previous":
		return partOrEmpty(f.ownSession().previous, piece.Path), true
	case "opening":
		return partOrEmpty(f.ownSession().opening, piece.Path), true
	}
	return partOf(f.input, piece.Path)
}

func partOrEmpty(response any, path value.Path) any {
	if part, _ := partOf(response, path); part != nil {
		return part
	}
	return ""
}

func partOf(v any, path value.Path) (part any, found bool) {
	if path.IsZero() {
		return v, true
	}
	return path.First(v)
}

// words fills each word of a command.
func (f *filler) words(command []string) []string {
	words := make([]string, len(command))
	for i, word := range command {
		words[i] = f.text(word, nil)
	}
	return words
}

// encode returns v as an agent reads it: a string as it is, and anything else as JSON.
func encode(v any) []byte {
	if text, ok := v.(string); ok {
		return []byte(text)
	}
	return value.JSON(v)
}
