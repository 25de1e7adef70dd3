package project

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

// Piece is a part of a template: literal text, or a placeholder such as {{input.ticket_id}}.
type Piece struct {
	Source string     // the placeholder's first word, such as "input"; empty for literal text
	Text   string     // the literal text, or the name of the variable
	Path   value.Path // the part of the input or of a response; zero for all of it
}

// TakesInput reports whether the piece stands for the input or a part of it.
func (p Piece) TakesInput() bool { return p.Source == "input" || p.Source == "text" }

// isUsersText reports whether the piece may hold any text that a user or an agent wrote.
func (p Piece) isUsersText() bool { return p.TakesInput() || p.KeepsType() }

// KeepsType reports whether the piece, where it is a whole string of a body, stands for a value of any type.
func (p Piece) KeepsType() bool {
	return p.Source == "input" || p.Source == "history" || p.isResponse()
}

func (p Piece) isResponse() bool { return p.Source == "previous" || p.Source == "opening" }

// misspellings gives, for each placeholder, how many wrong letters still count as an attempt to write it.
// {{version}} is no attempt at {{session}}.
var misspellings = map[string]int{
	"input": 2, "text": 2, "env": 1, "uuid": 2, "session": 1, "history": 1, "previous": 1, "opening": 1,
}

var placeholder = value.Pattern(`\{\{\s*(\w+)([.\[][^{}\s]*)?\s*\}\}`)

// tighten takes the spaces out of placeholders, so that each stays one word of a command.
func tighten(line string) string {
	if !strings.Contains(line, "{{") {
		return line
	}
	return placeholder().ReplaceAllString(line, "{{$1$2}}")
}

// ParseTemplate splits text at its placeholders. Double braces around any other word are literal
// text, unless the word looks like a misspelt placeholder.
func ParseTemplate(text string) ([]Piece, error) {
	if !strings.Contains(text, "{{") {
		return []Piece{{Text: text}}, nil
	}
	var pieces []Piece
	done := 0
	for _, at := range placeholder().FindAllStringSubmatchIndex(text, -1) {
		piece, err := parsePlaceholder(text[at[2]:at[3]], strings.Trim(text[at[3]:at[1]], ". \t\r\n}"))
		if err != nil {
			return nil, fmt.Errorf("%s %w", text[at[0]:at[1]], err)
		}
		if piece.Source == "" {
			continue
		}
		if done < at[0] {
			pieces = append(pieces, Piece{Text: text[done:at[0]]})
		}
		pieces, done = append(pieces, piece), at[1]
	}
	if done < len(text) {
		pieces = append(pieces, Piece{Text: text[done:]})
	}
	return pieces, nil
}

func parsePlaceholder(source, rest string) (Piece, error) {
	piece := Piece{Source: source}
	switch nearest, distance := value.Nearest(source, Names(misspellings)); {
	case source != nearest && distance <= misspellings[nearest]:
		return piece, fmt.Errorf("is no placeholder; the nearest is {{%s}}", nearest)
	case source != nearest:
		return Piece{}, nil
	case source == "env" && rest == "":
		return piece, errors.New("names no variable, as {{env.NAME}} would")
	case (piece.TakesInput() || piece.isResponse()) && rest != "":
		path, err := value.ParsePath(rest)
		if err != nil {
			return piece, fmt.Errorf("has a bad path: %w", err)
		}
		piece.Path = path
	default:
		piece.Text = rest
	}
	return piece, nil
}

func (a *Agent) checkTemplates() error {
	var errs []error
	takesInput := func(texts ...string) (takes bool) {
		for _, text := range texts {
			pieces, err := ParseTemplate(text)
			if err != nil {
				errs = append(errs, a.Pos.Errorf("agent %q: %v", a.Name, err))
			}
			if a.Opening == nil && slices.ContainsFunc(pieces, func(p Piece) bool { return p.Source == "opening" }) {
				errs = append(errs, a.Pos.Errorf(`agent %q uses {{opening}}, but has no "opening"`, a.Name).
					WithFix(`describe that request, as in "opening: {http: /sessions}"`))
			}
			takes = takes || slices.ContainsFunc(pieces, Piece.TakesInput)
		}
		return takes
	}
	if a.Opening != nil {
		takesInput(append(value.Texts(a.Opening.Body), a.Opening.HTTP)...)
	}
	takesInput(slices.Concat([]string{a.HTTP}, slices.Sorted(maps.Values(a.Headers)))...)
	takesInput(a.Run...)
	if pieces, _ := ParseTemplate(a.Run.script()); slices.ContainsFunc(pieces, Piece.isUsersText) {
		errs = append(errs, a.Pos.Errorf("agent %q puts its input into a script, where it would run as code", a.Name).
			WithFix(`pass it as an argument: [sh, -c, 'agent "$1"', sh, "{{input}}"]`))
	}
	if takesInput(slices.Concat(a.Serve, slices.Sorted(maps.Values(a.Env)))...) {
		const problem = `agent %q has the input in "serve" or "env", which are set before there is one`
		errs = append(errs, a.Pos.Errorf(problem, a.Name).
			WithFix(`put it in "run" or "body"`))
	}
	if !takesInput(value.Texts(a.Body)...) && a.Body != nil {
		errs = append(errs, a.Pos.Errorf(`agent %q has a "body" that leaves out the input`, a.Name).
			WithFix(`write "{{input}}", in quotes, where the input goes`))
	}
	return errors.Join(errs...)
}

// TakesInput reports whether the request holds the input, and so is the first turn.
func (o *Opening) TakesInput() bool {
	return slices.ContainsFunc(value.Texts(o.Body), func(text string) bool {
		pieces, _ := ParseTemplate(text) // It was checked when the project was loaded.
		return slices.ContainsFunc(pieces, Piece.TakesInput)
	})
}

// script returns the code that the command gives to a shell or an interpreter, if it gives any.
func (c Command) script() string {
	interpreters := []string{"sh", "bash", "dash", "zsh", "python", "python3", "node"}
	scriptFlags := []string{"-c", "-ec", "-lc", "-e"}
	if len(c) > 2 && slices.Contains(interpreters, filepath.Base(c[0])) && slices.Contains(scriptFlags, c[1]) {
		return c[2]
	}
	return ""
}
