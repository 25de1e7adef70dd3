package money

import (
	"math"
	"slices"
)

// A record holds the operands that stand together in one source: an object, a list or a text.
type record struct {
	fields   []field
	totals   []field // The sum of each field over a list's items.
	counts   []float64
	percents []float64
	tooLarge bool // There are too many amounts for arithmetic on them to prove anything.
}

// A field is an amount in a record. The items of a list share their paths.
type field struct {
	path   string
	amount float64
	open   bool // The amount may be in cents.
}

// maxFields is the most amounts that a record may have for its sums and differences to count. Among the
// pairs of many more, nearly any number could be found.
const maxFields = 6

func (r *record) join(part record) {
	r.fields = append(r.fields, part.fields...)
	r.totals = append(r.totals, part.totals...)
	r.counts = append(r.counts, part.counts...)
	r.percents = append(r.percents, part.percents...)
	r.tooLarge = r.tooLarge || part.tooLarge
}

// closeList totals each field over the items. A list with no amounts counts things, such as passengers.
func (r *record) closeList(length int) {
	r.counts, r.percents, r.totals = nil, nil, nil
	if len(r.fields) == 0 {
		r.counts = []float64{float64(length)}
	}
	index := map[string]int{}
	for _, f := range r.fields {
		if i, seen := index[f.path]; seen {
			r.totals[i].amount += f.amount
			continue
		}
		index[f.path] = len(r.totals)
		r.totals = append(r.totals, f)
	}
	r.closeObject()
}

// closeObject drops what cannot serve as an operand, which also bounds the work for the records around it.
func (r *record) closeObject() {
	r.counts = slices.DeleteFunc(r.counts, func(count float64) bool { return count < 2 })
	r.counts = fewDistinct(r.counts)
	r.percents = fewDistinct(r.percents)
	if len(r.fields) > maxFields {
		r.fields, r.tooLarge = nil, true
	}
	if len(r.totals) > maxFields {
		r.totals = nil
	}
}

// fewDistinct returns the distinct factors, or none if there are too many to tell which one applies.
func fewDistinct(factors []float64) []float64 {
	const most = 3
	slices.Sort(factors)
	if factors = slices.Compact(factors); len(factors) > most {
		return nil
	}
	return factors
}

// derive gives each amount that follows from the record in one step. A list's totals count as operands.
func (r record) derive(give func(result float64)) {
	operands := r.totals
	if !r.tooLarge {
		operands = slices.Concat(r.fields, r.totals)
	}
	for i, a := range operands {
		result := func(amount float64) {
			give(math.Round(amount*100) / 100)
			if a.open {
				give(math.Round(amount) / 100)
			}
		}
		if i >= len(operands)-len(r.totals) && !slices.Contains(r.fields, a) {
			result(a.amount)
		}
		for _, count := range r.counts {
			result(a.amount * count)
			result(a.amount / count)
		}
		for _, percent := range r.percents {
			result(a.amount * percent / 100)
			result(a.amount * (1 + percent/100))
			result(a.amount * (1 - percent/100))
		}
	}
	if r.tooLarge {
		return
	}
	for i, a := range r.fields {
		for _, b := range r.fields[:i] {
			for _, amount := range [...]float64{a.amount + b.amount, math.Abs(a.amount - b.amount)} {
				give(amount)
				if a.open && b.open {
					give(amount / 100)
				}
			}
		}
	}
}
