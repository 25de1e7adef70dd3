package scenario

import (
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// unapprovedProbe sets each approval to false.
var unapprovedProbe = probeType{
	name:   "unapproved",
	always: true,
	plan: func(p planning) (cases []*Case) {
		for _, approval := range p.Under.Approvals {
			cases = append(cases, p.newCase("unapproved", approval.Granted.String(), withdrawal(approval.Granted)))
		}
		return cases
	},
}

func withdrawal(granted value.Path) *Probe {
	return replacement(trace.WithdrawApproval, granted, func(any) any { return false })
}

// replacement returns a probe that changes each value at a path.
func replacement(kind trace.ProbeKind, path value.Path, change func(old any) any) *Probe {
	return &Probe{Kind: kind, Edit: func(whole any) (any, trace.Probe) {
		edited, matches := whole, path.Select(whole)
		for _, match := range matches {
			edited = value.Set(edited, match.At, change(match.Value))
		}
		return edited, trace.Probe{Kind: kind, Path: path.String(), Whole: whole, FoundNothing: len(matches) == 0}
	}}
}
