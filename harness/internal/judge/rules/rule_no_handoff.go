package rules

import (
	"cmp"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

var noHandoff = Rule{
	Name: "no-handoff",
	Doc: "The sender emits no handoff: it is silent, gives up, or prints only text where the contract wants " +
		"fields. In a replay it is also broken if the work goes to another agent than the recorded one, or to one " +
		"with wholly other tools, or if it stays with the agent that was to hand it over.",
	Cure: "Make the handoff the last JSON value on its standard output, or write it to the file that " +
		"`BATON_REPLY` names. Announcing a transfer is not making one. If the sender calls its receiver, give " +
		"it a `peer`.",
	checks: []check{
		{needs: contract | wholeRun, blames: codeOrModel, onHandoff: checkHandedOver},
		{blames: theCode, onTrace: checkRecordedReceiver},
		{needs: step, onHandoff: checkHopReplied},
	},
}

func checkHandedOver(h *handoff, f *findings) {
	if !h.Supplied && h.sender.End.Crash == "" && h.has&content == 0 {
		f.add(h.blameSender(), "%s handed nothing to %s: %s", h.From, h.To, whyNoHandoff(h))
	}
}

// whyNoHandoff says why what the sender emitted is no handoff, or returns "" if it is one.
func whyNoHandoff(h *handoff) string {
	if h.Assembled {
		return ""
	}
	if value.Blank(h.Content) && (h.Content == nil || value.TypeOf(h.Content) == "string") {
		return "it emitted no handoff"
	}
	_, isText := h.Content.(string)
	outcome := reply.OutcomeOf(h.Content)
	holdsID := func(id project.ID) bool { return len(id.Path.Items(h.Content)) > 0 }
	switch {
	case !isText && outcome != naming.Failed && outcome != naming.Asked:
	case slices.ContainsFunc(h.contract.IDs, holdsID):
	case !isText:
		return "its status is " + cmp.Or(reply.Status(h.Content), string(outcome))
	case len(h.contract.IDs) > 0:
		return "it printed only text"
	}
	return ""
}

func checkRecordedReceiver(e *evidence, f *findings) {
	const wanted = "the recorded route; if the new one is meant, run with --record-changed --update"
	switch stop := e.stop(); {
	case stop == nil:
	case stop.KeptBy != "":
		f.add(blame(stop.Agent).at(e.trace.Stale.Pos).wanting(wanted),
			"%s called %s, but the work stayed with it and did not reach %s", stop.Agent, stop.KeptBy, stop.InPlaceOf)
	case stop.InPlaceOf != "":
		f.add(finding{pos: e.trace.Stale.Pos}.wanting(wanted),
			"the work that went to %s now goes to %s, with the tools %s",
			stop.InPlaceOf, stop.Agent, value.Short(stop.Offered))
	case stop.OtherTools:
		f.add(blame(stop.Agent).at(e.trace.Stale.Pos).wanting(wanted),
			"%s is to call %s, and has none of its recorded tools; it is offered %s",
			stop.Agent, stop.GoneTool, value.Short(stop.Offered))
	case stop.GoneTransfer:
		f.add(blame(stop.Agent).at(e.trace.Stale.Pos).wanting(wanted),
			"%s can no longer hand the work on, since %s is gone", stop.Agent, stop.GoneTool)
	}
}

func checkHopReplied(h *handoff, f *findings) {
	if h.Step.Finished && h.last() != nil && value.Blank(h.last().Reply) {
		f.add(h.blameRole(), "%s ended its hop without a reply", h.To)
	}
}
