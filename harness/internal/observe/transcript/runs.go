package transcript

import (
	"slices"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

// addRun ties the run of a tool to the call that asked for it. A run that no model asked for becomes a call of its
// own, since the program, or code that a model wrote, made it.
func (r *Reader) addRun(run *ToolRun) {
	asked := chat.Message{Role: chat.Call, Tool: run.Tool, ID: run.CallID, Text: run.Arguments}
	var waiting, alike []*Call
	for _, c := range r.open {
		switch {
		case c.Tool != run.Tool && (c.ID == "" || c.ID != run.CallID):
		case c.run == nil:
			waiting = append(waiting, c)
		default:
			alike = append(alike, c)
		}
	}
	hasID := func(c *Call) bool { return c.ID != "" && c.ID == run.CallID }
	hasArguments := func(c *Call) bool { return value.Equal(c.Content(), asked.Content()) }
	for _, fits := range []func(*Call) bool{hasID, hasArguments, func(*Call) bool { return true }} {
		if i := slices.IndexFunc(waiting, fits); i >= 0 {
			waiting[i].run = run
			return
		}
	}
	for _, c := range alike {
		switch {
		case run.Began.Before(c.run.Ended): // Two instrumentations have recorded one run.
			c.run.Failed = c.run.Failed || run.Failed
			return
		case c.run.Failed && (hasID(c) || hasArguments(c)): // The framework tried again by itself.
			c.run = run
			return
		}
	}
	r.addUnaskedRun(asked, run)
}

func (r *Reader) addUnaskedRun(asked chat.Message, run *ToolRun) {
	if len(r.Turns) == 0 {
		r.early = append(r.early, &Call{Message: asked, run: run})
		return
	}
	t := r.Turns[len(r.Turns)-1]
	if a := r.agents[run.Agent]; a != nil {
		t = a.latest
	}
	t.unasked = append(t.unasked, &Call{Message: asked, run: run})
}
