// Package audit applies the rule invented-id to logs of real conversations.
//
// A log is JSON Lines of {"id", "messages"} in OpenAI's chat format. Each line is one case. Lines are
// judged side by side and given back in order, and only a few are in memory at a time.
package audit

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"iter"
	"runtime"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// maxLine is the size of the longest conversation.
const maxLine = 64 << 20

// Case is the judgement of one conversation.
type Case struct {
	*result.Result
	Calls int // the tool calls in it
}

// Log judges each line of a log. One that cannot be read gives a case with BadInput set.
func Log(ctx context.Context, name string, log io.Reader) iter.Seq[Case] {
	return func(yield func(Case) bool) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		queue := make(chan chan Case, 4*runtime.GOMAXPROCS(0))
		jobs := make(chan func(), cap(queue))
		for range runtime.GOMAXPROCS(0) { // A goroutine for each line would grow a new stack each time.
			go func() {
				for job := range jobs {
					job()
				}
			}()
		}
		go func() {
			defer close(queue)
			defer close(jobs)
			for judge := range lines(name, log) {
				done := make(chan Case, 1)
				select {
				case queue <- done:
					jobs <- func() { done <- judge() }
				case <-ctx.Done():
					return
				}
			}
		}()
		for done := range queue {
			if !yield(<-done) {
				return
			}
		}
	}
}

// lines yields the work of judging each line that is not blank.
func lines(name string, log io.Reader) iter.Seq[func() Case] {
	return func(yield func(func() Case) bool) {
		scanner := bufio.NewScanner(transform.NewReader(log, unicode.BOMOverride(transform.Nop)))
		scanner.Buffer(make([]byte, 1<<20), maxLine)
		number := 1
		for ; scanner.Scan(); number++ {
			at, line := value.Pos{File: name, Line: number}, bytes.Clone(bytes.TrimSpace(scanner.Bytes()))
			if len(line) > 0 && !yield(func() Case { return judge(at, line) }) {
				return
			}
		}
		if err := scanner.Err(); err != nil {
			yield(func() Case {
				return unreadable(value.Pos{File: name, Line: number}.Errorf("cannot read on from here: %v; a line may have %d MiB", err, maxLine>>20))
			})
		}
	}
}

func unreadable(err *value.Error) Case {
	return Case{Result: &result.Result{ID: err.String(), Pos: err.Pos, Status: result.Errored, Error: err.Error(), BadInput: true}}
}
