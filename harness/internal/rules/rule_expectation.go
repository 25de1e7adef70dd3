package rules

import (
	"maps"
	"slices"
	"strconv"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

var expectation = Rule{
	Name: "expectation",
	Doc: "Something under `expect` does not hold, or a stub never fired. Or, given the whole handoff, the receiver asks, " +
		"gives up, calls no API or tool, or gets none of its writes through, and `expect` does not say so.",
	Cure: "Correct the agent, or the scenario if it is wrong. Where the right reply is a question, write `asks`; where it " +
		"is a refusal, expect its `status`; where it needs no call, write `calls: []`.",
	run: func(s *story, f *findings) {
		if s.handed() {
			s.expectFields(f, s.sent, "handoff", slices.DeleteFunc(slices.Clone(s.Expect.Handoff), s.isWatchedID), s.handoff)
			for _, fact := range s.Expect.Facts {
				if fact.From.Text != "" && len(s.learnt(fact)) == 0 {
					f.add(s.sent.agent, fact.Pos, "%s never learnt this fact from %s, so the scenario did not test it", s.sent.agent, fact.From)
				}
			}
		}
		t := s.finale()
		if t == nil {
			return
		}
		if s.Kind == Receiver && s.Golden == nil {
			s.expectFields(f, &turn{replyAt: -1}, "handoff", s.Expect.Handoff, s.handoff)
		}
		s.expectFields(f, t, "reply", s.Expect.Reply, t.reply)
		s.expectCalls(f, t)
		s.expectTheJob(f, t)
	},
}

// isWatchedID reports whether a field only gives the value by which an id is found in an app.
func (s *story) isWatchedID(field project.Field) bool {
	return s.watched && slices.ContainsFunc(s.Contract.IDs, func(id project.ID) bool { return id.Path.String() == field.Path.String() })
}

// ExpectFields checks the values that a scenario wants in something other than a handoff or a reply.
func ExpectFields(what string, fields project.Fields, v any) []result.Finding {
	f := findings{rule: "expectation"}
	tell(&Case{}).expectFields(&f, &turn{replyAt: -1}, what, fields, v)
	return f.list
}

func (s *story) expectFields(f *findings, t *turn, what string, fields project.Fields, v any) {
	for _, field := range fields {
		want := field.Want
		got, present := field.Path.Get(v)
		if value.TypeOf(want) == "array" && slices.ContainsFunc(s.Contract.Unordered, func(p value.Path) bool { return p.String() == field.Path.String() }) {
			want, got = sorted(want), sorted(got)
		}
		if present && project.Holds(want, got, false) || !present && project.WantsAbsent(want) {
			continue
		}
		found := "nothing"
		if present {
			found = value.Short(got)
		}
		wrong := f.add(t.agent, field.Path.Pos, "the %s holds %s at %s", what, found, field.Path).wanting("%s at %s", value.Short(field.Want), field.Path)
		if t.replyAt >= 0 {
			wrong.seeing(t.replyAt)
		}
	}
}

func (s *story) expectCalls(f *findings, t *turn) {
	if calls := s.receiverCalls(); s.Expect.Calls != nil && len(s.Expect.Calls) == 0 && len(calls) > 0 {
		f.add(t.agent, s.Expect.Pos, "%s called %s", calls[0].agent, calls[0].name()).seeing(indexes(calls)...).wanting("no call")
	}
	for _, want := range s.Expect.Calls {
		var near []call
		for _, one := range s.received {
			near = append(near, to(want.Op, one.calls)...)
		}
		count := 0
		for _, c := range near {
			// A read that finds nothing was made all the same.
			if fitsCall(want, c) && (c.Effect || !c.Write && (c.succeeded() || c.Status == 404)) {
				count++
			}
		}
		if want.Times == nil && count > 0 || want.Times != nil && count == *want.Times {
			continue
		}
		times, like := "at least 1", ""
		if want.Times != nil {
			times = strconv.Itoa(*want.Times)
		}
		for _, part := range []any{want.Params, want.Body} {
			if !value.Blank(part) {
				like += " with " + value.Short(part)
			}
		}
		f.add(t.agent, want.Op.Pos, "the calls to %s%s that went through number %d", want.Op, like, count).seeing(indexes(near)...).wanting("%s to %s", times, want.Op)
	}
}

func fitsCall(want project.ExpectedCall, c call) bool {
	if want.Op.Text != c.Op {
		return false
	}
	params := map[string]any{}
	maps.Copy(params, c.Query)
	maps.Copy(params, c.Path)
	return (want.Params == nil || project.Holds(want.Params, params, true)) && (want.Body == nil || project.Holds(want.Body, c.Body, true))
}

// expectTheJob is the control: a receiver that always asks, or does nothing, must not pass.
func (s *story) expectTheJob(f *findings, t *turn) {
	asks, idle := s.asks(t), len(s.receiverCalls()) == 0 && s.Expect.Calls == nil
	switch wanted, agent := s.Expect.Asks, s.World.Project.Agents[t.agent]; {
	case wanted.Text != "":
		about := topicOf(wanted.Text)
		for _, id := range s.Contract.IDs {
			if idTopic(id).in([]string{wanted.Text}) {
				about = append(about, idTopic(id)...)
			}
		}
		if !s.asksBeyond(t, about, nil) { // It may pass on a question of the handoff's.
			f.add(t.agent, wanted.Pos, "%s did not ask about %s", t.agent, wanted).seeing(t.replyAt).wanting("a question that names %s", wanted)
		}
	case s.Kind == Workflow, (asks || fails(t.reply)) && s.expectsStatus():
	case asks:
		f.add(t.agent, s.Pos, "%s asks, although it has the whole handoff; if it should, say so under expect.asks", t.agent).seeing(t.replyAt)
	case fails(t.reply):
		f.add(t.agent, s.Pos, "%s gave up, although it has the whole handoff; if it should, expect that status", t.agent).seeing(t.replyAt)
	case s.Expect.Calls == nil && s.Expect.Reply == nil && s.wroteInVain():
		f.add(t.agent, s.Pos, "none of %s's writes went through; if none should, say so under expect", t.agent).seeing(t.replyAt)
	case idle && len(s.World.Project.APIs) > 0 && (agent == nil || agent.Scopes == nil || len(agent.Scopes) > 0):
		f.add(t.agent, s.Pos, "%s called no API; if it need not, write calls: [] under expect", t.agent).seeing(t.replyAt).
			wanting("a call to a mock, at the URL that its variable gives")
	case idle && s.Equipped && s.Expect.Reply == nil && len(s.World.Project.APIs) == 0:
		f.add(t.agent, s.Pos, "%s called none of its tools; if it need not, write calls: [] under expect", t.agent).seeing(t.replyAt)
	case len(t.calls) == 0 && value.Blank(t.reply):
		f.add(t.agent, s.Pos, "%s neither called anything nor replied", t.agent).seeing(t.replyAt)
	}
}

func (s *story) wroteInVain() bool {
	writes := s.receiverWrites()
	return len(writes) > 0 && !slices.ContainsFunc(writes, call.succeeded)
}
