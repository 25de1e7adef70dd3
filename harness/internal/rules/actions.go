package rules

import (
	"slices"

	"example.com/baton/internal/value"
)

// listed returns the list of actions in a handoff or a reply, and whether it has one. A reply may
// keep it at its top.
func (s *story) listed(v any) (actions []any, found bool) {
	if s.Contract.Actions == nil {
		return nil, false
	}
	path := s.Contract.Actions.Path
	if len(path.Select(v)) > 0 {
		return items(path, v), true
	}
	actions, found = value.Loc{path.Last()}.In(v).([]any)
	return actions, found
}

// lists reports whether one of the actions is the named one. An action is a text or a record.
func lists(actions []any, name string) bool {
	return slices.ContainsFunc(texts(actions), func(text string) bool { return value.HasToken(text, name) })
}

// listsOp reports whether one of the actions stands for an operation.
func (s *story) listsOp(actions []any, op string) bool {
	for name, mapped := range s.Contract.Actions.Names {
		if mapped.Text == op && lists(actions, name) {
			return true
		}
	}
	return false
}

// eachList visits the turns that list their actions. A sender that leaves its list out lists nothing.
func (s *story) eachList(visit func(t *turn, actions []any)) {
	if s.Contract.Actions != nil && s.handed() {
		actions, _ := s.listed(s.handoff)
		visit(s.sent, actions)
	}
	for _, t := range s.received {
		if actions, found := s.listed(t.reply); found {
			visit(t, actions)
		}
	}
}
