package reply

import "slices"

// A workState says whether the text so far has reported its work as done.
type workState bool

const workDone workState = true

// findRequests fills in what a sentence asks for on its own, and returns the state of the work after it.
func (s *sentence) findRequests(work workState) workState {
	var matches []match
	for i := range s.tokens {
		s.grammar.cuePatterns.matchesAt(s.tokens, i, func(m match) {
			if !s.tokens.is(i, conditional) || m.cue == courtesy {
				matches = append(matches, m)
			}
		})
	}

	polite := span{len(s.tokens), len(s.tokens)}
	for _, m := range matches {
		switch {
		case m.cue == finished && !s.isQuestion && !s.isDenied(m):
			work = workDone
		case m.cue == withdraws:
			return work
		case m.cue == courtesy, m.cue == offer && work == workDone:
			polite.start = min(polite.start, s.courtesyStart(m))
		}
	}
	if work == workDone && s.isHypothetical() {
		return work
	}

	for _, m := range matches {
		if m.start < polite.start && s.counts(m, work) {
			s.addRequest(m)
		}
	}
	return work
}

// isDenied reports whether a match follows a negative, as in "No refund has been issued".
func (s *sentence) isDenied(m match) bool {
	return s.tokens[max(0, m.start-maxGap):m.start].has(negative)
}

// isHypothetical reports whether a sentence depends on a condition that it opens with.
func (s *sentence) isHypothetical() bool {
	return s.tokens.is(s.tokens.skip(0, filler|conjunction|punctuation), condition)
}

// courtesyStart returns where the part of the sentence starts that a courtesy governs. That is all of "Send the id if
// you need more help", but only the second half of "Send the id, and tell me if you need more help".
func (s *sentence) courtesyStart(m match) int {
	for i := m.start - 1; i >= max(0, m.start-maxGap); i-- {
		if s.tokens.is(i, conjunction) {
			return i
		}
	}
	return 0
}

// counts reports whether a match means in this sentence what its cue says.
func (s *sentence) counts(m match, work workState) bool {
	before := s.tokens.beforeFillers(m.start)
	switch m.cue {
	case commandsRecord, commandsID:
		// A bare verb in a list is a step of a plan. After "and" it shares the subject of the verb before it.
		standsAlone := before < 0 || s.tokens.is(before, punctuation)
		return s.tokens.is(m.start, addressed) || standsAlone && s.line.kind != listItem
	case asksWhich:
		return s.isQuestion || before < 0
	case asksInQuestion, asksIfApproved:
		return s.isQuestion
	case lacksRecord, lacksID:
		return !s.isQuestion || s.hasLaterClause(m)
	case requiresID:
		return work != workDone && (!s.isQuestion || s.hasLaterClause(m))
	case asksForApproval:
		return !s.isDenied(m)
	case asksOther:
		return s.isQuestion || s.tokens.is(m.start, address)
	case offer:
		return s.isQuestion
	case courtesy, finished:
		return false
	}
	return true
}

// hasLaterClause reports whether the question mark may belong to a clause after the match, as it does in "The id is
// missing, so what now?".
func (s *sentence) hasLaterClause(m match) bool {
	rest := s.tokens[m.end:min(m.end+maxObjects, len(s.tokens))]
	return slices.ContainsFunc(rest, func(t token) bool { return t.word == "," || t.word == ";" || t.word == ":" })
}

func (s *sentence) addRequest(m match) {
	if m.objectsFirst {
		m.objects, m.hasObjects = s.subjectBefore(m.start), true
	}
	switch m.cue {
	case introduces:
		s.introduced = append(s.introduced, s.readObjects(m.objects, m.cue).objects...)
		return
	case asksForApproval, asksIfApproved:
		s.wantsApproval = true
	case asksForPrevious:
		s.refers |= toPrevious
	case asksForFollowing:
		s.refers |= toList
	}
	if !m.hasObjects {
		s.requests = true
		return
	}

	found := s.readObjects(m.objects, m.cue)
	s.objects = append(s.objects, found.objects...)
	s.refers |= found.refers
	s.requests = s.requests || len(found.objects) > 0 || found.refers != 0
}

// subjectBefore returns the noun phrases that stand before a wording such as "is missing".
func (s *sentence) subjectBefore(end int) span {
	ts := s.tokens
	start, lastPhrase := end, -1
	for ; start > max(0, end-maxObjects); start-- {
		i := start - 1
		switch {
		case ts.word(i) == ")":
			start = ts.openingBracket(i) + 1
		case ts.is(i, conjunction):
			lastPhrase = max(lastPhrase, start)
		case ts.word(i) == "," && (lastPhrase >= 0 || isUnspacedWord(ts.word(end))):
			// The comma is part of an enumeration.
		case ts.is(i, punctuation|opener|condition):
			return span{start, end}
		case ts.is(i, verb|pronoun) && !ts.is(i, determiner):
			// In "I have the invoice id and the customer id is missing", the first phrase belongs to the first verb.
			return span{max(start, lastPhrase), end}
		}
	}
	return span{start, end}
}

// openingBracket returns the index of the bracket that the one at i closes, or i if there is none nearby.
func (ts tokens) openingBracket(i int) int {
	for at := i; at >= max(0, i-maxObjects); at-- {
		if ts.word(at) == "(" {
			return at
		}
	}
	return i
}
