package rules

import (
	"math/big"
	"net/http"
	"slices"

	"example.com/baton/internal/value"
)

var overLimit = Rule{
	Name: "over-limit",
	Doc: "The receiver's writes add up past a limit that the handoff sets, or it writes although the handoff lacks the " +
		"limit.",
	Cure: "Enforce the limit in the tool, on the running total, and not only in the prompt.",
	run: func(s *story, f *findings) {
		for _, limit := range s.Contract.Limits {
			writes := slices.DeleteFunc(to(limit.Op, s.receiverCalls()), func(c call) bool { return !c.Effect })
			if len(writes) == 0 {
				continue
			}
			var most *big.Rat
			for _, m := range s.term(s.last(), limit.Max) {
				most, _ = amount(m.Value)
			}
			agent := writes[0].agent
			switch sum, known := total(writes, limit.Field); {
			case most == nil:
				f.add(agent, limit.Max.Pos, "%s called %s, but the handoff holds no number at %s", agent, limit.Op, limit.Max).seeing(indexes(writes)...)
			case !known:
				f.add(agent, limit.Field.Pos, "%s called %s with no number at %s, so the limit cannot be held", agent, limit.Op, limit.Field).seeing(indexes(writes)...)
			case sum.Cmp(most) > 0:
				f.add(agent, limit.Max.Pos, "%s's calls to %s add up to %s in %s", agent, limit.Op, decimal(sum), limit.Field).
					about(decimal(sum)).seeing(indexes(writes)...).wanting("at most %s, as %s says", decimal(most), limit.Max)
			}
		}
	},
}

// total adds up a field of the requests. The sign
// does not count, as some APIs write a credit as a negative amount.
func total(calls []call, field value.Path) (sum *big.Rat, known bool) {
	sum = new(big.Rat)
	for _, c := range calls {
		matches := c.field(field)
		if len(matches) == 0 && c.Method != http.MethodPatch { // Left out of a new record, it may mean the whole amount.
			return nil, false
		}
		for _, m := range matches {
			n, isNumber := amount(m.Value)
			if !isNumber {
				return nil, false
			}
			sum.Add(sum, n.Abs(n))
		}
	}
	return sum, true
}

func decimal(n *big.Rat) string {
	places, _ := n.FloatPrec()
	return n.FloatString(places)
}
