package gateway

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// A replay goes on past a change. A request that the recording does not hold gets the answer to the recorded request in
// whose place it stands, so that the code around the model still runs. Local tools really run, so the replay stops at
// the first answer that no longer fits.

// replay returns the recorded answer to c, or else a stale one.
func (p *player) replay(c *call) (*response, error) {
	found, err := p.answer(c)
	if found != nil || err != nil {
		return found, err
	}
	if p.recording == nil {
		problem := c.agent + " called a model, and this case has no recording"
		return nil, miss{trace.Miss{Agent: c.agent, Cause: trace.NoRecording, Problem: problem}}
	}
	if p.stale == nil {
		p.stale, p.lexicon = &trace.Staleness{Pos: p.position()}, newLexicon()
		p.content, p.turnsIn = remembered(utterance.content), remembered(p.findTurns)
		for _, e := range p.recording.exchanges {
			e.gist = p.lexicon.gistOf(e.key)
		}
	}
	return p.goOn(c)
}

func (p *player) hasStopped() bool { return p.stale != nil && p.stale.Stop != nil }

// stopped is the error of the call at which a replay stopped, and of all later ones.
type stopped struct{ *trace.Stop }

func (s stopped) Error() string { return s.Problem }

func (p *player) stop(c *call, stop *trace.Stop) error {
	stop.Agent, stop.Offered = c.agent, []string{}
	if c.request != nil {
		for _, tool := range c.request.Tools {
			stop.Offered = append(stop.Offered, tool.Name)
		}
	}
	stop.Problem = fmt.Sprintf("the replay stopped at a model call of %s, because %s", c.agent, stop.Problem)
	p.stale.Stop = stop
	return stopped{stop}
}

// goOn answers a request that the recording does not hold.
func (p *player) goOn(c *call) (*response, error) {
	key, reveal := p.keyOf(c)
	now, sent := p.normal.masked(key), p.lexicon.gistOf(key)
	e := p.standIn(c, sent)
	// The first run's write may have changed the prompt, so with no other answer left the same history is enough.
	isSameWork := func(used *exchange) bool {
		return p.isSameRequest(used, now) || e == nil && c.request != nil && canWork(c.request) &&
			used.key.head.agent == key.head.agent && mayBeSameCall(used.gist, sent) &&
			slices.Equal(used.key.history(), key.history())
	}
	again := p.madeAgain(isSameWork)
	e = cmp.Or(again, e)
	if stop := p.misrouted(c, key, e); stop != nil && again == nil {
		p.noteNewCall(c, key)
		return nil, p.stop(c, stop)
	}
	if e == nil {
		p.noteNewCall(c, key)
		return nil, p.stop(c, &trace.Stop{Problem: "the recording has no answer for " + describeRequest(key)})
	}

	replacements := append(reveal, p.volatileValues(p.maskedKeyOf(e), now)...)
	then := e.key.conversation(replacements)
	request := trace.ChangedRequest{
		Agent: c.agent, Changes: changesBetween(c.agent, p.maskedKeyOf(e), now),
		Recorded: p.contentsOf(then), Sent: p.contentsOf(c.messages()), GoneAnswers: p.goneAnswers(c, then),
	}
	if again != nil {
		again.isRepeated = true
		request.Changes = []trace.Change{{What: c.agent + " makes a recorded model call a second time", IsRepeat: true}}
	}
	p.stale.Requests = append(p.stale.Requests, request)
	if e.isOpaque() || e.key.head.format != key.head.format {
		return nil, p.stop(c, &trace.Stop{Problem: "the recorded answer is of no use for " + describeRequest(key)})
	}
	found, err := p.send(e, c, replacements)
	if err != nil {
		return nil, err
	}
	if stop := p.misfit(c, e, found, then); stop != nil {
		return nil, p.stop(c, stop)
	}
	if err := c.request.CheckHistory(); err != nil && e.key.pairsEachCall() {
		problem := fmt.Sprintf("a real model would refuse a call of %s, because its history holds %v", c.agent, err)
		_ = p.stop(c, &trace.Stop{Problem: "a real model would refuse it"})
		return nil, miss{trace.Miss{Agent: c.agent, Cause: trace.BrokenHistory, Pos: p.position(), Problem: problem}}
	}
	e.used, c.isStale = true, true
	if e.isReusable() {
		e.masked = now // A client's retries get the same error.
	}
	return found, nil
}

