package scenario

import (
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// answerProbe withholds an id or an approval, and supplies it once the receiver has asked.
var answerProbe = probeType{
	name:  "answer",
	needs: "an approval or an id that is not recoverable, and a handoff that draws no question",
	plan: func(p planning) (cases []*Case) {
		if p.Expect.Asks.Text != "" {
			return nil
		}
		add := func(path value.Path, withhold *Probe) {
			followUp := func(whole any) any { return answer(whole, path, p.Under.Resume) }
			probe := &Probe{Kind: trace.Answer, Edit: withhold.Edit, FollowUp: followUp}
			cases = append(cases, p.newCase("answer", path.String(), probe))
		}
		for i := range p.Under.IDs {
			if id := &p.Under.IDs[i]; !id.Recoverable {
				add(id.Path, removal(p.loader.Project, p.Under, id, Without))
			}
		}
		for _, approval := range p.Under.Approvals {
			add(approval.Granted, withdrawal(approval.Granted))
		}
		return cases
	},
}

// answer returns the whole handoff again. For a receiver that keeps state it returns only what was
// asked for, and the fields by which the receiver finds its task.
func answer(whole any, asked value.Path, resume []value.Path) (out any) {
	if len(resume) == 0 {
		return whole
	}
	for _, path := range append([]value.Path{asked}, resume...) {
		for _, match := range path.Select(whole) {
			out = value.Set(out, match.At, match.Value)
		}
	}
	return out
}
