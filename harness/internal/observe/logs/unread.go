package logs

import (
	"fmt"
	"slices"

	"example.com/baton/internal/value"
)

// unread says why a record could not be read, and how many later records of its file have the same cause.
type unread struct {
	pos    value.Pos
	cause  string // the same for all records that one remedy would cure
	detail string // about the first of them
	fix    string

	more     int
	lastLine int
}

// countUnread counts a problem with the earlier one that has its cause, or else adds it to the list.
func countUnread(problems []*unread, problem *unread) []*unread {
	i := slices.IndexFunc(problems, func(earlier *unread) bool {
		return earlier.cause == problem.cause && earlier.pos.File == problem.pos.File
	})
	if i < 0 {
		return append(problems, problem)
	}
	problems[i].more++
	problems[i].lastLine = problem.pos.Line
	return problems
}

func (u *unread) error() *value.Error {
	err := &value.Error{Pos: u.pos, Cause: u.cause, Fix: u.fix}
	if u.detail != "" {
		err.Cause += ": " + u.detail
	}
	if u.more > 0 {
		err.Cause += fmt.Sprintf("\n  the same holds for %d more, up to line %d", u.more, u.lastLine)
	}
	return err
}
