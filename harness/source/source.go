// Package source describes the files that users write and review: a place in one, a mistake at such a
// place, and how a value differs from what a file says.
//
// Every Baton package that loads a file reports a mistake in it as an [*Error]. Get at it with errors.As.
package source

import "fmt"

// Pos is a place in a file. Lines and columns count from 1, and 0 means that they are unknown.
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

// Error is a mistake in a user's file. The CLI exits with 2 on any error that wraps one.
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

// Difference is one field in which a run differs from a golden or a recording.
type Difference struct {
	Path   string `json:"path"`
	Change string `json:"change"`        // added, removed or changed
	Want   any    `json:"want,omitzero"` // what the file holds
	Got    any    `json:"got,omitzero"`  // what the run gave
}
