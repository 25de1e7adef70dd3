package project

import (
	"cmp"
	"slices"

	"example.com/baton/internal/value"
)

// Merge returns one contract with all that these say about the nature of values: which are ids, prose,
// volatile or unordered, which writes are optional, and how a question is asked. Checks are not merged.
func Merge(contracts ...*Contract) *Contract {
	if len(contracts) == 1 {
		return contracts[0]
	}
	merged := &Contract{}
	for i, c := range contracts {
		if slices.Contains(contracts[:i], c) {
			continue
		}
		merged.IDs = append(merged.IDs, c.IDs...)
		merged.Prose = append(merged.Prose, c.Prose...)
		merged.Volatile = append(merged.Volatile, c.Volatile...)
		merged.Unordered = append(merged.Unordered, c.Unordered...)
		merged.Optional = append(merged.Optional, c.Optional...)
		merged.Asks = cmp.Or(merged.Asks, c.Asks)
	}
	return merged
}

// IsQuestion reports whether a call to op, an operation or a tool, is the contract's way to ask a question.
func (c *Contract) IsQuestion(op string) bool {
	return c.Asks != nil && op != "" && (op == c.Asks.Op.Text || op == c.Asks.Tool)
}

// IsOptional reports whether goldens leave out the writes to op.
func (c *Contract) IsOptional(op string) bool {
	return slices.ContainsFunc(c.Optional, func(name value.Name) bool { return name.Text == op })
}

// HasProbe reports whether the contract lists a probe.
func (c *Contract) HasProbe(probe string) bool {
	return slices.ContainsFunc(c.Probes, func(name value.Name) bool { return name.Text == probe })
}

// VolatileValues returns what v holds at the contract's volatile paths.
func (c *Contract) VolatileValues(v any) (found []string) {
	for _, path := range c.Volatile {
		found = append(found, value.Literals(path.Items(v))...)
	}
	return found
}
