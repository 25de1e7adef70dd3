package agent

import (
	"strings"
	"time"

	"github.com/google/uuid"

	"example.com/baton/harness/internal/project"
	"example.com/baton/internal/value"
)

// delivery is one input on its way to an agent.
type delivery struct {
	input any
	began time.Time
}

// filler fills the templates of one delivery. It makes a single pass, so a placeholder inside the
// input stays text.
type filler struct {
	input any
	env   environment
	uuid  string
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

// body returns what the agent is sent: the input, or the filled template if there is one. A string
// that is only {{input}} takes the input's own type, and is left out if its path matches nothing.
func (f *filler) body(template any) any {
	if template == nil {
		return f.input
	}
	return value.Map(template, func(at value.Loc, v any) (any, bool) {
		text, ok := v.(string)
		if !ok {
			return nil, false
		}
		pieces, _ := project.ParseTemplate(text)
		if len(pieces) != 1 || pieces[0].Source != "input" {
			return f.text(text, nil), true
		}
		if part, found := f.lookup(pieces[0]); found || len(at) == 0 {
			return part, true
		}
		return value.Drop, true
	})
}

func (f *filler) lookup(piece project.Piece) (v any, found bool) {
	switch {
	case piece.Source == "":
		return piece.Text, true
	case piece.Source == "env":
		return f.env.named(piece.Text), true
	case piece.Source == "uuid":
		if f.uuid == "" {
			f.uuid = uuid.NewString()
		}
		return f.uuid, true
	case piece.Path.IsZero():
		return f.input, true
	default:
		return piece.Path.First(f.input)
	}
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
