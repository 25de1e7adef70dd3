package watch

import (
	"errors"
	"slices"
	"strings"

	"example.com/baton/harness/internal/chat"
	"example.com/baton/internal/value"
)

// hadTools reports whether the receiver was offered a tool to work with, and had no other way to work:
// neither a provider's tool nor another agent that it ran as one.
func (w *Watcher) hadTools() bool {
	if w.handoff == nil || slices.ContainsFunc(w.handoff.request.Tools, func(t chat.Tool) bool { return t.BuiltIn }) {
		return false
	}
	var calls []*toolCall
	for _, t := range w.turns[slices.Index(w.turns, w.handoff):] {
		if t.agent == w.handoff.agent {
			calls = append(calls, t.calls...)
		}
	}
	if slices.ContainsFunc(calls, func(c *toolCall) bool { return c.delegates && !c.leaves() && !w.isReply(c) }) {
		return false
	}
	return slices.ContainsFunc(offered(w.handoff.request), func(name string) bool {
		return w.works(name) && !slices.ContainsFunc(calls, func(c *toolCall) bool { return c.Tool == name && w.isReply(c) })
	})
}

// CheckTools reports names that were taken for local tools, and that no model was offered.
func (w *Watcher) CheckTools(names []value.Name) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	var errs []error
	tools := toolsOf(w.turns...)
	for _, name := range names {
		if !includes(tools, name.Text) {
			errs = append(errs, name.Unknown("tool", tools))
		}
	}
	return errors.Join(errs...)
}

// offered also finds the tools that the prompt lists, for a model that calls tools in plain text.
func offered(r *chat.Request) (names []string) {
	for _, tool := range r.Tools {
		names = append(names, tool.Name)
	}
	for _, listed := range strings.Split(promptOf(r), "Tool Name: ")[1:] {
		name, _, _ := strings.Cut(listed, " Tool Arguments:")
		names = append(names, strings.TrimSpace(name))
	}
	return names
}

// includes allows for a prompt in which more words follow a tool's name.
func includes(tools []string, name string) bool {
	return slices.ContainsFunc(tools, func(tool string) bool { return strings.HasPrefix(tool+" ", name+" ") })
}

func toolsOf(turns ...*turn) []string {
	names := []string{}
	for _, t := range turns {
		for _, name := range offered(t.request) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}
