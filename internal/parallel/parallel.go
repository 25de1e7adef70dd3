// Package parallel is Baton's one pool of workers.
package parallel

import (
	"context"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
)

// Cores returns how many goroutines can run at once.
func Cores() int { return runtime.GOMAXPROCS(0) }

// Drain starts workers that each call step until it returns false, and returns when all have ended.
// A fixed set of goroutines is faster than one for each item, which would grow a new stack each time.
func Drain(workers int, step func() (more bool)) {
	var group sync.WaitGroup
	for range workers {
		group.Go(func() {
			for step() {
			}
		})
	}
	group.Wait()
}

// Steps returns a step for [Drain] that calls work once for each number from 0 to n-1, in order of starting.
func Steps(n int, work func(int)) (step func() bool) {
	var next atomic.Int64
	return func() bool {
		i := int(next.Add(1) - 1)
		if i < n {
			work(i)
		}
		return i < n
	}
}

// Each calls work for each number from 0 to n-1, on all cores.
func Each(n int, work func(int)) { Drain(min(n, Cores()), Steps(n, work)) }

// Map applies f to the items on all cores, and yields the results in the items' order. Only a few are
// in memory at a time. It stops early when ctx ends.
func Map[T, R any](ctx context.Context, items iter.Seq[T], f func(T) R) iter.Seq[R] {
	type job struct {
		item   T
		result chan R
	}
	return func(yield func(R) bool) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		inOrder := make(chan chan R, 4*Cores())
		jobs := make(chan job, cap(inOrder))
		go Drain(Cores(), func() bool {
			next, more := <-jobs
			if more {
				next.result <- f(next.item)
			}
			return more
		})
		go func() {
			defer close(inOrder)
			defer close(jobs)
			for item := range items {
				result := make(chan R, 1)
				select {
				case inOrder <- result:
					jobs <- job{item, result}
				case <-ctx.Done():
					return
				}
			}
		}()
		for result := range inOrder {
			if !yield(<-result) {
				return
			}
		}
	}
}
