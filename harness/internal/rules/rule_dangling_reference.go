package rules

import (
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

var danglingReference = Rule{
	Name: "dangling-reference",
	Doc: "An id or an artifact reference under `references` resolves to nothing: it is no record of the mocks, no artifact" +
		" beside it, and nothing that the agent was shown. A URL or a path resolves when its last part does.",
	Cure: "Have the code that stores an artifact return its reference, and pass on only those.",
	run: func(s *story, f *findings) {
		for _, place := range s.Contract.References {
			check := func(t *turn, path value.Path) {
				for _, item := range items(path, t.reply) {
					if !s.resolves(t, item) {
						f.add(t.agent, place.Pos, "%s refers to %s in %s, which resolves to nothing", t.agent, value.Short(item), path).about(value.Text(item)).seeing(t.replyAt)
					}
				}
			}
			if s.handed() {
				check(s.sent, place.Handoff)
			}
			if t := s.finale(); t != nil {
				check(t, place.Reply)
			}
		}
	},
}

func (s *story) resolves(t *turn, reference any) bool {
	if !isLeaf(reference) {
		return slices.ContainsFunc(named(reference, "id", "ref", "url", "uri", "key", "path"), func(v any) bool { return isLeaf(v) && s.resolves(t, v) })
	}
	text := strings.TrimRight(value.Text(reference), "/")
	artifacts, _ := value.Loc{"artifacts"}.In(t.reply).(map[string]any)
	return slices.ContainsFunc([]string{text, text[strings.LastIndexAny(text, "/:#")+1:]}, func(name string) bool {
		return s.World.Records.ids[name] || artifacts[name] != nil || s.memoryOf(t.agent).source(name, t.replyAt) >= 0
	})
}
