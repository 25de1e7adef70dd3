package parallel

import (
	"fmt"
	"runtime/debug"
)

// Catch calls work, and returns its error, or else its panic as one. So a bug costs one job, and not all the others.
func Catch(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = Recovered(cause)
		}
	}()
	return work()
}

// A Panic is the error of a job that panicked.
type Panic struct {
	cause any
	stack []byte
}

// Recovered describes a panic. Call it in the deferred function that has recovered, where the stack still shows it.
func Recovered(cause any) *Panic { return &Panic{cause, debug.Stack()} }

func (p *Panic) Error() string {
	return fmt.Sprintf("a bug in Baton, and none in the agents, caused a panic: %v\n%s", p.cause, p.stack)
}
