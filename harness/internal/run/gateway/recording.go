package gateway

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"example.com/baton/harness/internal/golden"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/result"
)

// recording is the calls that one run of a case made to its providers.
type recording struct {
	version   int
	providers []string
	exchanges []*exchange
}

// exchange is one recorded call.
type exchange struct {
	key      requestKey
	response recordedResponse
	// says is the response in the normal form. It is there for a reviewer, and for later calls to refer to.
	says []message

	// masked is filled when it is first needed, and gist when the replay meets a change.
	masked *maskedKey
	gist   gist
	used   bool
	// isRepeated says that it has answered a second time.
	isRepeated bool
}

func (e *exchange) isOpaque() bool { return e.key.head.target != "" }

// isLeftOver reports whether the case has not made the call. An opaque call does not count, because a long-lived agent
// may keep its answer from an earlier case.
func (e *exchange) isLeftOver() bool { return !e.used && !e.isOpaque() }

// isReusable reports whether the exchange answers any number of calls. How often a client retries after an error, or
// how often it embeds the same text, says nothing about the agent.
func (e *exchange) isReusable() bool { return e.isOpaque() || e.response.failed }

// readRecording returns the recording of this name, or nil if there is none.
func (g *Gateway) readRecording(name string) (*recording, error) {
	data, err := g.opts.Store.ReadBytes(name)
	if data == nil {
		return nil, err
	}
	return decodeRecording(golden.File(name), data)
}

// recorder collects the live calls of a case, and saves them.
type recorder struct {
	name   string // of its recording
	normal *normalizer
	recording
}

// add records a call, who answered it, its response, and what that response says.
func (r *recorder) add(c *call, providers []string, live *response, said []chat.Message) {
	if c.request != nil {
		r.normal.noteSettingSecrets(c.request)
	}
	hide, _ := r.normal.names(c)
	r.normal.noteAnswerSecrets(c, said)
	hideAll := func(text string) string { return r.normal.hideNewSecrets(hide(text)) }
	e := &exchange{key: r.normal.keyOf(c, recordingVersion, hide), response: folded(c, live).edited(hideAll)}
	e.says = r.normal.numberedAfter(e.key.messages, said, hideAll)

	r.exchanges = append(r.exchanges, e)
	r.providers = append(r.providers, providers...)
	slices.Sort(r.providers)
	r.providers = slices.Compact(r.providers)
}

// numberedAfter returns the messages of an answer as the next request will hold them, after the same history.
func (n *normalizer) numberedAfter(history []message, said []chat.Message, hide func(string) string) []message {
	calls := 0
	for _, m := range history {
		number, _ := strconv.Atoi(m.call) // A message that is no call has none.
		calls = max(calls, number)
	}
	says := n.numbered(said, hide)
	for i := range says {
		if says[i].role == chat.Call {
			calls++
			says[i].call = strconv.Itoa(calls)
		}
	}
	return says
}

// replacesSoundRecording reports whether the case already has a recording with no error in it.
func (r *recorder) replacesSoundRecording() bool {
	old, _ := r.normal.gateway.readRecording(r.name) // One that cannot be read is not worth keeping.
	return old != nil && !slices.ContainsFunc(old.exchanges, func(e *exchange) bool { return e.response.failed })
}

// dropNeedless leaves out each error after which a retry of the same request succeeded, and each last exchange of a
// request that a replay would answer in the same way without it.
func (r *recorder) dropNeedless() {
	byRequest := map[string][]*exchange{}
	for _, e := range r.exchanges {
		key := r.normal.masked(e.key)
		request := fmt.Sprintf("%s %x", key.head.agent, key.digest())
		earlier := byRequest[request]
		if !e.response.failed {
			earlier = slices.DeleteFunc(earlier, func(attempt *exchange) bool { return attempt.response.failed })
		}
		byRequest[request] = append(earlier, e)
	}
	needed := map[*exchange]bool{}
	for _, same := range byRequest {
		for len(same) > 1 && same[len(same)-1].repeats(same[len(same)-2]) {
			same = same[:len(same)-1]
		}
		for _, e := range same {
			needed[e] = true
		}
	}
	r.exchanges = slices.DeleteFunc(r.exchanges, func(e *exchange) bool { return !needed[e] })
}

// repeats reports whether an earlier exchange of the same request can answer in e's place. Two errors count as the
// same by their status, since each has an id of its own.
func (e *exchange) repeats(earlier *exchange) bool {
	a, b := e.response, earlier.response
	return earlier.isReusable() && a.status == b.status && (a.failed && b.failed || bytes.Equal(a.body, b.body))
}

// save stores the recording, or removes an old one when the case no longer calls a model. The last repeat also
// removes what an earlier run with more repeats left. It notes each file in out. An unchanged recording is not written.
func (r *recorder) save(out *Outcome, isUnchanged bool) error {
	c, store := r.normal.c, r.normal.gateway.opts.Store
	var obsolete []string
	switch {
	case len(r.exchanges) == 0:
		obsolete = append(obsolete, r.name)
	case !isUnchanged:
		if err := r.write(store, out); err != nil {
			return err
		}
	}
	if c.Run+1 >= c.Runs {
		onDisk := store.Draws(c.Recording(0)) // One may be missing between them.
		for run := c.Run + 1; run < onDisk || store.Has(c.Recording(run)); run++ {
			obsolete = append(obsolete, c.Recording(run))
		}
	}
	for _, name := range obsolete {
		if !store.Has(name) {
			continue
		}
		if err := store.Remove(name); err != nil {
			return err
		}
		out.Updated = append(out.Updated, result.Update{File: golden.File(name), Removed: true})
	}
	return nil
}

func (r *recorder) write(store *golden.Store, out *Outcome) error {
	r.dropNeedless()
	r.hideInProse()
	file := golden.File(r.name)
	data, err := encodeRecording(&r.recording)
	if err != nil {
		return fmt.Errorf("recording %s: %w", file, err)
	}
	old, err := store.ReadBytes(r.name)
	if err == nil && bytes.Equal(old, data) {
		return nil
	}
	if err := store.WriteBytes(r.name, data); err != nil {
		return err
	}
	out.Updated = append(out.Updated, result.Update{File: file, Created: old == nil})
	if out.RecordedFailure != nil {
		r.normal.gateway.warn(fmt.Sprintf("%s holds an error after which no call succeeded, so record it again "+
			"unless that is meant: %v", file, out.RecordedFailure))
	}
	return nil
}
