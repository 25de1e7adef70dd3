package workflow

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/relay/task"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// Finish judges an attempt's reply, and stores the hop's audit record together with all its effects on the task.
// Afterwards the attempt's Handoff.Step tells what the reply did.
//
// An attempt has no effect if the task has since moved on, as when another process has taken the hop over.
// One with an inner task that has not stopped yet is put back into the queue.
func (t *Tasks) Finish(ctx context.Context, a *Attempt) error {
	_, err := t.update(ctx, a.TaskID, func(s *state) error {
		st := s.Queue.find(func(st *step) bool {
			return st.Running && st.ID == a.step.ID && st.Deliveries == a.step.Deliveries
		})
		if st == nil {
			return nil
		}
		st.Running = false
		st.Interrupted = false
		st.InnerChoice = undecided
		if a.Kind() == ToWorkflow && a.reply == nil {
			st.RetryAt = a.inner.retryAt
			return nil
		}
		s.Task.Hops++
		s.Limits.Unattended++
		hop := t.applyReply(s, st, a)
		key := fmt.Sprintf("%09d", hop.Number)
		s.attached = append(s.attached, Record{Space: hopSpace + s.Task.ID, Key: key, Body: value.JSON(hop)})
		return nil
	})
	return err
}

// applyReply is what a hop does to its task. It judges the reply, merges it if it is sound, and queues what follows.
func (t *Tasks) applyReply(s *state, st *step, a *Attempt) task.Hop {
	hop := a.record
	hop.Number = s.Task.Hops
	if a.Kind() == Rejected {
		return fail(st, hop, "")
	}
	crash := cmp.Or(a.reply.Reply, &trace.Reply{}).Crash
	hide := t.Secrets.Redactor(a.reply.Value, crash, s.Fields.Values.nest())
	hop.Reply = hide.Value(a.reply.Value)
	if a.cancelled || s.Task.Status == task.Cancelled {
		hop.Status = task.HopCancelled
		return hop
	}

	delivery := trace.Unobserved(a.Role.Name, a.Handoff.Content, a.reply.Value)
	delivery.End.Crash = crash
	outcome, words := outcomeOf(delivery, a.Contracts)
	words = hide.Text(words)
	evidence := new(*a.Handoff.Step)
	evidence.Refused = st.Refused
	var change write
	if outcome == naming.Done {
		change = s.previewReply(st, a, hop.Reply, evidence)
	}
	a.Handoff.Step = evidence
	hop.Findings = slices.Concat(hop.Findings, t.judgeReply(a, delivery))
	for i, finding := range hop.Findings {
		hop.Findings[i].Message = hide.Text(finding.Message)
		hop.Findings[i].Value = hide.Text(finding.Value)
	}
	if outcome == naming.Failed && t.scheduleRetry(st, s.workflow.Roles[st.Role], &s.Limits) {
		hop.Status = task.HopFailed
		return hop
	}
	if outcome == naming.Failed || result.FirstBroken(hop.Findings) != nil {
		return fail(st, hop, words)
	}
	if a.inner != nil {
		s.approvals.followInner(a.Role, a.inner.approvals, outcome == naming.Done)
	}

	s.Limits.ByDigest[a.digest] = hop.Number
	if outcome == naming.Asked {
		hop.Status = task.HopAsked
		s.ask(st, a.Role, words)
		return hop
	}
	hop.Status = task.HopOK
	hop.Wrote = s.Fields.apply(change)
	hop.Reply = s.Fields.withArtifactRefs(hop.Reply)
	s.Reports.record(st, hop.Reply)
	s.Stages.saveCheckpoint(st, a, hop)
	s.advance(st, evidence.Next, hop.Reply)
	return hop
}

// scheduleRetry counts a failure of a step's agent, and reports whether the role's policy allows another attempt.
func (t *Tasks) scheduleRetry(st *step, role *project.Role, limits *hopLimits) bool {
	policy := role.Retry
	st.Failures++
	if st.Failures >= policy.Attempts {
		return false
	}
	// The policy bounds the attempts, so only the last one counts against max_hops.
	limits.Unattended--
	if !t.NoBackoff {
		st.RetryAt = time.Now().Add(policy.Wait(st.Failures)).UTC()
	}
	return true
}

// previewReply returns the write that a finished agent's reply asks for. It notes in evidence what is wrong with
// that write and where the reply leads, so that the rules can judge the reply before it is merged.
func (s *state) previewReply(st *step, a *Attempt, reply any, evidence *trace.Step) write {
	fields, problems := flatten(value.AsObject(reply))
	// What an agent only echoes from its packet is no write.
	shown := fieldTable{Values: a.given}
	maps.DeleteFunc(fields, func(field string, v any) bool {
		return shown.holds(field, v) && (v != nil || a.Role.MayRead(field))
	})
	change := write{role: a.Role, base: a.base, fields: fields, isReply: true}

	evidence.Finished = true
	evidence.Malformed = slices.Concat(problems, s.Fields.schemaProblems(change))
	evidence.Refused = slices.Concat(evidence.Refused, s.Fields.refusals(change))
	evidence.Named = namedRoles(reply)
	evidence.Next = route(a.Role, st, evidence.Named)
	goesOn := slices.ContainsFunc(evidence.Next, func(to string) bool { return to != project.End })
	if len(evidence.Next) == 0 || goesOn {
		return change
	}
	evidence.Unanswered = st.Question
	if len(s.Queue.Steps) == 1 {
		evidence.Reported = maps.Clone(s.Reports.ByRole)
		evidence.Reported[a.Role.Name] = s.Reports.earlier(st, reply)
	}
	return change
}

// fail marks a hop and its step as failed. words is what the agent said, which a broken rule goes before.
func fail(st *step, hop task.Hop, words string) task.Hop {
	hop.Status = task.HopFailed
	st.Failure = fmt.Sprintf("hop %d: %s failed: %s", hop.Number, hop.To, cmp.Or(words, "it gave no reason"))
	if f := result.FirstBroken(hop.Findings); f != nil {
		st.Failure = fmt.Sprintf("hop %d: %s: %s", hop.Number, f.Rule, f.Message)
	}
	return hop
}
