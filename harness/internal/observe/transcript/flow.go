package transcript

import (
	"cmp"
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// delegationsIn follows each turn's calls to other agents out and back.
func (b *builder) delegationsIn(turns []*Turn) (delegations []trace.Delegation) {
	followed := map[*Call]bool{}
	for _, pass := range b.passes {
		first := pass.First
		if first == nil || first.delegation == nil || followed[first.delegation[0]] {
			continue
		}
		followed[first.delegation[0]] = true
		d := trace.Delegation{From: first.Sender.Agent, To: pass.To, SentAt: pass.Sent, GivenAt: pass.Given}
		work, resumed := workUntil(d.From, turns[slices.Index(turns, first):])
		work = withoutSiblings(work)
		for _, c := range first.delegation {
			d.Arguments = append(d.Arguments, c.Content())
			if resumed != nil && c.endedBy == resumed && c.result != nil && !naming.IsTransferTool(c.Tool) {
				d.Results = append(d.Results, trace.Said{By: c.Tool, Value: unwrap(c.result.Text)})
				d.Resumed = chat.Transcript(resumed.Request.Messages)
			}
		}
		if slices.ContainsFunc(first.delegation, (*Call).endsWork) {
			work = work[:1] // The conversation has moved on, and later requests hold the user's later turns.
		}
		for _, t := range work {
			if t == first || !slices.ContainsFunc(t.news, func(i int) bool { return t.results[i] != nil }) || t.opens {
				d.Given = append(d.Given, chat.Transcript(t.Request.Messages))
			}
			if answer := b.tools.statement(t); answer != nil && t.EndsWork() {
				d.Answers = append(d.Answers, trace.Said{By: t.Agent, Value: answer})
			}
		}
		delegations = append(delegations, d)
	}
	return delegations
}

// workUntil returns the turns before a caller's next one, and that turn or nil. The first of the turns always counts.
func workUntil(caller string, turns []*Turn) (work []*Turn, resumed *Turn) {
	if i := slices.IndexFunc(turns[1:], func(t *Turn) bool { return t.Agent == caller }); i >= 0 {
		return turns[:i+1], turns[i+1]
	}
	return turns, nil
}

// An echoes counts how often each text was said or returned, to find a request that holds one more often.
type echoes struct {
	byUser map[string]bool
	times  map[messageKey]int
	found  []trace.Repeat
}

// noteTurn counts what the user has said.
func (e *echoes) noteTurn(words any) {
	for _, text := range value.Texts(words) {
		e.byUser[strings.TrimSpace(text)] = true
	}
	e.noteWords(words)
}

// noteWords counts texts that may rightly stand in the user's role, as an agent's order to another does.
func (e *echoes) noteWords(words any) {
	for _, text := range value.Texts(words) {
		e.times[messageKey{chat.User, strings.TrimSpace(text)}]++
	}
}

// noteLogged counts what the user may have said before a turn, where only its request tells: any of the session's
// first messages, and later those at the end of a request that does not merely take the work over.
func (e *echoes) noteLogged(t *Turn, isFirst, takesOver bool) {
	e.byUser[strings.TrimSpace(t.said)] = true
	start := lastIndex(t.Request.Messages, chat.Message.IsModels) + 1
	for _, i := range t.news {
		if m := t.Request.Messages[i]; m.Role == chat.User && (isFirst || i >= start && !takesOver) {
			e.noteWords(m.Text)
		}
	}
}

// check notes the first repeat of a session, which every later request would only carry on. at is the latest event.
func (e *echoes) check(t *Turn, at int) {
	for _, c := range t.results {
		e.times[keyOf(*c.result)]++
	}
	for _, c := range t.history {
		if c.result != nil {
			e.times[keyOf(*c.result)]++
		}
	}
	type copyOf struct {
		messageKey
		id string
	}
	held := map[copyOf]int{}
	for _, m := range t.Request.Messages {
		key := keyOf(m)
		// Two calls may well return the same, so only its id shows that a result is a copy.
		isTurn, isResult := m.Role == chat.User && e.byUser[key.text], m.Role == chat.Result && m.ID != ""
		if key.text == "" || !isTurn && !isResult {
			continue
		}
		held[copyOf{key, m.ID}]++
		if e.found == nil && e.times[key] > 0 && held[copyOf{key, m.ID}] > e.times[key] && !t.IsSideCall {
			e.found = append(e.found, trace.Repeat{Agent: t.Agent, At: at, Tool: toolOf(m), Text: key.text})
		}
	}
	e.noteWords(t.Spoken())
	for _, c := range t.Calls {
		if c.handsOver {
			e.noteWords(c.Content())
		}
	}
}

func toolOf(m chat.Message) string {
	if m.Role == chat.Result {
		return cmp.Or(m.Tool, "a tool")
	}
	return ""
}
