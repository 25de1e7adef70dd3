package rules

import (
	"slices"
	"strings"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

var danglingReference = Rule{
	Name: "dangling-reference",
	Doc: "An id or an artifact reference under `references` resolves to nothing: it is no record of the mocks, " +
		"no artifact beside it, and nothing that the agent was shown. A URL or a path resolves when its last " +
		"part does.",
	Cure: "Have the code that stores an artifact return its reference, and pass on only those.",
	checks: []check{
		{needs: records | content | sendersReply, onHandoff: checkSendersReferences},
		{needs: records | finalReply, onHandoff: checkReceiversReferences},
	},
}

func checkSendersReferences(h *handoff, f *findings) {
	for _, place := range h.contract.References {
		checkReferences(h.whole, f, h.Sender, place.Handoff, place.Pos)
	}
}

func checkReceiversReferences(h *handoff, f *findings) {
	for _, place := range h.contract.References {
		checkReferences(h.whole, f, h.last(), place.Reply, place.Pos)
	}
}

func checkReferences(e *evidence, f *findings, d *trace.Delivery, path value.Path, pos value.Pos) {
	for _, reference := range path.Items(d.Reply) {
		if !resolves(e, d, reference) {
			f.add(blame(d.Agent, d.RepliedAt).at(pos).about(value.Text(reference)),
				"%s refers to %s in %s, which resolves to nothing", d.Agent, value.Short(reference), path)
		}
	}
}

func resolves(e *evidence, d *trace.Delivery, reference any) bool {
	if !value.IsLeaf(reference) {
		targets := value.Named(reference, "id", "ref", "url", "uri", "key", "path")
		return slices.ContainsFunc(targets, func(v any) bool { return value.IsLeaf(v) && resolves(e, d, v) })
	}
	text := strings.TrimRight(value.Text(reference), "/")
	lastPart := text[strings.LastIndexAny(text, "/:#")+1:]
	artifacts, _ := value.Loc{"artifacts"}.In(d.Reply).(map[string]any)
	return slices.ContainsFunc([]string{text, lastPart}, func(name string) bool {
		return e.Records.HasID(name) || artifacts[name] != nil || e.ids.Memories.Source(d.Agent, name, d.RepliedAt) >= 0
	})
}
