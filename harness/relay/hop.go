package relay

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/relay/internal/store"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// deliver checks a hop's packet and, if it is sound, runs the agent on it.
func (r *Relay) deliver(ctx context.Context, l *leg, proceed func() error) (err error) {
	l.record.Started = time.Now().UTC()
	l.record.Findings = r.judge(l.Handoff, l.Contracts)
	if result.FirstBroken(l.record.Findings) != nil {
		return nil
	}
	var reply trace.Event
	if l.Role.Inner != nil {
		reply, err = r.delegate(ctx, l, proceed)
	} else {
		reply, err = r.host.Deliver(ctx, l.Delivery)
	}
	l.reply = &reply
	l.record.Seconds = time.Since(l.record.Started).Seconds()
	return err
}

// record stores a hop together with all its effects. A handoff id that is no longer under way has
// been recorded before, and has no second effect.
func (r *Relay) record(ctx context.Context, l *leg) error {
	var hop Hop
	_, err := r.update(ctx, l.record.TaskID, func(s *state) error {
		hop = Hop{}
		i := slices.IndexFunc(s.Queue, func(st *step) bool { return st.ID == l.HandoffID && st.Running })
		if i < 0 {
			return nil
		}
		s.Task.Hops++
		s.Spent++
		hop = r.settle(s, s.Queue[i], l)
		s.with = append(s.with, store.Record{Space: hopSpace + s.Task.ID, Key: fmt.Sprintf("%09d", hop.Number), Body: value.JSON(hop)})
		return nil
	})
	if err != nil || hop.Number == 0 || r.host.Recorded == nil {
		return err
	}
	return r.host.Recorded(ctx, hop, l.Delivery)
}

// settle judges a reply, merges it if it is ok, and moves the task on.
func (r *Relay) settle(s *state, st *step, l *leg) Hop {
	hop := l.record
	hop.Number, st.Running = s.Task.Hops, false
	if l.reply == nil {
		return fail(st, hop, "")
	}
	hide := r.hider(l.reply.Value, s.Values.nest())
	hop.Reply = hide.Value(l.reply.Value)
	if s.Task.Status == Cancelled {
		hop.Status = hopCancelled
		return hop
	}

	judged := new(*l.Handoff.Step)
	judged.Refused = st.Refused
	answered := trace.Unobserved(l.Role.Name, l.Handoff.Content, l.reply.Value)
	answered.End.Crash = cmp.Or(l.reply.Reply, &trace.Reply{}).Crash
	l.Handoff.Step, l.Handoff.Receiver = judged, []*trace.Delivery{answered}
	outcome, words := outcomeOf(answered, l.Contracts)
	words = hide.Text(words)
	var change write
	if outcome == naming.Done {
		change = s.weigh(st, l, hop.Reply, judged)
	}
	returned := l.Handoff
	returned.Supplied = true // The packet was judged before it was delivered.
	hop.Findings = slices.Concat(hop.Findings, r.judge(returned, l.Contracts))
	for i, f := range hop.Findings {
		hop.Findings[i].Message, hop.Findings[i].Value = hide.Text(f.Message), hide.Text(f.Value)
	}
	if outcome == naming.Failed || result.FirstBroken(hop.Findings) != nil {
		return fail(st, hop, words)
	}

	s.Visited[l.digest] = hop.Number
	if outcome == naming.Asked {
		hop.Status = hopAsked
		s.ask(st, l.Role, words)
		return hop
	}
	hop.Status, hop.Wrote = hopOK, s.apply(change)
	hop.Reply = s.byReference(hop.Reply)
	s.checkpoint(st, l, hop)
	s.advance(st, judged.Next, hop.Reply)
	return hop
}

// weigh works out what a finished agent's reply would change and where it leads, for the rules.
func (s *state) weigh(st *step, l *leg, reply any, judged *trace.Step) write {
	object, _ := reply.(map[string]any)
	fields, problems := flatten(object)
	// What an agent only echoes is no write.
	seen := state{Values: l.given}
	maps.DeleteFunc(fields, func(field string, v any) bool { return seen.holds(field, v) && (v != nil || l.Role.MayRead(field)) })
	change := write{role: l.Role, base: l.base, fields: fields, reply: true}

	judged.Finished = true
	judged.Malformed = slices.Concat(problems, s.misfits(change))
	judged.Refused = slices.Concat(judged.Refused, s.refusals(change))
	judged.Named = named(object["to_agent"])
	judged.Next = route(l.Role, st, judged.Named)
	if len(judged.Next) > 0 && !slices.ContainsFunc(judged.Next, func(to string) bool { return to != project.End }) {
		judged.Unanswered = st.Question
		if len(s.Queue) == 1 {
			judged.Owed = maps.Clone(s.Owed)
			delete(judged.Owed, l.Role.Name)
		}
	}
	return change
}

// byReference returns a merged reply with references in place of its artifacts' content.
func (s *state) byReference(reply any) any {
	artifacts, _ := value.Loc{"artifacts"}.In(reply).(map[string]any)
	for key := range artifacts {
		reply = value.Set(reply, value.Loc{"artifacts", key}, s.Values["artifacts."+key])
	}
	return reply
}

func fail(st *step, hop Hop, words string) Hop {
	hop.Status = hopFailed
	st.Failure = fmt.Sprintf("hop %d: %s failed: %s", hop.Number, hop.To, cmp.Or(words, "it gave no reason"))
	if f := result.FirstBroken(hop.Findings); f != nil {
		st.Failure = fmt.Sprintf("hop %d: %s: %s", hop.Number, f.Rule, f.Message)
	}
	return hop
}
