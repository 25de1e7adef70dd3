package transcript

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A model may call several agents in one turn. Those are siblings: they have one sender, and their requests come in
// any order. So a request's content says who started it, and the turn before it does not.

// siblingsSender returns the turn that has started another agent, and one of whose other calls starts t. It may be nil.
func (r *Reader) siblingsSender(t *Turn) *Turn {
	for i, sender := range slices.Backward(r.work) {
		switch since := r.work[i+1:]; {
		case sender.Agent == t.Agent:
			return nil
		case sender != r.Latest(sender.Agent):
		case slices.ContainsFunc(since, sender.ranAsTool) && sender.hasCallLeftFor(t, since):
			return sender
		case slices.ContainsFunc(sender.Calls, t.mayStemFrom):
			return nil
		}
	}
	return nil
}

// ranAsTool reports whether one of the turn's calls started another turn, whose answer is to come back.
func (t *Turn) ranAsTool(other *Turn) bool {
	return other.Sender == t && other.delegation != nil && !slices.ContainsFunc(other.delegation, (*Call).endsWork)
}

// hasCallLeftFor reports whether more of the turn's calls fit a request than have started an agent since.
func (t *Turn) hasCallLeftFor(next *Turn, since []*Turn) bool {
	if slices.ContainsFunc(t.Calls, func(c *Call) bool { return !c.handsOver && next.isNamedBy(c) }) {
		return true
	}
	fitting := those(t.Calls, func(c *Call) bool {
		return c.isUnanswered() && next.Carries(c) && (!naming.MayLookUp(c.Tool) || c.hasProse())
	})
	started := 0
	for _, other := range since {
		isFresh := !slices.ContainsFunc(other.Request.Messages, chat.Message.IsModels)
		if isFresh && slices.ContainsFunc(fitting, other.Carries) {
			started++
		}
	}
	return len(fitting) > started
}

// mayStemFrom reports whether a call looks like the one that started the turn, and not like a tool's own work. An
// id alone shows nothing, since siblings often work on the same record.
func (t *Turn) mayStemFrom(c *Call) bool {
	return c.Transfers() || t.isNamedBy(c) || c.isUnanswered() && !c.calledAPI && c.hasProse() && t.Carries(c)
}

func (c *Call) hasProse() bool {
	return slices.ContainsFunc(value.Texts(c.Content()), func(text string) bool { return strings.Contains(text, " ") })
}

func (t *Turn) isNamedBy(c *Call) bool {
	return c.isUnanswered() && !NamesHandoff(c.Tool) && naming.MayStartAgent(c.Tool, naming.Unqualified(t.Agent))
}

// Carries reports whether the turn's request holds the longest argument of a call. The others may be for the code, as
// an agent's name is.
func (t *Turn) Carries(c *Call) bool {
	arguments := value.Literals(c.Content())
	if len(arguments) == 0 {
		return false
	}
	longest := slices.MaxFunc(arguments, func(a, b string) int { return len(a) - len(b) })
	return value.Contains(chat.Transcript(t.Request.Messages), longest)
}

// isSiblingOf reports whether one turn's calls have started both this turn and that of another agent.
func (t *Turn) isSiblingOf(other *Turn) bool {
	return t.Sender != nil && len(t.Sender.Calls) > 1 && t.Agent != other.Agent &&
		t.Sender.ranAsTool(t) && t.Sender.ranAsTool(other)
}

// withoutSiblings returns the turns less those of the agents that other calls have started beside the first turn.
func withoutSiblings(turns []*Turn) []*Turn {
	first, isSibling := turns[0], map[string]bool{}
	isShared := func(c *Call) bool { return slices.Contains(first.delegation, c) }
	for _, t := range turns {
		if first.isSiblingOf(t) && !slices.ContainsFunc(t.delegation, isShared) {
			isSibling[t.Agent] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(turns), func(t *Turn) bool { return isSibling[t.Agent] })
}
