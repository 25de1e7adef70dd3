package gateway

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// This file follows the user's latest turn, and the answers that agents give in it, into a changed request.

// latestInput returns the last thing that a program has been given, with its place in the log.
func (p *player) latestInput() (input any, at int) {
	for at, e := range slices.Backward(p.normal.c.Log.Events()) {
		if e.Kind == trace.Given {
			return e.Value, at
		}
	}
	return nil, -1
}

// latestTurn returns the words of the scenario's turn that a program is at work on, or "".
func (p *player) latestTurn() string {
	input, _ := p.latestInput()
	if !slices.ContainsFunc(p.normal.c.Turns, func(turn any) bool { return value.Equal(turn, input) }) {
		return ""
	}
	return value.AsString(input)
}

// showsTurn reports whether some messages show one of the scenario's turns.
func (p *player) showsTurn(messages []chat.Message, turn string) bool {
	return slices.ContainsFunc(messages, func(m chat.Message) bool {
		return slices.Contains(p.turnsIn(utteranceOf(m)), turn)
	})
}

// sinceTurn returns the recorded exchanges from the turn on that a request is about. Where the code has ended an
// earlier turn too soon, the exchanges that it skipped are no answers to this one.
func (p *player) sinceTurn(c *call) []*exchange {
	all, turn := p.recording.exchanges, p.latestTurn()
	if turn == "" || !p.showsTurn(c.messages(), turn) {
		return all
	}
	isShown := func(m message) bool { return slices.Contains(p.turnsIn(utterance{m.role, m.text}), turn) }
	first := slices.IndexFunc(all, func(e *exchange) bool { return slices.ContainsFunc(e.key.messages, isShown) })
	return all[max(first, 0):]
}

// goneTurn finds a turn of the user's that the recorded answer was given to, and that no agent is shown any more. Code
// may reword a turn, so it counts only if the request has nothing new in its place.
func (f fitting) goneTurn() *trace.Stop {
	turn := f.latestTurn()
	if turn == "" || !f.showsTurn(f.then, turn) || value.Contains(f.contentsOf(f.now.Messages), turn) {
		return nil
	}
	wasShown := func(past pastCall) bool { return !past.isSideCall && f.showsTurn(past.sent, turn) }
	if slices.ContainsFunc(f.past, wasShown) || len(f.newTexts(f.then, f.now.Messages)) > 0 {
		return nil
	}
	return &trace.Stop{GoneTurn: turn, Problem: "the request no longer holds the turn " + value.Short(turn)}
}

// newTexts returns the texts of a request that the recorded one lacks, apart from its prompt.
func (p *player) newTexts(then, now []chat.Message) []string {
	said := slices.DeleteFunc(slices.Clone(now), func(m chat.Message) bool { return m.Role == chat.System })
	recorded := value.Literals(p.contentsOf(then))
	return slices.DeleteFunc(value.Literals(p.contentsOf(said)), func(text string) bool {
		return slices.Contains(recorded, text)
	})
}

// answersFor returns the answers with which other agents have ended their work since an agent's last request, and
// since the user's last turn. One that an agent after them has been shown is left out, since that one may pass it on.
func (p *player) answersFor(agent string) (answers []trace.Said) {
	_, turnAt := p.latestInput()
	var shown []any
	for _, past := range slices.Backward(p.past) {
		if past.isSideCall {
			continue
		}
		if past.agent == agent || past.at <= turnAt {
			break
		}
		if answer := p.answerIn(past.said); answer != nil && !value.Contains(shown, value.Text(answer)) {
			answers = append(answers, trace.Said{By: past.agent, Value: answer})
		}
		shown = append(shown, p.contentsOf(past.sent)...)
	}
	return answers
}

// answerIn returns the text or the fields with which a model has ended its work, or nil if it goes on.
func (p *player) answerIn(said []chat.Message) any {
	response := chat.Response{Messages: said}
	switch calls := response.Calls(); {
	case len(calls) == 1 && naming.IsAnswerTool(calls[0].Tool):
		return p.contentOf(calls[0])
	case len(calls) == 0 && response.Text() != "":
		return p.contentOf(chat.Message{Role: chat.Assistant, Text: chat.Spoken(response.Text())})
	}
	return nil
}

// goneAnswers returns the other agents' texts that the recorded request held whole and that c does not, each with what
// stands in its place. If the words around it have changed as well, that place is unknown, and it is left out.
func (p *player) goneAnswers(c *call, then []chat.Message) (gone []trace.GoneAnswer) {
	for _, answer := range p.answersFor(c.agent) {
		text, recorded := value.AsString(answer.Value), value.Texts(p.contentsOf(then))
		holdsIt := func(whole string) bool { return strings.Contains(whole, text) }
		i := slices.IndexFunc(recorded, holdsIt)
		if text == "" || i < 0 || slices.ContainsFunc(value.Texts(p.contentsOf(c.messages())), holdsIt) {
			continue
		}
		before, after, _ := strings.Cut(recorded[i], text)
		news, found := p.newTexts(then, c.messages()), trace.GoneAnswer{Said: answer}
		for _, whole := range news {
			rest, startsAlike := strings.CutPrefix(whole, strings.TrimSpace(before))
			if middle, endsAlike := strings.CutSuffix(rest, strings.TrimSpace(after)); startsAlike && endsAlike {
				found.InItsPlace = append(found.InItsPlace, strings.TrimSpace(middle))
			}
		}
		if len(news) == 0 || found.InItsPlace != nil {
			gone = append(gone, found)
		}
	}
	return gone
}

// answererOf returns the agent whose answer has just given a value that the request lacks, or "". A new number in the
// request may be that value in another form, and then there is none.
func (f fitting) answererOf(text string) string {
	recorded := f.contentsOf(f.then)
	isNew := func(number string) bool { return !value.Contains(recorded, number) }
	if slices.ContainsFunc(numeral().FindAllString(strings.Join(f.newTexts(f.then, f.now.Messages), " "), -1), isNew) {
		return ""
	}
	for _, answer := range f.answersFor(f.agent) {
		if value.Contains(answer.Value, text) {
			return answer.By
		}
	}
	return ""
}

var numeral = value.Pattern(`[\w.:/-]*\d\w*`)
