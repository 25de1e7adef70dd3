// Package logs reads files of logged conversations and of spans, and gives each conversation or trace as a
// [transcript.Session]. Start at [Map].
//
// First records.go splits a file into records. A record holds either a conversation, which format.go reads, or spans,
// which package spans gathers into traces. What cannot be read in full is an error, and is never passed over.
package logs

import (
	"context"
	"io"
	"iter"

	"example.com/baton/harness/internal/observe/spans"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/internal/parallel"
	"example.com/baton/internal/value"
)

// File is one log or one export of spans.
type File struct {
	Name string
	io.Reader
}

// The kinds of [Subject].
const (
	KindLog   = "log"
	KindTrace = "trace"
)

// Subject is one trace or one conversation.
type Subject struct {
	ID, Kind string
	Pos      value.Pos
	// Number is its place among all that the files hold, from 0.
	Number int
	// Files names the files that hold it.
	Files []string
	// Either Session is set, or Problem says why there is none.
	Session *transcript.Session
	Problem *spans.Problem
}

// NotJudged returns the error for a subject that has a problem.
func NotJudged(at value.Pos, problem *spans.Problem) *value.Error {
	return &value.Error{Pos: at, Cause: "not judged: " + problem.Cause, Fix: problem.Fix}
}

// Map yields what f makes of each subject, in order, and runs f on several at once. A trace may be spread over several
// files. The records that cannot be read come last, as one error for each file and cause.
func Map[T any](ctx context.Context, files []File, f func(Subject) T) iter.Seq2[T, *value.Error] {
	type outcome struct {
		made   T
		unread *unread
	}
	work := func(next item) (out outcome) {
		var subject Subject
		err := parallel.Catch(func() error { // A panic costs only this item.
			if subject, out.unread = next.read(); out.unread == nil {
				subject.Number = next.number
				out.made = f(subject)
			}
			return nil
		})
		if err != nil {
			out.unread = &unread{pos: next.pos(), cause: "not judged", detail: err.Error()}
		}
		return out
	}
	return func(yield func(T, *value.Error) bool) {
		var problems []*unread
		for out := range parallel.Map(ctx, items(ctx, files), work) {
			if out.unread != nil {
				problems = countUnread(problems, out.unread)
			} else if !yield(out.made, nil) {
				return
			}
		}
		for _, problem := range problems {
			if !yield(*new(T), problem.error()) {
				return
			}
		}
	}
}
