package gateway

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// A pastCall is a request of this run, with its answer.
type pastCall struct {
	agent      string
	sent, said []chat.Message
	// isSideCall says that the project lists no agent that made it.
	isSideCall bool
	// at is the length of the log when it was answered.
	at int
}

// A fitting holds a recorded answer up to a request that it did not answer. What was wrong with the answer when it was
// recorded is no misfit, since the app met that then too.
type fitting struct {
	*player
	agent    string
	recorded *exchange
	// then holds the recorded messages, with this run's secrets and volatile values.
	then []chat.Message
	now  *chat.Request
	said *chat.Response
}

// misfit returns why the answer of a recorded exchange cannot be given to c, or nil if it can.
func (p *player) misfit(c *call, e *exchange, answer *response, then []chat.Message) *trace.Stop {
	f := fitting{player: p, agent: c.agent, recorded: e, then: then, now: c.request, said: &chat.Response{}}
	if !answer.failed {
		said, err := answer.said(c.route.Format)
		if err != nil {
			return &trace.Stop{Problem: "the recorded answer cannot be read: " + err.Error()}
		}
		f.said = said
	}
	checks := []func() *trace.Stop{f.newTurn, f.goneTool, f.goneValues, f.goneTurn, f.unfitCall, f.unfitOutput}
	for _, check := range checks {
		if stop := check(); stop != nil {
			return stop
		}
	}
	return nil
}

// newTurn finds words of the scenario's that no model had been shown by this point of the recording.
func (f fitting) newTurn() *trace.Stop {
	unshown := map[string]bool{}
	for _, m := range f.now.Messages {
		for _, words := range f.turnsIn(utteranceOf(m)) {
			unshown[words] = true
		}
	}
	takeAway := func(shown []chat.Message) {
		for _, m := range shown {
			for _, words := range f.turnsIn(utteranceOf(m)) {
				delete(unshown, words)
			}
		}
	}
	takeAway(f.then)
	for _, earlier := range f.recording.exchanges[:slices.Index(f.recording.exchanges, f.recorded)] {
		if len(unshown) > 0 {
			takeAway(earlier.key.conversation(nil))
		}
	}
	for _, words := range value.Literals(f.normal.c.Turns) {
		if unshown[words] {
			return &trace.Stop{Problem: "the recording is from before the scenario said " + value.Short(words)}
		}
	}
	return nil
}

// findTurns returns the words of the scenario's that a message shows.
func (p *player) findTurns(u utterance) []string {
	return slices.DeleteFunc(value.Literals(p.normal.c.Turns), func(words string) bool { return !p.shows(u, words) })
}

// calls returns the answer's calls, or else the one that its text makes.
func (f fitting) calls() []chat.Message {
	if call, found := chat.CallInText(f.said.Text()); found && f.said.Calls() == nil {
		return []chat.Message{call}
	}
	return f.said.Calls()
}

func (f fitting) goneTool() *trace.Stop {
	before := f.recorded.key.tools()
	offers := func(tools []chat.Tool, messages []chat.Message, name string) bool {
		if len(before) == 0 { // The prompt lists the tools that are called in text.
			return value.Contains(f.contentsOf(messages), name)
		}
		return slices.ContainsFunc(tools, func(t chat.Tool) bool { return t.Name == name })
	}
	isKept := func(old chat.Tool) bool {
		return slices.ContainsFunc(f.now.Tools, func(t chat.Tool) bool {
			return t.Name == old.Name || t.Description == old.Description && value.Equal(t.Parameters, old.Parameters)
		})
	}
	isNew := func(t chat.Tool) bool { return !offers(before, nil, t.Name) }
	for _, call := range f.calls() {
		if offers(before, f.then, call.Tool) && !offers(f.now.Tools, f.now.Messages, call.Tool) {
			return &trace.Stop{
				Problem:  fmt.Sprintf("the recorded answer calls %s, which is no longer on offer", call.Tool),
				GoneTool: call.Tool, OtherTools: len(before) > 0 && !slices.ContainsFunc(before, isKept),
				GoneTransfer: transcript.NamesHandoff(call.Tool) && len(before) > 0 &&
					!slices.ContainsFunc(f.now.Tools, isNew),
			}
		}
	}
	return nil
}

