package amounts

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// Sources holds the numbers that an agent was shown. The zero value is ready to use. It is not safe for concurrent use.
type Sources struct {
	equal    map[int64]bool // every number and every sum of a list, in cents
	prices   numbers        // those that may be money
	counts   numbers        // those that may say how many there are of something
	percents numbers
	totals   map[[2]string]float64 // by list and field, the sum of the items so far
}

// Add makes a source of each number in something that the agent was shown. A text may hold JSON or a printed Python
// dict. A whole number counts dollars or cents, unless the name of its field says which.
func (s *Sources) Add(v any) { s.read(v, "", naming.Unnamed) }

// AddItem is [Sources.Add] for the next item of a list that comes in pieces, such as the results of one tool.
func (s *Sources) AddItem(list string, v any) {
	if s.totals == nil {
		s.totals = map[[2]string]float64{}
	}
	for field, price := range s.read(v, "", naming.Unnamed).prices {
		s.totals[[2]string{list, field}] += price
		s.addEqual(s.totals[[2]string{list, field}])
	}
}

// holds reports whether an amount is one of the numbers, or the sum of a list or of some of its items.
func (s *Sources) holds(a Amount) bool {
	isWhole := cents(a.value)%100 == 0
	return a.value == 0 || s.equal[cents(a.value)] || isWhole && a.value >= 100 && s.prices.has(a.value, 0.5) ||
		s.prices.has(a.value, a.slack)
}

func cents(amount float64) int64 { return int64(math.Round(min(amount, 1e14) * 100)) }

func (s *Sources) addEqual(number float64) {
	if s.equal == nil {
		s.equal = map[int64]bool{}
	}
	s.equal[cents(number)] = true
}

func (s *Sources) addPrice(price float64) {
	s.addEqual(price)
	s.prices.add(price)
}

// An item is what one value gives to the sums of the list that holds it.
type item struct {
	prices map[string]float64 // by field
	labels []string           // its other fields with their values, by which items may be grouped
	count  float64            // how many of it there are, or 0
}

func (it *item) join(part item) {
	if it.prices == nil && part.prices != nil {
		it.prices = map[string]float64{}
	}
	for field, price := range part.prices {
		it.prices[field] += price
	}
	it.labels, it.count = append(it.labels, part.labels...), max(it.count, part.count)
}

// read notes the numbers in v. It stands at a path whose fields say that it is this quantity.
func (s *Sources) read(v any, path string, quantity naming.Quantity) (whole item) {
	var items []item
	switch v := v.(type) {
	case json.Number:
		return s.readNumber(string(v), path, quantity)
	case string:
		return s.readText(v, path, quantity)
	case bool:
		return item{labels: []string{path + strconv.FormatBool(v)}}
	case []any:
		s.counts.add(float64(len(v)))
		for _, element := range v {
			items = append(items, s.read(element, path, quantity))
			whole.join(item{prices: items[len(items)-1].prices})
		}
	case map[string]any:
		for name, field := range v {
			if _, isRecord := field.(map[string]any); isRecord && strings.ContainsAny(name, "0123456789") {
				items = append(items, s.read(field, path, quantity)) // This is a list that is keyed by id.
			} else if naming.IsIDField(name) {
				whole.labels = append(whole.labels, name+value.Text(field))
			} else {
				whole.join(s.read(field, path+"."+name, quantity.Within(name)))
			}
		}
		total := 0.0
		for field, price := range whole.prices {
			if !strings.HasSuffix(field, inCents) {
				total += price
			}
		}
		s.addEqual(total) // A price, its tax and the shipping add up.
	}
	s.addSums(items)
	return whole
}

// inCents marks the second reading of a field whose unit is unknown.
const inCents = "/100"

