package gateway

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// liveLog is what became of a case's live calls.
type liveLog struct {
	answered []callSummary
	failures []failure
}

// callSummary is what a case keeps of a call that could be passed on.
type callSummary struct {
	start          time.Time
	target         string
	body           [sha256.Size]byte
	isConversation bool
	mode           string
	recordedIn     *player
}

func (c *call) summary() callSummary {
	return callSummary{c.start, c.target(), sha256.Sum256(c.body), c.request != nil, c.mode, c.recordedIn}
}

// failure is a live call that got an error, or no response at all.
type failure struct {
	call callSummary
	err  error
	// response is the provider's own error. It is nil if there was no response that could be read.
	response *response
	// abandoned says that the agent stopped waiting, or was stopped, before the provider answered.
	abandoned bool
}

// noteFailure takes a failure of a live call. The response is nil unless the provider gave an error of its own.
func (s *Session) noteFailure(c *call, r *response, cause error) {
	host, ended := c.out.URL.Host, c.out.Context().Err()
	if errors.Is(ended, context.DeadlineExceeded) {
		cause = fmt.Errorf("it gave no whole answer in %s", maxWait)
	}
	abandoned := errors.Is(ended, context.Canceled) && r == nil
	problem := fmt.Sprintf("the model endpoint at %s failed %s: %v", host, c.agent, cause)
	if abandoned {
		waited := time.Since(c.start).Round(100 * time.Millisecond)
		problem = fmt.Sprintf("%s stopped waiting for the model endpoint at %s after %s", c.agent, host, waited)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.noteMode(c.mode)
	err := errors.New(s.gateway.hideKeys(problem))
	s.live.failures = append(s.live.failures, failure{call: c.summary(), err: err, response: r, abandoned: abandoned})
	if r != nil && c.mode == Record {
		s.recorder.add(c, s.providerNames(c), r, nil)
	}
}

// unrecovered returns the failures that no later call made up for, the latest first. An agent that crashed abandons
// its calls, so those count only in a complete case.
func (l *liveLog) unrecovered(complete bool) (found []failure) {
	for _, failed := range slices.Backward(l.failures) {
		if (complete || !failed.abandoned) && !slices.ContainsFunc(l.answered, failed.isMadeUpBy) {
			found = append(found, failed)
		}
	}
	return found
}

// isMadeUpBy reports whether an answered call shows that the agent got over the failure. A retry always does. So does
// a fallback on another request, unless the failure left nothing that a replay could answer with.
func (f failure) isMadeUpBy(answered callSummary) bool {
	if answered.start.Before(f.call.start) {
		return false
	}
	isRetry := answered.target == f.call.target && answered.body == f.call.body
	isFallback := answered.isConversation || !f.call.isConversation
	return isRetry || isFallback && (f.response != nil || f.call.mode == Live)
}

// canBeReplayed reports whether the failure is one that an app may be meant to handle. A refused key or a wrong
// address is not: it is a mistake in how the run was set up.
func (f failure) canBeReplayed() bool {
	if f.response == nil {
		return false
	}
	setupMistakes := []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}
	refusesKey := bytes.Contains(f.response.body, []byte("API_KEY_INVALID")) // Gemini says so under status 400.
	isRedirect := f.response.status/100 == 3
	return !slices.Contains(setupMistakes, f.response.status) && !refusesKey && !isRedirect
}
