package engine

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
)

// maxErrors keeps one mistake that many files share from filling the screen.
const maxErrors = 50

// inParallel applies f to each item on all cores. Results and errors keep the items' order, and an
// error that several items share is given once.
func inParallel[T, R any](items []T, f func(T) (R, error)) ([]R, error) {
	results, errs := make([]R, len(items)), make([]error, len(items))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
				results[i], errs[i] = f(items[i])
			}
		})
	}
	workers.Wait()

	var distinct []error
	seen := map[string]bool{}
	for _, err := range errs {
		if err != nil && !seen[err.Error()] {
			seen[err.Error()], distinct = true, append(distinct, err)
		}
	}
	if more := len(distinct) - maxErrors; more > 0 {
		distinct = append(distinct[:maxErrors], fmt.Errorf("and mistakes in %d more files", more))
	}
	return results, errors.Join(distinct...)
}
