package watch

import (
	"slices"
	"strings"
	"unicode"

	"example.com/baton/harness/internal/chat"
	"example.com/baton/internal/naming"
)

// A local tool's name is all that tells what it does. These words are read in it.
var (
	handsOver = []string{"transfer", "handoff", "handover", "hand", "delegate", "coworker"}
	people    = []string{"user", "human", "customer", "question", "clarification"}
	outputs   = []string{"answer", "result", "reply", "respond", "response", "output", "outcome"}
	lookups   = []string{
		"get", "list", "search", "find", "lookup", "look", "read", "fetch", "query", "retrieve", "check", "view", "show", "load", "ask",
		"describe", "inspect", "verify", "validate", "count", "calculate", "calculator", "think", "details", "info", "history", "status",
	}
	changes = []string{
		"create", "update", "set", "add", "delete", "remove", "send", "write", "save", "post", "put", "cancel", "change", "mark", "close",
	}
)

func (c *toolCall) named(words []string) bool {
	return slices.ContainsFunc(naming.Words(c.Tool), func(word string) bool { return slices.Contains(words, word) })
}

// transfers reports whether the call is one of a framework's own for passing control, as
// transfer_to_billing is. transfer_money is not, nor is a transfer_to_savings after which its agent went on.
func (c *toolCall) transfers() bool {
	name := strings.Join(naming.Words(c.Tool), " ")
	return !c.stayed && (c.named([]string{"handoff", "handover"}) || slices.ContainsFunc(
		[]string{"transfer to ", "transfer back", "hand off", "hand over", "hand back"},
		func(start string) bool { return strings.HasPrefix(name, start) }))
}

// answers reports whether the call is a framework's way to get a typed answer.
func (c *toolCall) answers() bool { return strings.HasPrefix(c.Tool, "final_") && c.named(outputs) }

// leaves reports whether the agent's work ends with the call.
func (c *toolCall) leaves() bool { return c.transfers() || c.answers() }

// isReply reports whether the call's arguments are the agent's answer. Besides the frameworks' own
// tools, that is one named for an answer or a type, after which nothing more happened.
func (w *Watcher) isReply(c *toolCall) bool {
	typed := strings.IndexFunc(c.Tool, unicode.IsUpper) == 0 && !strings.Contains(c.Tool, "_")
	last := c.result == nil && !c.reached && !c.delegates && !w.asks(c) && !slices.Contains(w.App.Writes, c.Tool)
	return c.answers() || last && (c.named(outputs) || typed) && !c.named(changes)
}

// asks reports whether a call puts a question to a person.
func (w *Watcher) asks(c *toolCall) bool {
	if asks := w.Contract.Asks; asks != nil && asks.Tool != "" {
		return c.Tool == asks.Tool
	}
	return c.named([]string{"clarify", "clarification"}) || c.named([]string{"ask"}) && c.named(people) ||
		c.named([]string{"input", "choice"}) && c.named([]string{"request", "user", "human"})
}

// works reports whether a tool, by its name, does more than pass control on, give an answer or ask a person.
func (w *Watcher) works(tool string) bool {
	c := &toolCall{Message: chat.Message{Tool: tool}}
	answers := c.named(outputs) && !c.named(lookups) && !c.named(changes)
	return slices.Contains(w.App.Writes, tool) || !c.leaves() && !answers && !w.asks(c) && !c.named([]string{"delegate", "coworker"})
}

// writes reports whether a tool changes something by itself. In doubt it does, since a missed write
// could let a case pass that should fail. Where it called an API, that call tells instead.
func (w *Watcher) writes(c *toolCall) bool {
	switch {
	case slices.Contains(w.App.Writes, c.Tool):
		return true
	case slices.Contains(w.App.Reads, c.Tool) || c.reached || w.asks(c):
		return false
	default:
		return c.named(changes) || !c.named(lookups)
	}
}
