package value

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Pos is a place in a file. Lines and columns count from 1; 0 means unknown.
type Pos struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column,omitzero"`
}

// String returns "file:line", or the file alone when the line is unknown.
func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Errorf returns an [Error] at p.
func (p Pos) Errorf(format string, args ...any) *Error {
	return &Error{Pos: p, Cause: fmt.Sprintf(format, args...)}
}

// Error is a mistake in a user's file. The CLI exits 2 on any error that wraps one.
type Error struct {
	Pos
	Cause string
	Fix   string // what to write instead, if that is known
}

// Error returns "file:line:column: cause", with the fix on a second line.
func (e *Error) Error() string {
	text := e.Cause
	switch {
	case e.Column > 0:
		text = fmt.Sprintf("%s:%d: %s", e.Pos, e.Column, text)
	case e.File != "":
		text = e.String() + ": " + text
	}
	if e.Fix != "" {
		text += "\n  fix: " + e.Fix
	}
	return text
}

// WithFix sets the fix and returns e.
func (e *Error) WithFix(format string, args ...any) *Error {
	e.Fix = fmt.Sprintf(format, args...)
	return e
}

// Name is a word in a user's file that refers to something defined elsewhere.
type Name struct {
	Text string
	Pos  Pos
}

// String returns the word.
func (n Name) String() string { return n.Text }

// Unknown reports that n is none of the known names of a what ("agent", "key"), and offers the nearest.
func (n Name) Unknown(what string, known []string) *Error {
	err := n.Pos.Errorf("unknown %s %q", what, n.Text)
	switch nearest, distance := Nearest(n.Text, known); {
	case len(known) == 0:
		return err.WithFix("none is defined; add it first")
	case distance <= max(2, len(n.Text)/3):
		return err.WithFix("write %q", nearest)
	case len(known) <= 12:
		return err.WithFix("the nearest is %q; choose from %s", nearest, strings.Join(known, ", "))
	default:
		return err.WithFix("the nearest is %q", nearest)
	}
}

// Nearest returns the name in known that is fewest edits from name, ignoring case, and that number.
func Nearest(name string, known []string) (nearest string, distance int) {
	name = strings.ToLower(name[:min(len(name), 200)])
	for i, candidate := range known {
		d := levenshtein.ComputeDistance(name, strings.ToLower(candidate))
		if i == 0 || d < distance || d == distance && candidate < nearest {
			nearest, distance = candidate, d
		}
	}
	return nearest, distance
}
