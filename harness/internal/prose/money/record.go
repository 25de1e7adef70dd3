package money

import (
	"math"
	"slices"
)

// A record holds the operands that stand together in one source: an object, a list or a text.
type record struct {
	fields   []field // The amounts outside of lists.
	totals   []field // For each list, the sum of each field over the items.
	items    []field // The amounts in lists that are short enough to count one by one.
	counts   []float64
	percents []float64
}

// A field is an amount in a record. The items of a list share their paths.
type field struct {
	path   string
	amount float64
	open   bool // The amount may be in cents.
	choice bool // The amount is one of several to choose from, as in prices: {economy: 121, business: 239}.
}

// maxFields is the most amounts that a record may have for its sums and differences to count. Among the
// pairs of many more, nearly any number could be found.
const maxFields = 8

func (r *record) join(part record) {
	r.fields = append(r.fields, part.fields...)
	r.totals = append(r.totals, part.totals...)
	r.items = append(r.items, part.items...)
	r.counts = append(r.counts, part.counts...)
	r.percents = append(r.percents, part.percents...)
}

// closeList takes the joined items of a list, and gives the total of each field. If the list is short, it
// gives the sum and the difference of any two items too. It returns the operands for the record around it.
func (r record) closeList(length int, give func(result float64)) record {
	var list record
	if len(r.fields)+len(r.totals) == 0 {
		// A list with no amounts counts things, such as passengers.
		if !shiftsPoint(float64(length)) {
			list.counts = []float64{float64(length)}
		}
		return list
	}
	columns := map[string][]field{}
	for _, f := range r.fields {
		columns[f.path] = append(columns[f.path], f)
	}
	for _, column := range columns {
		total := field{path: column[0].path, open: true, choice: column[0].choice}
		for _, f := range column {
			total.amount += f.amount
			total.open = total.open && f.open
		}
		list.totals = append(list.totals, total)
		if len(column) > 1 {
			total.give(total.amount, give)
		}
		if len(column) > 1 && len(column) <= maxFields/2 && !total.choice {
			givePairs(column, give)
			list.items = append(list.items, column...)
		}
	}
	return list
}

// closeObject gives each amount that follows in one step from the joined parts of an object or a text. It
// returns the operands for the record around it.
func (r record) closeObject(give func(result float64)) record {
	r.counts = fewDistinct(slices.DeleteFunc(r.counts, func(count float64) bool { return count < 2 }))
	r.percents = fewDistinct(r.percents)
	if len(r.totals) > maxFields {
		r.totals = nil
	}
	if len(r.items) > maxFields {
		r.items = nil
	}
	operands := slices.Concat(r.fields, r.totals)
	if parts := slices.DeleteFunc(slices.Clone(operands), isChoice); len(parts) <= maxFields {
		givePairs(parts, give)
		giveTotal(parts, give)
	}
	if len(operands) > 2*maxFields {
		return record{}
	}
	for _, f := range slices.Concat(operands, r.items) {
		for _, count := range r.counts {
			f.give(f.amount*count, give)
			f.give(f.amount/count, give)
		}
		for _, percent := range r.percents {
			part := f.amount * percent / 100
			f.give(part, give)
			f.give(f.amount+part, give)
			f.give(f.amount-part, give)
		}
	}
	return r
}

func isChoice(f field) bool { return f.choice }

// fewDistinct returns the distinct factors, or none if there are too many to tell which one applies.
func fewDistinct(factors []float64) []float64 {
	const most = 3
	slices.Sort(factors)
	if factors = slices.Compact(factors); len(factors) > most {
		return nil
	}
	return factors
}

// shiftsPoint reports whether a multiple by this factor looks just like a slip of the decimal point.
func shiftsPoint(factor float64) bool { return factor == 10 || factor == 100 }

// give passes on a result that has the field's unit, rounded to a cent, in each reading of that unit.
func (f field) give(result float64, give func(result float64)) {
	give(math.Round(result*100) / 100)
	if f.open {
		give(math.Round(result) / 100)
	}
}

func givePairs(fields []field, give func(result float64)) {
	for i, a := range fields {
		for _, b := range fields[:i] {
			pair := field{open: a.open && b.open}
			pair.give(a.amount+b.amount, give)
			if a.amount != b.amount {
				pair.give(math.Abs(a.amount-b.amount), give)
			}
		}
	}
}

// giveTotal gives the sum of all the fields, such as a price, its tax and the shipping.
func giveTotal(fields []field, give func(result float64)) {
	total := field{open: true}
	for _, f := range fields {
		total.amount += f.amount
		total.open = total.open && f.open
	}
	if len(fields) > 2 {
		total.give(total.amount, give)
	}
}
