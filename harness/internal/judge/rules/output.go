package rules

import (
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/prose/reply"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// checkUserIsAnswered finds a turn in which an app gave its user an error or nothing in place of an answer. A golden
// cannot stand for this check, since the first run would record the error as the right output.
func checkUserIsAnswered(h *handoff, f *findings) {
	output := h.whole.trace.Output
	if output == nil || !output.Relayed {
		return
	}
	for i, turn := range output.Turns {
		if got := inPlaceOfAnswer(h, output, i); got != "" && !h.expects(turn) {
			f.add(blame(h.To).wanting(theAnswer), "in turn %d the user got %s in place of an answer", i+1, got)
			return
		}
	}
}

const theAnswer = "the answer; if the user should get that, say so under expect.output"

// expects reports whether a turn's output is what the scenario gives under expect.output.
func (h *handoff) expects(turn trace.TurnOutput) bool {
	want, got := h.expect.Output, turn.Reply
	if !project.WantsFields(want) {
		got = value.Text(got)
	}
	return want != nil && project.Holds(want, got, true)
}

// inPlaceOfAnswer describes the output of the turn at an index if it is an error or empty, and otherwise returns "".
// Other output passes although it lacks the model's words, because an app may well word its answers itself.
func inPlaceOfAnswer(h *handoff, output *trace.Output, index int) string {
	turn := output.Turns[index]
	wasAnswered := turn.ModelsAnswer != nil
	// An agent may itself tell of an error, in words that the app passes on in another form.
	toldOfError := func(d *trace.Delivery) bool { return h.whole.sentBy(d) == nil && showsError(d.Reply) }
	switch {
	case turn.Refusal != "" && !h.Kept:
		return fmt.Sprintf("a refusal (%s)", turn.Refusal)
	case wasAnswered && reachedUser(output, index):
	case wasAnswered && output.Text == "":
		return "nothing"
	case wasAnswered && slices.ContainsFunc(value.Texts(turn.Reply), printedByMistake().MatchString),
		wasAnswered && !h.Kept && admitsFailure(turn.Reply) && !admitsFailure(turn.ModelsAnswer),
		showsError(turn.Reply) && !slices.ContainsFunc(h.whole.trace.Deliveries, toldOfError):
		return value.Short(turn.Reply)
	}
	return ""
}

var (
	// errorNotice matches what a program says when it has caught an exception.
	errorNotice = value.Pattern(`(?im)\b(?:internal|server|unexpected|unknown|fatal|system) error\b|` +
		`\berror (?:has )?occurred|\b(?:encountered|was|hit|into) an? (?:error|problem)\b|\bwent wrong\b|` +
		`(?:^|[:>] )\W*(?:error|exception|failed|oops)\b|\w(?:error|exception)[:(]|traceback \(most|` +
		`\btry again\b|\b(?:service|temporarily) unavailable\b|\b(?:request|operation) (?:failed|timed out)\b`)
	// printedByMistake matches what Python and JavaScript print for a value that is not the answer's text.
	printedByMistake = value.Pattern(`(?m)(?:^|[:>] )(?:None|null|undefined)\s*$|\[object \w+\]|<coroutine object|` +
		` object at 0x`)
)

func admitsFailure(v any) bool { return reply.Of(&trace.Delivery{Reply: v}, nil).Admits() }

func showsError(shown any) bool {
	isSet := func(v any) bool { return !value.Blank(v) && v != false }
	return reply.OutcomeOf(shown) == naming.Failed || slices.ContainsFunc(value.Named(shown, "error"), isSet) ||
		slices.ContainsFunc(value.Texts(shown), errorNotice().MatchString)
}

// reachedUser reports whether the user got the models' answer to the turn at an index. A program may hold its output
// back, so the answer may also stand in that of a later turn.
func reachedUser(output *trace.Output, index int) bool {
	return slices.ContainsFunc(output.Turns[index:], func(t trace.TurnOutput) bool {
		return showsAnswer(t.Shown, output.Turns[index].ModelsAnswer)
	})
}

// showsAnswer reports whether the words of an answer stand in the output, in their order.
// Punctuation, colours and line breaks may differ, and anything may stand around them.
func showsAnswer(output []any, answer any) bool {
	shown := lettersOf(output)
	return !slices.ContainsFunc(value.Literals(answer), func(part string) bool {
		return !strings.Contains(shown, lettersOf(part))
	})
}

// lettersOf returns the words of a value with nothing between them, in lower case.
func lettersOf(v any) string {
	text := colourCode().ReplaceAllString(strings.Join(value.Literals(v), " "), "")
	return strings.Join(naming.Words(strings.ToLower(text)), "")
}

var colourCode = value.Pattern(`\x1b\[[0-9;]*m|\\n`)