// goneValues finds what the answer took from the recorded request, and this request lacks.
func (f fitting) goneValues() *trace.Stop {
	var gone []trace.GoneValue
	note := func(v trace.GoneValue) {
		isNoted := slices.ContainsFunc(gone, func(other trace.GoneValue) bool { return other.Value == v.Value })
		if !isNoted && f.holds(f.then, v.Value) && f.lacks(v.Value) {
			v.Holder, v.FromUser = f.holderOf(v.Value), value.Contains(f.turnsSoFar(), v.Value)
			v.AnsweredBy = f.answererOf(v.Value)
			gone = append(gone, v)
		}
	}
	for _, call := range f.calls() {
		value.Scalars(call.Content(), func(at value.Loc, text string) {
			for _, part := range append([]string{text}, figuresIn(text)...) {
				note(trace.GoneValue{Value: part, Tool: call.Tool, Field: at.Field()})
			}
		})
	}
	for _, figure := range figuresIn(f.said.Text()) {
		note(trace.GoneValue{Value: figure})
	}
	if gone == nil {
		return nil
	}
	problem := fmt.Sprintf("the recorded answer uses %s, which the request no longer holds", gone[0].Value)
	return &trace.Stop{Problem: problem, GoneValues: gone}
}

// lacks reports whether a model could not find a value in the request. A text may be laid out anew, and a plain word
// may be one of the choices that a tool's schema gives.
func (f fitting) lacks(text string) bool {
	isPrompt := func(m chat.Message) bool { return m.Role == chat.System }
	isInPrompt := func(m chat.Message) bool { return isPrompt(m) && value.Contains(f.contentOf(m), text) }
	sent := f.contentsOf(f.now.Messages)
	if figuresIn(text) == nil {
		// A small number that the prompt always had stands there by chance, as the number of a step does.
		if value.AllDigits(text) && slices.ContainsFunc(f.then, isInPrompt) {
			sent = f.contentsOf(slices.DeleteFunc(slices.Clone(f.now.Messages), isPrompt))
		}
		for _, tool := range f.now.Tools {
			sent = append(sent, value.Named(tool.Parameters, "enum", "const", "default"))
		}
	}
	isMissing := func(word string) bool { return !value.Contains(sent, word) }
	return isMissing(text) && slices.ContainsFunc(strings.Fields(text), isMissing)
}

// holderOf returns the agent that last saw or said a value, or "".
func (f fitting) holderOf(text string) string {
	for _, past := range slices.Backward(f.past) {
		if f.holds(past.said, text) || f.holds(past.sent, text) {
			return past.agent
		}
	}
	return ""
}

// turnsSoFar returns those of the scenario's turns that a program has been given.
func (f fitting) turnsSoFar() (given []any) {
	for _, e := range f.normal.c.Log.Events() {
		isTurn := func(turn any) bool { return value.Equal(turn, e.Value) }
		if e.Kind == trace.Given && slices.ContainsFunc(f.normal.c.Turns, isTurn) {
			given = append(given, e.Value)
		}
	}
	return given
}

// holds reports whether messages show a value. That is most often in one of the last.
func (f fitting) holds(messages []chat.Message, text string) bool {
	for _, m := range slices.Backward(messages) {
		if f.shows(utteranceOf(m), text) {
			return true
		}
	}
	return false
}

// shows is [fitting.holds] for one message. A prompt holds plain words and small numbers by chance, so only a figure
// counts there.
func (p *player) shows(u utterance, text string) bool {
	return (u.role != chat.System || figuresIn(text) != nil) && value.Contains(p.content(u), text)
}

