package rules

import (
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// An actionList is the actions that an agent says it took. Each is a text or a record.
type actionList []any

// actionsIn returns the list of actions in a handoff or a reply, and whether it has one. A reply may
// keep the list at its top.
func actionsIn(c *project.Contract, v any) (actions actionList, found bool) {
	if c.Actions == nil || c.Actions.Path.IsZero() {
		return nil, false
	}
	path := c.Actions.Path
	if len(path.Select(v)) > 0 {
		return path.Items(v), true
	}
	list, isList := value.Loc{path.Last()}.In(v).([]any)
	return list, isList
}

func (l actionList) has(name string) bool {
	return slices.ContainsFunc(value.Texts([]any(l)), func(text string) bool { return value.HasToken(text, name) })
}

// hasOp reports whether one of the actions stands for an operation.
func (l actionList) hasOp(c *project.Contract, op string) bool {
	return slices.ContainsFunc(namesOf(c, op), l.has)
}

// namesOf returns the names by which a contract's lists of actions call an operation.
func namesOf(c *project.Contract, op string) []string {
	return where(project.Names(c.Actions.Names), func(name string) bool { return c.Actions.Names[name].Text == op })
}

// eachActionList visits the deliveries that list their actions. A sender that leaves its list out has
// listed nothing, while a receiver need not keep one.
func eachActionList(h *handoff, visit func(*trace.Delivery, actionList)) {
	if h.contract.Actions == nil || h.contract.Actions.Path.IsZero() {
		return
	}
	if h.has&content != 0 && h.has&sendersReply != 0 {
		actions, _ := actionsIn(h.contract, h.Content)
		visit(h.Sender, actions)
	}
	for _, d := range h.Receiver {
		if actions, found := actionsIn(h.contract, d.Reply); found {
			visit(d, actions)
		}
	}
}
