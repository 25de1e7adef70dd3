package golden

import (
	"errors"
	"slices"
	"time"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/result"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// The three files of a handoff, within its folder.
const (
	HandoffFile = "handoff"
	WritesFile  = "writes"
	ReplyFile   = "reply"
)

// replyContent is what reply.json holds.
type replyContent struct {
	snapshot.Reply `yaml:",inline"`
	// Recorded is there only if one of the files holds a time of an agent's making.
	Recorded *recorded `json:"recorded,omitzero" yaml:"recorded"`
	// Constants lists the UUIDs in the files that a second run repeated.
	Constants []string `json:"constants,omitempty" yaml:"constants"`
}

// recorded is the span of the run that a golden was recorded from, in RFC 3339.
type recorded struct {
	From string `json:"from" yaml:"from,required"`
	To   string `json:"to" yaml:"to,required"`
}

// Snapshot reads the golden in one folder of the store.
func (s *Store) Snapshot(folder string) (*snapshot.Snapshot, error) {
	g, err := ReadSnapshot(folder, s.Read)
	if err == nil && g.ReplyPos.File == "" {
		g.ReplyPos = value.Pos{File: File(folder + "/" + ReplyFile)}
	}
	return g, err
}

// ReadSnapshot makes a golden from the files of a folder. read returns nil for a file that does not exist.
func ReadSnapshot(folder string, read func(name string) (*value.Node, error)) (*snapshot.Snapshot, error) {
	handoff, badHandoff := read(folder + "/" + HandoffFile)
	writes, badWrites := read(folder + "/" + WritesFile)
	reply, badReply := read(folder + "/" + ReplyFile)
	if err := errors.Join(badHandoff, badWrites, badReply); err != nil {
		return nil, err
	}
	if handoff == nil || writes == nil {
		return &snapshot.Snapshot{Missing: true}, nil
	}
	g := &snapshot.Snapshot{Handoff: handoff.Value, HandoffPos: handoff.Pos, WritesPos: writes.Pos}
	if err := value.Decode(writes, &g.Writes); err != nil || reply == nil {
		return g, err
	}
	return g, decodeReply(reply, g)
}

func decodeReply(file *value.Node, g *snapshot.Snapshot) error {
	var content replyContent
	if err := value.Decode(file, &content); err != nil {
		return err
	}
	g.ReplyPos, g.Constants = file.Pos, content.Constants
	switch content.Outcome {
	case "":
	case naming.Done, naming.Asked, naming.Failed:
		g.Reply = &content.Reply
	default:
		return file.Pos.Errorf("the outcome %q is none of done, asked and failed", content.Outcome)
	}
	if content.Recorded == nil {
		return nil
	}
	began, badBegan := time.Parse(time.RFC3339, content.Recorded.From)
	ended, badEnded := time.Parse(time.RFC3339, content.Recorded.To)
	if badBegan != nil || badEnded != nil {
		return file.Pos.Errorf("the times under recorded are no timestamps").WithFix("record it again with --update")
	}
	g.Clock = &snapshot.Clock{Began: began, Ended: ended}
	return nil
}

// Record writes a run's snapshot as the golden in a folder, and returns the files that it wrote. A file
// with no real difference is left untouched, so that a review shows only what has changed. One that
// cannot be read is replaced.
func (s *Store) Record(folder string, run *snapshot.Snapshot, c snapshot.Comparer) ([]result.Update, error) {
	old, err := s.Snapshot(folder)
	isNew := err != nil || old.Missing
	var diff snapshot.Diff
	if !isNew {
		diff = c.Compare(old, run)
	}
	reply := replyContent{Constants: run.Constants}
	if !isNew && run.Constants == nil { // Until a second run has told them, the old ones stand.
		reply.Constants = c.SharedUUIDs(run, old.Constants)
	}
	if run.Reply != nil {
		reply.Reply = *run.Reply
	}
	if c.NeedsClock(run) {
		reply.Recorded = &recorded{run.Clock.Began.Format(time.RFC3339), run.Clock.Ended.Format(time.RFC3339)}
	}
	hasReply := run.Reply != nil || reply.Recorded != nil || len(reply.Constants) > 0
	lostReply := !isNew && (run.Reply == nil && old.Reply != nil || len(reply.Constants) < len(old.Constants))
	hasNewConstants := !isNew && !slices.Equal(reply.Constants, old.Constants)
	lacksReply := !isNew && (run.Reply != nil && old.Reply == nil || reply.Recorded != nil && old.Clock == nil)
	lacksTurns := !isNew && run.HasTurns() && !old.HasTurns()
	hasChanged := !isNew && (!diff.IsEmpty() || !slices.Equal(old.Prompt(), run.Prompt()))
	// The files may share a minted value, and they share one clock. Then all must come from one run.
	writeAll := isNew || (hasChanged || lacksReply || lacksTurns || hasNewConstants) && c.HoldsMinted(run)

	// An app's messages are never compared. They are renewed with its prompt and with any real change, or they would
	// contradict those.
	hasOldMessages := hasChanged && value.Loc{project.Transcript}.In(run.Handoff) != nil

	isReplyDue := writeAll || lacksReply || lostReply || hasNewConstants || len(diff.Reply) > 0

	// The handoff goes last, since it is what shows that a golden is there.
	files := []struct {
		name    string
		content any
		diff    []value.Difference
		isDue   bool
	}{
		{ReplyFile, reply, diff.Reply, hasReply && isReplyDue},
		{WritesFile, run.Writes, diff.InWrites(), writeAll || lacksTurns || len(diff.Writes) > 0},
		{HandoffFile, run.Handoff, diff.Handoff, writeAll || hasOldMessages || len(diff.Handoff) > 0},
	}
	var updates []result.Update
	for _, file := range files {
		name := folder + "/" + file.name
		if !file.isDue || s.holds(name, file.content) {
			continue
		}
		update := result.Update{File: File(name), Created: isNew || !s.Has(name), Diff: file.diff}
		if err := s.Write(name, file.content); err != nil {
			return updates, err
		}
		updates = append([]result.Update{update}, updates...)
	}
	if lostReply && !hasReply { // Nobody receives the handoff any more, and the file has nothing else to hold.
		stale := folder + "/" + ReplyFile
		return append(updates, result.Update{File: File(stale), Removed: true}), s.Remove(stale)
	}
	return updates, nil
}

// holds reports whether a golden has exactly this content already.
func (s *Store) holds(name string, content any) bool {
	data, err := s.ReadBytes(name)
	return err == nil && string(data) == string(value.Pretty(content))
}
