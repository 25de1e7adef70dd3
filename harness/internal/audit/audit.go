// Package audit applies the rules to what agents did in production. Start at [Run].
//
// It works in steps, each of which knows nothing of the others. First records.go splits a file into records. A record
// holds either a conversation, which format.go reads, or spans, which package spans gathers into traces. Both give a
// [transcript.Session], which judge.go judges. What cannot be read in full is an error, and never a pass.
package audit

import (
	"context"
	"io"
	"iter"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/observe/spans"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/harness/result"
	"example.com/baton/internal/parallel"
	"example.com/baton/internal/secrets"
)

// File is one log or one export of spans.
type File struct {
	Name string
	io.Reader
}

// Options says what an audit knows besides its files. The zero value is ready to use.
type Options struct {
	// Project holds contracts for the handoffs that match them.
	Project *project.Project
	Tools   transcript.Tools
	// Environment knows credentials that no case may show.
	Environment *secrets.Environment
	// ShownPasses is how many of the first cases keep their events even if they pass.
	ShownPasses int
}

// Case is the judgement of one trace or one conversation.
type Case struct {
	*result.Result
	Calls int // the tool calls in it
	// Problem is set for a trace that could not be judged.
	Problem spans.Problem
	// Contracts names the project's contracts that it was held to.
	Contracts []string
}

// The kinds of case.
const (
	KindLog   = "log"
	KindTrace = "trace"
)

// Run judges each trace and each conversation of the files. A trace may be spread over several of them. The records
// that cannot be read come last, as one case with BadInput set for each file and cause.
func Run(ctx context.Context, files []File, options Options) iter.Seq[Case] {
	type outcome struct {
		Case
		unread *unread
	}
	judge := func(next item) (out outcome) {
		defer func() {
			if cause := recover(); cause != nil {
				out = outcome{unread: next.panicked(cause)}
			}
		}()
		read, problem := next.read()
		if problem != nil {
			return outcome{unread: problem}
		}
		return outcome{Case: options.judge(read, next.number < options.ShownPasses)}
	}
	return func(yield func(Case) bool) {
		var problems []*unread
		for out := range parallel.Map(ctx, items(ctx, files), judge) {
			if out.unread != nil {
				problems = countUnread(problems, out.unread)
			} else if !yield(out.Case) {
				return
			}
		}
		for _, problem := range problems {
			problem.detail = options.Environment.Redactor().Text(problem.detail)
			if !yield(Case{Result: problem.result()}) {
				return
			}
		}
	}
}