var token = value.Pattern(`[\w@]+(?:[.:/-][\w@]+)*`)

// figuresIn returns the tokens of a text that a model does not come up with by chance, as ids, dates and amounts are.
func figuresIn(text string) (figures []string) {
	const shortest = 3
	for _, found := range token().FindAllString(text, -1) {
		if len(found) >= shortest && strings.ContainsAny(found, "0123456789@") {
			figures = append(figures, found)
		}
	}
	return figures
}

func (f fitting) unfitCall() *trace.Stop {
	for _, call := range f.calls() {
		then, now := parametersOf(call.Tool, f.recorded.key.tools()), parametersOf(call.Tool, f.now.Tools)
		problem := newMisfit(then, now, call.Content())
		if problem == "" {
			continue
		}
		stop := &trace.Stop{Problem: fmt.Sprintf("the recorded call to %s no longer fits: %s", call.Tool, problem)}
		if stop.GoneChoice = goneChoice(then, now, call.Content()); stop.GoneChoice != "" {
			stop.GoneTool = call.Tool
		}
		return stop
	}
	return nil
}

// goneChoice returns an argument that one schema lists as a choice and another has dropped from its choices, or "".
func goneChoice(then, now, arguments any) string {
	before, after := value.Texts(value.Named(then, "enum", "const")), value.Texts(value.Named(now, "enum", "const"))
	for _, text := range value.Texts(arguments) {
		if len(after) > 0 && slices.Contains(before, text) && !slices.Contains(after, text) {
			return text
		}
	}
	return ""
}

// unfitOutput holds a final answer to the output's schema, and to the keys and the label that a prompt asks for.
func (f fitting) unfitOutput() *trace.Stop {
	if len(f.calls()) > 0 || len(f.said.Messages) == 0 {
		return nil
	}
	text := chat.Spoken(f.said.Text())
	output := chat.Message{Text: text}.Content()
	if problem := newMisfit(f.recorded.key.outputSchema(), outputSchema(f.now.Settings), output); problem != "" {
		return &trace.Stop{Problem: "the recorded answer no longer fits the output's schema: " + problem}
	}
	for _, term := range slices.Concat(slices.Sorted(maps.Keys(value.AsObject(output))), value.Texts(output)) {
		isAskedFor := func(messages []chat.Message) bool {
			return slices.ContainsFunc(messages, func(m chat.Message) bool { return value.HasToken(m.Text, term) })
		}
		if !strings.Contains(term, " ") && isAskedFor(f.then) && !isAskedFor(f.now.Messages) {
			return &trace.Stop{Problem: "the recorded answer says " + term + ", which the request no longer names"}
		}
	}
	return nil
}

// outputSchema returns the schema that a request's settings give for the answer, or nil.
func outputSchema(settings any) any {
	if found := value.Named(settings, "schema", "responseSchema", "responseJsonSchema"); found != nil {
		return found[0]
	}
	return nil
}

func (key requestKey) outputSchema() any {
	settings, _ := value.ParseJSON([]byte(key.head.settings)) // There may be none.
	return outputSchema(settings)
}

// newMisfit says why v, which was made for one schema, may not fit another. It returns "" if v fits.
func newMisfit(then, now, v any) string {
	if value.Equal(then, now) {
		return ""
	}
	problems, isSchema := misfits(now, v)
	if !isSchema {
		return "the schema has changed"
	}
	// Most code takes no argument that it does not declare, although its schema does not say so.
	fieldsThen, fieldsNow := value.Loc{"properties"}.In(then), value.Loc{"properties"}.In(now)
	for _, name := range slices.Sorted(maps.Keys(value.AsObject(v))) {
		if value.AsObject(fieldsThen)[name] != nil && value.AsObject(fieldsNow)[name] == nil {
			problems = append(problems, name+" is gone from the schema")
		}
	}
	return strings.Join(problems, "; ")
}
