package amounts

import (
	"math"
	"slices"
	"strings"
	"sync"
)

// numbers is a sorted set. It stops growing at a size that bounds the work for each amount.
type numbers []float64

// mostNumbers is so many that nearly any amount is the sum or the difference of two.
const mostNumbers = 1000

func (set *numbers) add(number float64) {
	if i, has := slices.BinarySearch(*set, number); !has && number > 0 && len(*set) < mostNumbers {
		*set = slices.Insert(*set, i, number)
	}
}

// has reports whether the set holds a number, give or take the slack or half a cent.
func (set numbers) has(number, slack float64) bool {
	slack = max(slack, 0.00501)
	i, _ := slices.BinarySearch(set, number-slack)
	return i < len(set) && set[i] <= number+slack
}

// hasPair reports whether an amount is the sum or the difference of a number of this set and one of another.
func (set numbers) hasPair(other numbers, a Amount) bool {
	return slices.ContainsFunc(set, func(x float64) bool {
		return other.has(math.Abs(a.value-x), a.slack) || other.has(a.value+x, a.slack)
	})
}

// hasMultiple reports whether an amount is a number of the set times one of the factors.
func (set numbers) hasMultiple(factors []float64, a Amount) bool {
	return slices.ContainsFunc(factors, func(factor float64) bool {
		if factor <= 0 {
			return false
		}
		slack := max(a.slack, 0.00501) / factor
		i, _ := slices.BinarySearch(set, a.value/factor-slack)
		return i < len(set) && set[i] <= a.value/factor+slack
	})
}

// Gives reports whether an amount is held, or is a sum, a difference, a product or a percentage of two numbers.
func (s *Sources) Gives(a Amount) bool {
	var shares []float64
	for _, percent := range s.percents {
		shares = append(shares, percent/100, 1+percent/100, 1-percent/100)
	}
	cutOff := Amount{value: a.value, slack: max(a.slack, 0.00999)} // A share may be rounded either way.
	return s.holds(a) || len(s.prices) == mostNumbers || s.prices.hasPair(s.prices, a) ||
		s.prices.hasMultiple(s.counts, a) || s.prices.hasMultiple(shares, cutOff)
}

// unspoken are the counts that an agent may work out by itself, such as the nights between two dates, the people who
// are named, or the months of a year. Ten is left out, because it looks just like a slip of the decimal point.
var unspoken = []float64{0.5, 1, 2, 3, 4, 5, 6, 7, 8, 9, 12}

// Trace returns the amounts in a text, each with its origin. The text's other amounts and its counts may be steps on
// the way to one. An amount that can be worked out becomes a source itself.
func (s *Sources) Trace(text string) []Amount {
	found := In(text)
	var steps []float64
	for i, a := range found {
		if s.holds(a) {
			found[i].Origin, steps = Shown, append(steps, a.value)
		} else if isExample(text[:a.start]) {
			found[i].Origin = Example
		}
	}
	own := sync.OnceValue(func() *Sources { // Most texts need no steps.
		numbers := new(Sources)
		numbers.Add(text)
		return numbers
	})
	// One result may be a step to the next, in whichever order the text gives them.
	const rounds = 3
	for range rounds {
		for i, a := range found {
			if a.Origin == Invented && (s.Gives(a) || s.givesInSteps(a, steps, own()) || s.compounds(a, own())) {
				found[i].Origin, steps = WorkedOut, append(steps, a.value)
			}
		}
	}
	for _, step := range steps {
		s.addPrice(step)
	}
	return found
}

// givesInSteps reports whether an amount follows with the help of its own text, whose sourced amounts are the steps.
func (s *Sources) givesInSteps(a Amount, steps []float64, own *Sources) bool {
	const mostSteps = 24
	steps = steps[max(0, len(steps)-mostSteps):]
	factors := slices.Concat(unspoken, own.counts[:min(len(own.counts), mostSteps)])
	shiftsPoint := func(factor float64) bool { return factor == 10 || factor == 100 }
	scales := slices.DeleteFunc(slices.Clone(factors), shiftsPoint)
	parts := []float64{1.0 / 26, 1.0 / 52} // of a year's sum, for a fortnight and a week
	for _, scale := range scales {
		parts = append(parts, 1/scale)
	}
	for _, percent := range own.percents {
		scales = append(scales, percent/100, 1+percent/100, 1-percent/100)
	}
	var runs, multiples numbers
	for i, step := range steps {
		total := 0.0
		for _, next := range steps[i:] {
			total += next
			runs.add(total)
		}
		for _, factor := range factors {
			runs.add(step / factor)
		}
	}
	// Whole prices are multiplied and added in one's head: three nights, and two dinners.
	isMental := cents(a.value)%100 == 0 && len(s.prices) > shortList
	for _, price := range s.prices {
		if slices.Contains(steps, price) || isMental && cents(price)%100 == 0 {
			for _, factor := range factors {
				multiples.add(price * factor)
			}
		}
	}
	for _, total := range subsetSums(steps[max(0, len(steps)-shortList):]) {
		runs.add(total)
	}
	// Among many prices, some part of one is nearly any amount.
	isPart := len(s.prices) <= shortList && s.prices.hasMultiple(parts, a)
	return isPart || s.prices.hasMultiple(scales, a) || runs.hasMultiple(scales, a) || runs.hasPair(runs, a) ||
		numbers(slices.Sorted(slices.Values(steps))).hasPair(s.prices, a) ||
		multiples.hasPair(multiples, a)
}

// compounds reports whether an amount is a price after compound interest, or that interest, by the rates and the years
// in its own text.
func (s *Sources) compounds(a Amount, own *Sources) bool {
	const most = 4
	var factors []float64
	for _, percent := range own.percents[:min(len(own.percents), most)] {
		for _, years := range own.counts[:min(len(own.counts), most)] {
			for _, timesAYear := range []float64{1, 4, 12, 365} {
				growth := math.Pow(1+percent/100/timesAYear, timesAYear*years)
				factors = append(factors, growth, growth-1)
			}
		}
	}
	return s.prices.hasMultiple(factors, a)
}

func isExample(before string) bool {
	const reach = 80
	before = strings.TrimRight(strings.ToLower(before[max(0, len(before)-reach):]), " ,:*\"'")
	// All within brackets is an example, if they open with a mark.
	brackets := before[strings.LastIndexByte(before, ')')+1:]
	return slices.ContainsFunc([]string{"e.g.", "for example", "such as"}, func(mark string) bool {
		return strings.HasSuffix(before, mark) || strings.Contains(brackets, "("+mark)
	})
}
