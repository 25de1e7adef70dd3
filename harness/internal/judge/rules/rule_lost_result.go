package rules

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

var lostResult = Rule{
	Name: "lost-result",
	Doc: "In place of an agent's answer, its caller or the user gets nothing, or gets another message of the trace, " +
		"such as a sibling's answer or a transfer's acknowledgement. An answer that is wrapped, reformatted or " +
		"shortened is left to the golden. A replay holds the next agent in a chain to this too. There the rule is " +
		"also broken by a text that has none of the answer's words, and by the loss of a value that the recorded " +
		"model took from the answer. In a workflow, a value that a role `reports` is not in the task's final reply.",
	Cure: "Return the last message of the very run that the call started. In a workflow, have the caller's code copy " +
		"the fields of `returned` into its reply, where a model may leave them out.",
	checks: []check{
		{needs: step, onHandoff: checkReportedValues},
		{blames: theCode, onTrace: checkAnswersReachCallers},
		{blames: theCode, onTrace: checkAnswersStillArrive},
		{needs: expectations | finalReply, blames: theCode, onHandoff: checkAnswersReachUser},
	},
}

func checkReportedValues(h *handoff, f *findings) {
	for _, role := range project.Names(h.Step.Reported) {
		for _, reported := range h.Step.Reported[role] {
			if h.last() != nil && !value.Contains(h.last().Reply, reported) {
				f.add(blame(h.To).at(h.workflow().Roles[role].Pos).about(reported),
					"%s returned %s, and %s's final reply leaves it out", role, reported, h.To)
			}
		}
	}
}

func checkAnswersReachCallers(e *evidence, f *findings) {
	for _, d := range e.trace.Delegations {
		// A tool may run several agents and return the answer of any, so only a result that has none is at fault.
		answers, results := slices.Clone(d.Answers), []trace.Said{}
		for _, result := range d.Results {
			isReturned := func(answer trace.Said) bool { return passesOn(result.Value, answer.Value) }
			if i := slices.IndexFunc(answers, isReturned); i >= 0 {
				answers = slices.Delete(answers, i, i+1)
			} else {
				results = append(results, result)
			}
		}
		if len(results) == 0 || len(answers) == 0 {
			continue
		}
		lost := answers[len(answers)-1]
		// The answer may take another way: through the caller's prompt, or straight to the user.
		if showsAnswer([]any{d.Resumed}, lost.Value) || isShownByCode(e.trace.Output, lost.Value) {
			continue
		}
		// The caller's own messages do not count, since it may well repeat what a tool has told it.
		isCallers := func(event trace.Event) bool { return event.Agent == d.From }
		end := d.GivenAt + max(slices.IndexFunc(e.trace.Events[d.GivenAt:], isCallers), 0)
		before := slices.DeleteFunc(slices.Clone(e.trace.Events[:end]), isCallers)
		for _, result := range results {
			if got := inPlaceOf(lost.Value, result.Value, before, nil, nil); got != "" {
				f.add(blame(d.From, d.SentAt, d.GivenAt),
					"%s answered %s, but %s gave %s %s", lost.By, value.Short(lost.Value), result.By, d.From, got)
			}
		}
	}
}

// checkAnswersStillArrive finds an answer, or a value of it, that an agent was shown in the recording and is not now.
func checkAnswersStillArrive(e *evidence, f *findings) {
	if e.trace.Stale == nil || f.hasEarlier() {
		return
	}
	for _, r := range e.trace.Stale.Requests {
		for _, answer := range r.GoneAnswers {
			if got := standsInFor(e, answer); got != "" && !showsAnswer(r.Sent, answer.Value) {
				f.add(blame(r.Agent, e.lastGivenTo(r.Agent)),
					"%s answered %s, but in its place %s got %s", answer.By, value.Short(answer.Value), r.Agent, got)
				return
			}
		}
	}
	if stop := e.stop(); stop != nil {
		for _, v := range stop.GoneValues {
			if v.AnsweredBy != "" && v.Tool == "" && !e.hasNewPrompt(v.AnsweredBy) && !f.names(v.Value) {
				f.add(blame(stop.Agent, e.lastGivenTo(stop.Agent)).about(v.Value),
					"%s answered with %s, but that did not reach %s, whose recorded answer passes it on",
					v.AnsweredBy, v.Value, stop.Agent)
			}
		}
	}
}