// madeAgain returns the exchange that has answered the same work once, or nil. Code that runs its agents twice then
// shows its second write. The latest exchange does not count, since a history that has lost a result repeats that.
func (p *player) madeAgain(isSameWork func(*exchange) bool) *exchange {
	for _, e := range p.recording.exchanges {
		if e.used && !e.isRepeated && e != p.latest && isSameWork(e) {
			return e
		}
	}
	return nil
}

// noteNewCall notes a request that stands in the place of no recorded one.
func (p *player) noteNewCall(c *call, key requestKey) {
	added := value.Difference{Path: "the prompt", Change: "added", Got: excerpt(key.prompt(), 0)}
	if c.request == nil {
		added.Path = key.head.target
	}
	change := trace.Change{What: c.agent + " makes a model call that is not in the recording"}
	change.Diff = []value.Difference{added}
	p.stale.Requests = append(p.stale.Requests, trace.ChangedRequest{Agent: c.agent, Changes: []trace.Change{change}})
}

func describeRequest(key requestKey) string {
	if key.head.target != "" {
		return "the request " + key.head.target
	}
	return "a request with the prompt " + value.Short(key.prompt())
}

// volatileValues is [changedValues] for a request that differs in more than those. They can be paired by their order
// only if it holds as many as the recorded one, so the pairs of the earlier requests come first.
func (p *player) volatileValues(then, now *maskedKey) (pairs []string) {
	for _, old := range then.values {
		if today, isKnown := p.renewed[old]; isKnown {
			pairs = append(pairs, old, today)
		}
	}
	if len(then.values) == len(now.values) {
		pairs = append(pairs, changedValues(then.values, now.values)...)
	}
	return pairs
}

// standIn returns the exchange in whose place a request stands, or nil. That is its agent's next one, unless the
// request's content points to a later one, as it may where requests run side by side.
func (p *player) standIn(c *call, sent gist) (best *exchange) {
	for _, e := range p.sinceTurn(c) {
		if e.used || e.key.head.agent != sent.head.agent || !mayBeSameCall(e.gist, sent) {
			continue
		}
		if best == nil || pointsTo(sent.words, e.gist.words, best.gist.words) {
			best = e
		}
	}
	return best
}

// mayBeSameCall reports whether two requests have enough in common that one may be the other, changed. Calls of
// several kinds share one name: those of a program that is a single agent, and the side calls of an app.
func mayBeSameCall(then, now gist) bool {
	if then.head.target != "" || now.head.target != "" {
		return then.head.target == now.head.target
	}
	return then.toolNames.likeness(now.toolNames) >= most || then.promptWords.likeness(now.promptWords) >= most ||
		then.toolNames.size()+now.toolNames.size() == 0 && slices.Equal(then.history(), now.history())
}

// pointsTo reports whether a request, with the words that it holds, is more like a later recorded request than like an
// earlier one. Only the words in which those two differ can tell.
func pointsTo(held, later, earlier *wordSet) bool {
	onlyEarlier := earlier.without(later)
	if onlyEarlier.size() == 0 { // The later request goes on from the earlier one.
		return false
	}
	onlyLater := later.without(earlier)
	if onlyLater.size() == 0 {
		return onlyEarlier.shareIn(held) < most
	}
	return onlyLater.shareIn(held) > onlyEarlier.shareIn(held)
}

func (p *player) contentOf(m chat.Message) any { return p.content(utteranceOf(m)) }

func (p *player) contentsOf(messages []chat.Message) []any {
	contents := make([]any, len(messages))
	for i, m := range messages {
		contents[i] = p.contentOf(m)
	}
	return contents
}
