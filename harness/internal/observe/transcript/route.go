package transcript

import (
	"slices"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
)

// Route lists the agents that worked, in order, under the names that nameOf gives them. Siblings take their turns in
// any order, so each of them is listed only where it begins.
func (r *Reading) Route(nameOf func(*Exchange) string) (visits []trace.Visit) {
	waiting := "" // the agent that has started several others at once, until it goes on
	for i, t := range r.Turns {
		if t.Agent == waiting {
			waiting = ""
		}
		wasHandedOn := func(other *Turn) bool { return other.Sender == t.Previous }
		onlyGoesOn := waiting != "" && t.Resumes && !slices.ContainsFunc(r.Turns, wasHandedOn)
		if onlyGoesOn || t.IsSideCall && !isUnlistedAgent(r.Turns, i) {
			continue
		}
		if n, name := len(visits), nameOf(t.Exchange); n == 0 || visits[n-1].Agent != name {
			visits = append(visits, trace.Visit{Agent: name, Resumes: t.Resumes, Beside: waiting != ""})
		}
		if waiting == "" && slices.ContainsFunc(r.Turns[i:], t.isSiblingOf) {
			waiting = t.Sender.Agent
		}
	}
	return visits
}

// isUnlistedAgent reports whether the side call at an index is the work of an agent that the project does
// not list. A call that hands over must have led to it. A guardrail may come at that moment too, but it has
// no tools, and a listed agent then takes the work.
func isUnlistedAgent(turns []*Turn, index int) bool {
	handsOver := func(c *Call) bool {
		return c.Transfers() || naming.IsDelegationTool(c.Tool) || naming.HandsOverTo(c.Tool, "")
	}
	for _, caller := range slices.Backward(turns[:index]) {
		if caller.IsSideCall || len(caller.Calls) == 0 {
			continue
		}
		wasTakenUp := slices.ContainsFunc(turns, func(t *Turn) bool {
			return t.Sender == caller || t.Sender != nil && t.Sender.Previous == caller && t.Sender.Calls == nil
		})
		cameBetween := len(turns[index].Request.Tools) > 0 && caller == turns[index-1]
		return slices.ContainsFunc(caller.Calls, handsOver) && (!wasTakenUp || cameBetween)
	}
	return false
}
