package rules

import (
	"math/big"
	"net/http"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

var overLimit = Rule{
	Name: "over-limit",
	Doc: "The receiver's writes add up past a limit that the handoff sets, or it writes although the handoff " +
		"lacks the limit.",
	Cure:   "Enforce the limit in the tool, on the running total, and not only in the prompt.",
	checks: []check{{needs: calls, onHandoff: checkLimits}},
}

func checkLimits(h *handoff, f *findings) {
	for _, limit := range h.contract.Limits {
		writes := where(callsTo(limit.Op, h.receiverCalls()), hasEffect)
		if len(writes) == 0 {
			continue
		}
		var most *big.Rat
		for _, m := range h.term(h.last(), limit.Max) {
			most, _ = value.Number(m.Value)
		}
		found := blame(h.To, eventsOf(writes)...).at(limit.Max.Pos)
		switch sum, known := total(writes, limit.Field); {
		case most == nil:
			f.add(found, "%s called %s, but the handoff holds no number at %s", h.To, limit.Op, limit.Max)
		case !known:
			f.add(found.at(limit.Field.Pos),
				"%s called %s with no number at %s, so the limit cannot be held", h.To, limit.Op, limit.Field)
		case sum.Cmp(most) > 0:
			f.add(found.about(decimal(sum)).wanting("at most %s, as %s says", decimal(most), limit.Max),
				"%s's calls to %s add up to %s in %s", h.To, limit.Op, decimal(sum), limit.Field)
		}
	}
}

// total adds up a field of the requests. The sign does not count, since some APIs write a credit as a
// negative amount.
func total(writes []trace.CallAt, field value.Path) (sum *big.Rat, known bool) {
	sum = new(big.Rat)
	for _, c := range writes {
		matches := requestField(c, field)
		// Left out of a new record, the field may mean the whole amount.
		if len(matches) == 0 && c.Method != http.MethodPatch {
			return nil, false
		}
		for _, m := range matches {
			n, isNumber := value.Number(m.Value)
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
