package money

import (
	"maps"
	"math"
	"slices"
)

// An amountSet holds amounts with the currencies in which they were seen. The zero value is empty.
type amountSet struct {
	currencies map[int64][]string // By key. The currency "" stands for any.
	sorted     []int64            // The keys in order. They are sorted only when a rounded amount is looked up.
}

// key returns an amount in ten-thousandths, which removes the noise of binary fractions.
func key(amount float64) int64 { return int64(math.Round(min(amount, 1e14) * 10_000)) }

func (set *amountSet) add(amount float64, currency string) {
	if set.currencies == nil {
		set.currencies = map[int64][]string{}
	}
	k := key(amount)
	if !slices.Contains(set.currencies[k], currency) {
		set.currencies[k] = append(set.currencies[k], currency)
	}
}

func (set *amountSet) has(a Amount) bool {
	fits := func(currency string) bool { return currency == a.currency || currency == "" || a.currency == "" }
	if a.slack == 0 {
		return slices.ContainsFunc(set.currencies[key(a.value)], fits)
	}
	if len(set.sorted) != len(set.currencies) {
		set.sorted = slices.Sorted(maps.Keys(set.currencies))
	}
	first, _ := slices.BinarySearch(set.sorted, key(a.value-a.slack))
	for _, k := range set.sorted[first:] {
		if k > key(a.value+a.slack) {
			break
		}
		if slices.ContainsFunc(set.currencies[k], fits) {
			return true
		}
	}
	return false
}
