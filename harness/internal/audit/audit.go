// Package audit applies the rules to what agents did in production. Start at [Run].
//
// Package logs reads the files, and package transcript their model calls. What cannot be read in full is an error, and
// never a pass.
package audit

import (
	"context"
	"iter"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/observe/logs"
	"example.com/baton/harness/internal/observe/spans"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/harness/result"
	"example.com/baton/internal/secrets"
)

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

// Run judges each trace and each conversation of the files. A trace may be spread over several of them. The records
// that cannot be read come last, as one case with BadInput set for each file and cause.
func Run(ctx context.Context, files []logs.File, options Options) iter.Seq[Case] {
	return func(yield func(Case) bool) {
		for c, unread := range logs.Map(ctx, files, options.judge) {
			if unread != nil {
				c.Result = &result.Result{
					ID: unread.String(), Kind: logs.KindLog, Pos: unread.Pos,
					Status: result.Errored, BadInput: true,
					Error: options.Environment.Redactor().Text(unread.Error()),
				}
			}
			if !yield(c) {
				return
			}
		}
	}
}
