package spans

import (
	"container/list"
	"fmt"
	"slices"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"example.com/baton/internal/value"
)

// Limits bounds what an [Assembler] holds.
type Limits struct {
	// Quiet is how many bytes of input must pass without a span of a whole trace before that trace is closed.
	Quiet int64
	// Held is how many bytes the open traces may take. Beyond it, the one that has waited longest is closed.
	Held int
}

// DefaultLimits are the limits that the manual states.
var DefaultLimits = Limits{Quiet: 64 << 20, Held: 256 << 20}

// Trace is the spans that share a trace id.
type Trace struct {
	// ID is the trace id, in hexadecimal.
	ID string
	// Pos is where its first span stands.
	Pos value.Pos
	// Files names each file that holds a span of it.
	Files []string
	// Late says that these spans came after their trace had been closed.
	Late bool

	id      pcommon.TraceID
	spans   map[pcommon.SpanID]*Span
	awaited map[pcommon.SpanID]bool // the parents that have not come
	size    int
	seenAt  int64 // how much input had been read at its latest span
	// evicted is set if it was closed early, to stay within the limits.
	evicted *Problem

	queue *list.List
	place *list.Element
}

// An Assembler gathers the spans of each trace, which an export spreads over many batches. Nothing marks the end of
// a trace, so it counts as closed once no span lacks its parent and no span has come for a while.
type Assembler struct {
	limits Limits
	open   map[pcommon.TraceID]*Trace
	// These hold the open traces, with the one that has waited longest first.
	whole, partial list.List
	closed         map[pcommon.TraceID]bool // those that showed agents at work
	read           int64
	held           int
}

// NewAssembler returns an assembler with no traces.
func NewAssembler(limits Limits) *Assembler {
	return &Assembler{limits: limits, open: map[pcommon.TraceID]*Trace{}, closed: map[pcommon.TraceID]bool{}}
}

// Add takes the spans of one document of so many bytes, and returns the traces that are now closed.
func (a *Assembler) Add(spans []*Span, at value.Pos, bytes int) (closed []*Trace) {
	a.read += int64(bytes)
	for _, s := range spans {
		a.add(s, at)
	}
	for a.whole.Len() > 0 && (a.read-oldest(&a.whole).seenAt > a.limits.Quiet || a.held > a.limits.Held) {
		closed = a.close(oldest(&a.whole), closed)
	}
	for a.held > a.limits.Held {
		t := oldest(&a.partial)
		const cause = "the trace was still open when the open traces came to %d MiB"
		t.evicted = &Problem{Cause: fmt.Sprintf(cause, a.limits.Held>>20), Fix: inOrder}
		closed = a.close(t, closed)
	}
	return closed
}

// Close returns the traces that are still open at the end of the input.
func (a *Assembler) Close() (closed []*Trace) {
	for _, queue := range []*list.List{&a.whole, &a.partial} {
		for queue.Len() > 0 {
			closed = a.close(oldest(queue), closed)
		}
	}
	return closed
}

func oldest(queue *list.List) *Trace { return queue.Front().Value.(*Trace) }

func (a *Assembler) add(s *Span, at value.Pos) {
	t := a.open[s.traceID]
	if t == nil {
		t = &Trace{
			ID: s.traceID.String(), Pos: at, Late: a.closed[s.traceID], id: s.traceID,
			spans: map[pcommon.SpanID]*Span{}, awaited: map[pcommon.SpanID]bool{},
		}
		a.open[s.traceID] = t
	} else {
		t.queue.Remove(t.place)
	}
	if t.spans[s.id] == nil { // An exporter that retries sends a span twice.
		t.spans[s.id] = s
		delete(t.awaited, s.id)
		if !s.parent.IsEmpty() && !s.startsService && t.spans[s.parent] == nil {
			t.awaited[s.parent] = true
		}
		size := s.size()
		t.size += size
		a.held += size
	}
	if !slices.Contains(t.Files, at.File) {
		t.Files = append(t.Files, at.File)
	}
	t.seenAt = a.read
	t.queue = &a.whole
	if len(t.awaited) > 0 {
		t.queue = &a.partial
	}
	t.place = t.queue.PushBack(t)
}

// close forgets a trace, and appends it to closed unless it is about something else than agents.
func (a *Assembler) close(t *Trace, closed []*Trace) []*Trace {
	t.queue.Remove(t.place)
	delete(a.open, t.id)
	a.held -= t.size
	for _, s := range t.spans {
		if s.kind == agentSpan || s.kind == modelSpan || s.kind == toolSpan || s.sign != nil {
			a.closed[t.id] = true
			return append(closed, t)
		}
	}
	return closed
}
