package transcript

import (
	"slices"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// writes reports whether a call changes something by itself, and whether that is only a guess. In doubt it does,
// since a missed write could let a case pass that should fail. Where it called an API, that call tells instead.
func (p Tools) writes(c *Call) (writes, isGuess bool) {
	readOnly := c.offer().ReadOnly
	switch {
	case slices.Contains(p.Writes, c.Tool):
		return true, false
	case slices.Contains(p.Reads, c.Tool) || c.calledAPI || c.isCode || p.isQuestion(c.Tool) || c.onlyPassesWork():
		return false, false
	case readOnly != nil:
		return !*readOnly, false
	case naming.IsComputation(c.Tool),
		naming.IsRead(c.Tool) && !slices.ContainsFunc(value.Texts(c.Content()), naming.IsChangingStatement):
		return false, false
	}
	return true, !naming.IsWritingVerb(naming.FirstWord(c.Tool))
}

// offer returns the tool as the request described it. It is zero if the request did not.
func (c *Call) offer() chat.Tool {
	if c.turn != nil {
		offered := c.turn.Request.Tools
		if i := slices.IndexFunc(offered, func(t chat.Tool) bool { return t.Name == c.Tool }); i >= 0 {
			return offered[i]
		}
	}
	return chat.Tool{}
}

// onlyPassesWork reports whether a call is known to give work to somebody. One whose agent went on may as well move
// money, as transfer_to_savings does, unless it has no arguments or its name speaks of an agent or a person.
func (c *Call) onlyPassesWork() bool {
	namesSomebody := naming.HandsOverTo(c.Tool, "agents human") || naming.IsDelegationTool(c.Tool)
	return c.runHandsOver() || c.namesHandoff() && (!c.agentWentOn || namesSomebody || value.Blank(c.Content()))
}
