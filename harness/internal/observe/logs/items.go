package logs

import (
	"cmp"
	"context"
	"iter"
	"strings"

	"example.com/baton/harness/internal/observe/spans"
	"example.com/baton/internal/parallel"
	"example.com/baton/internal/value"
)

// An item is what will become one case.
type item struct {
	number int // its place among all items, from 0

	// Exactly one of these is set.
	conversation *record
	trace        *spans.Trace
	unread       *unread
}

// A batch is a record, with its spans if it holds any.
type batch struct {
	record
	isExport bool
	spans    []*spans.Span
	unread   *unread
}

// items yields each conversation as it is read, and each trace once it is closed.
func items(ctx context.Context, files []File) iter.Seq[item] {
	return func(yield func(item) bool) {
		count := 0
		emit := func(all ...item) bool {
			for _, next := range all {
				next.number = count
				count++
				if !yield(next) {
					return false
				}
			}
			return true
		}
		open, at := spans.NewAssembler(spans.DefaultLimits), value.Pos{}
		var panicked error
		// After a panic any trace may lack spans, so no more are judged.
		gather := func(step func() []*spans.Trace) (ready []item) {
			if panicked == nil {
				panicked = parallel.Catch(func() error { ready = itemsOf(step()); return nil })
			}
			if panicked != nil {
				return []item{{unread: &unread{pos: at, cause: "not judged", detail: panicked.Error()}}}
			}
			return ready
		}
		for b := range parallel.Map(ctx, allRecords(files), decode) {
			ready := []item{{conversation: &b.record}}
			if at = b.pos; b.isExport {
				ready = gather(func() []*spans.Trace { return open.Add(b.spans, b.pos, len(b.data)) })
			}
			if b.unread != nil {
				ready = append(ready, item{unread: b.unread})
			}
			if !emit(ready...) {
				return
			}
		}
		emit(gather(open.Close)...)
	}
}

func itemsOf(traces []*spans.Trace) []item {
	all := make([]item, len(traces))
	for i, t := range traces {
		all[i].trace = t
	}
	return all
}

func allRecords(files []File) iter.Seq[record] {
	return func(yield func(record) bool) {
		for _, file := range files {
			at, more := value.Pos{File: file.Name, Line: 1}, true
			err := parallel.Catch(func() error {
				records(file.Name, file)(func(r record) bool {
					at, more = r.pos, yield(r)
					return more
				})
				return nil
			})
			if !more || err != nil && !yield(record{pos: at, err: err}) {
				return
			}
		}
	}
}

func decode(r record) batch {
	b := batch{record: r, isExport: r.err == nil && (r.isProtobuf || isExport(r.data))}
	if !b.isExport {
		return b
	}
	read := spans.Decode
	if r.isProtobuf {
		read = spans.DecodeProtobuf
	}
	err := parallel.Catch(func() (err error) {
		b.spans, err = read(r.data)
		return err
	})
	if err != nil {
		b.spans = spans.Lost(r.data)
		b.unread = &unread{
			pos: r.pos, cause: "these spans are not OTLP", detail: err.Error(),
			fix: "write them as the Collector's file exporter does",
		}
	}
	return b
}

func (i item) pos() value.Pos {
	if i.trace != nil {
		return i.trace.Pos
	}
	return i.conversation.pos
}

func (i item) read() (Subject, *unread) {
	switch {
	case i.unread != nil:
		return Subject{}, i.unread
	case i.trace != nil:
		s := Subject{ID: i.trace.ID, Kind: KindTrace, Pos: i.trace.Pos, Files: i.trace.Files}
		if i.trace.Late {
			s.ID += " at " + s.Pos.String() // The trace has a case already.
		}
		s.Session, s.Problem = i.trace.Session()
		return s, nil
	}
	parsed, session, problem := readRecord(*i.conversation)
	at := i.conversation.pos
	s := Subject{ID: i.conversation.name(), Kind: KindLog, Pos: at, Files: []string{at.File}}
	if id := (value.Loc{"id"}).In(parsed); !value.Blank(id) {
		s.ID = value.Text(id)
	}
	if s.Session = session; session == nil {
		s.Problem = spans.HeldByProvider
	}
	return s, problem
}

// Find returns the trace or the conversation that has this id, or whose trace id alone starts with it.
func Find(ctx context.Context, files []File, id string) (Subject, error) {
	var found []Subject
	var firstUnread *unread
	for next := range items(ctx, files) {
		if next.trace != nil && !strings.HasPrefix(next.trace.ID, strings.ToLower(id)) {
			continue
		}
		switch s, problem := next.read(); {
		case problem != nil:
			firstUnread = cmp.Or(firstUnread, problem)
		case next.trace != nil || s.ID == id:
			found = append(found, s)
		}
	}
	at := value.Pos{File: files[0].Name}
	switch {
	case ctx.Err() != nil:
		return Subject{}, ctx.Err()
	case len(found) == 0 && firstUnread != nil:
		return Subject{}, firstUnread.error()
	case len(found) == 0:
		return Subject{}, at.Errorf("no trace has the id %q", id).WithFix("take the id from `baton audit`")
	case len(found) > 1:
		return Subject{}, at.Errorf("%q fits both %s and %s", id, found[0].ID, found[1].ID)
	case found[0].Problem != nil:
		return Subject{}, NotJudged(found[0].Pos, found[0].Problem)
	}
	return found[0], nil
}
