package mocks

import "example.com/baton/harness/trace"

// maxJournalBytes bounds a journal of large calls, which its count alone would not.
const maxJournalBytes = 64 << 20

// journal is a queue of the latest calls.
type journal struct {
	entries []entry
	bytes   int
}

type entry struct {
	call *Call
	size int
}

func (j *journal) add(e entry, limit int) {
	j.entries, j.bytes = append(j.entries, e), j.bytes+e.size
	for len(j.entries) > limit || j.bytes > maxJournalBytes {
		j.bytes -= j.entries[0].size
		j.entries[0], j.entries = entry{}, j.entries[1:]
	}
}

// Journal returns the latest calls, oldest first, up to [Options.Journal] of them.
func (m *Mock) Journal() []*Call {
	m.mu.Lock()
	defer m.mu.Unlock()
	calls := make([]*Call, len(m.journal.entries))
	for i, e := range m.journal.entries {
		calls[i] = e.call
	}
	return calls
}

func (m *Mock) record(x *exchange) {
	if limit := m.options.Journal; limit > 0 {
		m.journal.add(entry{x.call, x.size}, limit)
	}
	if m.options.Record != nil {
		m.options.Record(trace.Event{Kind: trace.Called, Agent: x.agent, Call: x.call})
	}
}
