package rules

import (
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
)

var unreportedAction = Rule{
	Name: "unreported-action",
	Doc: "A write took effect, and the agent's list of actions does not name it. Operations that `actions.names` " +
		"maps are judged; with no names at all, the list must not be empty.",
	Cure:   "Append to the list in the code that makes the write, so that the next agent does not do it again.",
	checks: []check{{needs: calls, onHandoff: checkWritesListed}},
}

func checkWritesListed(h *handoff, f *findings) {
	eachActionList(h, func(d *trace.Delivery, actions actionList) {
		path := h.contract.Actions.Path
		for _, c := range d.Calls {
			if c.Effect && mustBeListed(h.contract, c.Op, actions) && !actions.hasOp(h.contract, c.Op) {
				f.add(blame(d.Agent, c.At, d.RepliedAt).at(path.Pos),
					"%s called %s, and does not list it under %s", d.Agent, c.Op, path)
			}
		}
	})
}

// mustBeListed reports whether a write to op can be missed in a list of actions. Without names for the
// operations, only an empty list is known to lack it.
func mustBeListed(c *project.Contract, op string, actions actionList) bool {
	listsNothing := len(c.Actions.Names) == 0 && len(actions) == 0 && !c.IsOptional(op)
	return !c.IsQuestion(op) && (namesOf(c, op) != nil || listsNothing)
}