// standsInFor describes what an agent got in place of an answer. It returns "" if that may be the answer in another
// form, or if the code may have had another use for the answer.
func standsInFor(e *evidence, answer trace.GoneAnswer) (got string) {
	if isForCode(answer.Value) || e.hasNewPrompt(answer.By) || isShownByCode(e.trace.Output, answer.Value) {
		return ""
	}
	words := naming.SetOf(strings.Join(naming.Words(value.Text(answer.Value)), " "))
	got = "nothing"
	for _, text := range answer.InItsPlace {
		got = inPlaceOf(answer.Value, text, e.trace.Events[:e.lastReplyOf(answer.By)+1], nil, nil)
		if got == "" && !words.HasAny(naming.Words(text)) {
			got = value.Short(text)
		}
		if got == "" || passesOn(text, answer.Value) {
			return ""
		}
	}
	return got
}

// isShownByCode reports whether the user got an answer other than in a model's last words, which in a replay repeat it
// whether or not that model was shown it.
func isShownByCode(output *trace.Output, answer any) bool {
	return output != nil && slices.ContainsFunc(output.Turns, func(turn trace.TurnOutput) bool {
		return showsAnswer(turn.Shown, answer) && !showsAnswer([]any{turn.ModelsAnswer}, answer)
	})
}

func checkAnswersReachUser(h *handoff, f *findings) {
	e, output := h.whole, h.whole.trace.Output
	if output == nil {
		return
	}
	end := e.nextTurn(-1)
	for i, turn := range output.Turns {
		start := end
		end = min(e.nextTurn(start), len(e.trace.Events))
		// A program may hold its output back, and word it anew.
		hasReply := func(later trace.TurnOutput) bool { return !value.Blank(later.Reply) }
		mayFollow := !hasReply(turn) && slices.ContainsFunc(output.Turns[i:], hasReply)
		if turn.ModelsAnswer == nil || h.expects(turn) || mayFollow || reachedUser(output, i) ||
			passesOn(turn.Reply, turn.ModelsAnswer) {
			continue
		}
		// The last word may be a reviewer's, and the user then rightly gets the work that it was about.
		var finished, results []any
		for _, event := range e.trace.Events[start:end] {
			if event.Call != nil {
				results = append(results, event.Call.Response)
			}
			if event.Model != nil && len(event.Model.Tools) == 0 {
				finished = append(finished, event.Model.Text)
			}
		}
		if got := inPlaceOf(turn.ModelsAnswer, turn.Reply, e.trace.Events[:end], finished, results); got != "" {
			f.add(blame(e.trace.Events[end-1].Agent, end-1).wanting(theAnswer),
				"in turn %d the answer was %s, but the user got %s", i+1, value.Short(turn.ModelsAnswer), got)
			return
		}
	}
}

// passesOn reports whether got holds an answer, or is a part of it.
func passesOn(got, answer any) bool {
	return !isNothing(got) && (showsAnswer([]any{got}, answer) || showsAnswer([]any{answer}, got))
}

var noValue = value.Pattern(`^\s*(?:\w+: )?(?:None|null|undefined|"")\s*$`)

func isNothing(got any) bool { return value.Blank(got) || noValue().MatchString(value.Text(got)) }

// inPlaceOf describes what came in place of an answer, if that is nothing or a message of the events. Otherwise it
// returns "". The excused messages do not count, and of the tools' results only those that are given do.
func inPlaceOf(answer, got any, events []trace.Event, excused, results []any) string {
	const longestLabel = 12 // as in "Assistant:"
	if isNothing(got) {
		return "nothing"
	}
	letters := lettersOf(got)
	isGot := func(message any) bool {
		own := lettersOf(message)
		return len(letters)-len(own) <= min(longestLabel, len(own)) && own != "" && strings.Contains(letters, own)
	}
	isProse := !isForCode(answer)
	isOther := slices.ContainsFunc(messagesOf(events, isProse), isGot) || isProse && slices.ContainsFunc(results, isGot)
	if slices.ContainsFunc(excused, isGot) || !isOther {
		return ""
	}
	return "another message, " + value.Short(got)
}

// isForCode reports whether an answer is a verdict or fields. Code acts on those, and may then well pass on the very
// text that they were about.
func isForCode(answer any) bool {
	const longestVerdict = 12 // as in "Approved."
	_, isText := answer.(string)
	return !isText || len(lettersOf(answer)) <= longestVerdict
}

// messagesOf returns the acknowledgements of transfers and the agents' answers in fields. With prose, it also returns
// all else that the user, the prompts and the models have said.
func messagesOf(events []trace.Event, prose bool) (messages []any) {
	for _, event := range events {
		for _, m := range value.Objects(event.Value) {
			isResult := m["role"] == "result"
			if isResult && naming.IsTransferTool(value.AsString(m["tool"])) || !isResult && prose {
				messages = append(messages, m["content"])
			}
		}
		if prose || event.Kind == trace.Replied && value.AsObject(event.Value) != nil {
			messages = append(messages, event.Value)
		}
		if prose && event.Model != nil {
			messages = append(messages, event.Model.Text)
		}
	}
	return messages
}
