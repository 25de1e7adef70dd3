package scenario

import (
	"errors"
	"fmt"

	"example.com/baton/internal/parallel"
)

// maxErrors keeps one mistake that many files share from filling the screen.
const maxErrors = 50

// loadEach applies load to each item on all cores. Results and errors keep the items' order, and an
// error that several items share is given once.
func loadEach[T, R any](items []T, load func(T) (R, error)) ([]R, error) {
	results, errs := make([]R, len(items)), make([]error, len(items))
	parallel.Each(len(items), func(i int) {
		errs[i] = parallel.Catch(func() (err error) {
			results[i], err = load(items[i])
			return err
		})
	})

	var distinct []error
	seen := map[string]bool{}
	for _, err := range errs {
		if err != nil && !seen[err.Error()] {
			seen[err.Error()] = true
			distinct = append(distinct, err)
		}
	}
	if more := len(distinct) - maxErrors; more > 0 {
		distinct = append(distinct[:maxErrors], fmt.Errorf("and mistakes in %d more files", more))
	}
	return results, errors.Join(distinct...)
}