func (s *Sources) readNumber(text, path string, quantity naming.Quantity) item {
	signed, _ := strconv.ParseFloat(text, 64) // A number out of range is infinite, and matches no amount.
	number, isWhole := math.Abs(signed), !strings.Contains(text, ".")
	found := item{prices: map[string]float64{path: number}, labels: []string{path + strconv.FormatBool(signed < 0)}}
	switch quantity {
	case naming.MinorUnits:
		found.prices[path] /= 100
	case naming.Micros:
		found.prices[path] /= 1e6
	case naming.Money:
		if isWhole {
			found.prices[path+inCents] = number / 100
		}
	case naming.Percent:
		s.percents.add(number)
		s.percents.add(number * 100)
		s.addEqual(number)
		return item{}
	case naming.Count:
		s.counts.add(number)
		s.addEqual(number)
		return item{count: number}
	case naming.OtherQuantity:
		s.addEqual(number)
		return item{}
	case naming.Unnamed:
		s.addEqual(number / 100)
		s.counts.add(number)
	}
	for _, price := range found.prices {
		s.addPrice(price)
	}
	return found
}

func (s *Sources) readText(text, path string, quantity naming.Quantity) item {
	found := item{labels: []string{path + text}}
	if !strings.ContainsAny(text, "0123456789") {
		return found
	}
	if strings.Trim(text, "-0123456789.") == "" && strings.LastIndexByte(text, '-') <= 0 {
		return s.readNumber(text, path, quantity)
	}
	if data := value.Printed(text); data != nil {
		found.join(s.read(data, path, naming.Unnamed))
	}
	var listed []item
	for n := range numerals(text) {
		number, _, isNumber := n.parse(false)
		switch a, isMoney := n.amount(); {
		case isMoney:
			s.addPrice(a.value)
			listed = append(listed, item{prices: map[string]float64{path: a.value}})
		case !isNumber || n.continuesWord() || n.followsCents():
		case n.isTimeOrDate():
			s.addEqual(number)
		case n.isPercentage():
			s.percents.add(number)
		case n.hasUnit():
			s.addEqual(number)
			s.counts.add(number)
		default:
			s.readNumber(strconv.FormatFloat(number, 'f', -1, 64), path, naming.Unnamed)
		}
	}
	s.addSums(listed)
	if len(listed) == 1 && len(found.prices) == 0 {
		found.prices = listed[0].prices // A text with one amount, such as "$49.00", is a field of its record.
	}
	return found
}

// namesCents matches the end of a printed field's name that gives its unit. That field has been read as data.
var namesCents = value.Pattern(`(?i)cents["']?\s?[:=]\s?$`)

func (n numeral) followsCents() bool {
	const reach = 10
	before := n.text[max(0, n.start-reach):n.start]
	return strings.ContainsAny(before, ":=") && namesCents().MatchString(before)
}

func (n numeral) isPercentage() bool {
	next, _ := wordAfter(n.after())
	return next == "%" || next == "percent"
}

// shortList is the most items of which any choice may be added up. Among more, nearly any number could be found.
const shortList = 6

// addSums adds up each field of a list: over all items, times their counts, and over those that share a label.
func (s *Sources) addSums(items []item) {
	if len(items) < 2 {
		return
	}
	columns, totals, groups := map[string][]float64{}, map[[2]string]float64{}, map[[2]string]float64{}
	for _, it := range items {
		for field, price := range it.prices {
			columns[field] = append(columns[field], price)
			totals[[2]string{field}] += price
			totals[[2]string{field, "counted"}] += price * max(it.count, 1)
			for _, label := range it.labels {
				groups[[2]string{field, label}] += price
			}
		}
	}
	for _, total := range totals {
		s.addPrice(total)
	}
	for _, total := range groups {
		s.addEqual(total)
	}
	for _, column := range columns {
		if len(column) <= shortList {
			for _, total := range subsetSums(column) {
				s.addEqual(total)
			}
		}
	}
}

func subsetSums(terms []float64) []float64 {
	sums := []float64{0}
	for _, term := range terms {
		for _, sum := range sums {
			sums = append(sums, sum+term)
		}
	}
	return sums
}
