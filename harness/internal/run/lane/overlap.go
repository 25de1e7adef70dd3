package lane

import (
	"cmp"
	"context"
	"sync"
	"time"

	"example.com/baton/harness/internal/run/agent"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/parallel"
)

// An Answer is how one delivery ended.
type Answer struct {
	Value any
	End   trace.Reply
}

// DeliverAtOnce gives the agent the same input twice, at the same time. The calls of the two deliveries
// are made in step, so that a race between them happens on every run and not by luck.
func (s *Slot) DeliverAtOnce(ctx context.Context, input any) (answers [2]Answer, err error) {
	ctx = agent.InCase(ctx, nil) // Both start cold, or the warm one would not wait for the other.
	s.replaceIfLate(ctx)
	second, err := agent.Second(ctx, s.conn)
	if err != nil {
		return answers, err
	}
	defer second.Close()

	pace := newLockstep()
	for _, e := range s.endpoints {
		e.pace.Store(pace)
		defer e.pace.Store(nil)
	}
	var deliveries sync.WaitGroup
	var errs [2]error
	for i, conn := range []agent.Conn{s.conn, second} {
		deliveries.Go(func() {
			defer pace.end()
			errs[i] = parallel.Catch(func() (err error) {
				answers[i].Value, answers[i].End, err = conn.Deliver(ctx, input)
				return err
			})
		})
	}
	deliveries.Wait()
	s.settle(ctx, trace.Reply{
		Crash:      cmp.Or(answers[0].End.Crash, answers[1].End.Crash),
		Unfinished: answers[0].End.Unfinished || answers[1].End.Unfinished,
	})
	return answers, cmp.Or(errs[0], errs[1], ctx.Err())
}

// A lockstep holds each call until another arrives. Both deliveries then read before either writes.
type lockstep struct {
	meeting chan struct{}
	ended   chan struct{}
	end     func() // lets every call through from now on
}

// lockstepPatience is how long a call waits for its twin. An agent that takes a lock never sends one.
const lockstepPatience = time.Second

func newLockstep() *lockstep {
	l := &lockstep{meeting: make(chan struct{}), ended: make(chan struct{})}
	l.end = sync.OnceFunc(func() { close(l.ended) })
	return l
}

func (l *lockstep) wait() {
	select {
	case l.meeting <- struct{}{}:
	case <-l.meeting:
	case <-l.ended:
	case <-time.After(lockstepPatience):
		l.end()
	}
}
