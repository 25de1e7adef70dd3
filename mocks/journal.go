package mocks

// maxJournalBytes bounds a journal of large calls, which its count alone would not.
const maxJournalBytes = 64 << 20

// A journal is a queue of the latest calls.
type journal struct {
	entries []entry
	bytes   int
}

type entry struct {
	call *Call
	size int
}

// add appends a call, and drops the oldest ones until the journal is within its limits.
func (j *journal) add(e entry, limit int) {
	j.entries = append(j.entries, e)
	j.bytes += e.size
	for len(j.entries) > limit || j.bytes > maxJournalBytes {
		j.bytes -= j.entries[0].size
		j.entries[0] = entry{} // The slice's array would keep the call alive.
		j.entries = j.entries[1:]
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
