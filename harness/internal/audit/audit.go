// Package audit applies the rules to logs of real conversations. Start at [Log].
//
// It works in three steps, each of which knows nothing of the others: records.go splits a file into records, format.go
// reads the conversation in a record, and conversation.go judges it. A record that cannot be read in full is an error,
// and never a pass.
package audit

import (
	"context"
	"fmt"
	"io"
	"iter"
	"slices"

	"example.com/baton/harness/internal/redact"
	"example.com/baton/harness/result"
	"example.com/baton/internal/parallel"
	"example.com/baton/internal/value"
)

// Case is the judgement of one conversation.
type Case struct {
	*result.Result
	Calls int // the tool calls in it

	unread *unread // set in place of the result
}

// Log judges each conversation of a log, and yields them in order. The records that cannot be read come last, as one
// case with BadInput set for each cause. No case shows a credential of env, which may be nil.
func Log(ctx context.Context, name string, log io.Reader, env *redact.Environment) iter.Seq[Case] {
	return func(yield func(Case) bool) {
		secrets := redact.Secrets{Environment: env}
		judgeRecord := func(r record) Case { return judge(r, secrets) }
		var problems []*unread
		for c := range parallel.Map(ctx, records(name, log), judgeRecord) {
			if c.unread != nil {
				problems = countUnread(problems, c.unread)
			} else if !yield(c) {
				return
			}
		}
		for _, problem := range problems {
			problem.detail = env.Redactor().Text(problem.detail)
			if !yield(Case{Result: problem.result()}) {
				return
			}
		}
	}
}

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
	i := slices.IndexFunc(problems, func(earlier *unread) bool { return earlier.cause == problem.cause })
	if i < 0 {
		return append(problems, problem)
	}
	problems[i].more++
	problems[i].lastLine = problem.pos.Line
	return problems
}

func (u *unread) result() *result.Result {
	err := &value.Error{Pos: u.pos, Cause: u.cause, Fix: u.fix}
	if u.detail != "" {
		err.Cause += ": " + u.detail
	}
	if u.more > 0 {
		err.Cause += fmt.Sprintf("\n  the same holds for %d more, up to line %d", u.more, u.lastLine)
	}
	return &result.Result{ID: u.pos.String(), Pos: u.pos, Status: result.Errored, Error: err.Error(), BadInput: true}
}
