package store

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/workflow"
	"example.com/baton/harness/relay/internal/storetest"
)

// A lease of this term has run out by the time that it is returned.
const expired = -time.Second

func runningTask(version int) Record {
	return Record{Space: workflow.TaskSpace, Key: "t", Version: version, Tag: "running", NeedsRun: version == 0}
}

// jobIDs returns the jobs that wait for a worker.
func jobIDs(t *testing.T, s *Store) (ids []int64) {
	rows, err := s.db.QueryContext(t.Context(), `SELECT id FROM river_job WHERE state = 'available' ORDER BY id`)
	must(t, err)
	defer rows.Close()
	for rows.Next() {
		var id int64
		must(t, rows.Scan(&id))
		ids = append(ids, id)
	}
	must(t, rows.Err())
	return ids
}

func TestALeaseHasOneHolder(t *testing.T) {
	storetest.Each(t, func(t *testing.T, address string) {
		g, ctx := NewWithT(t), t.Context()
		first, second := open(t, address), open(t, address)
		must(t, first.Put(ctx, runningTask(0)))
		stale, err := first.Acquire(ctx, "t", 0, expired)
		must(t, err)
		current, err := second.Acquire(ctx, "t", 0, time.Hour)
		must(t, err)

		g.Expect(stale.Put(ctx, runningTask(1))).To(MatchError(ErrLeaseLost))
		g.Expect(stale.Renew(ctx)).To(MatchError(ErrLeaseLost))
		must(t, stale.Release(ctx))
		g.Expect(first.Acquire(ctx, "t", 0, time.Hour)).Error().To(MatchError(ErrLeased))

		must(t, current.Put(ctx, runningTask(1)))
		must(t, current.Release(ctx))
		g.Expect(first.Acquire(ctx, "t", 0, time.Hour)).Error().NotTo(HaveOccurred())
	})
}

func TestAJobStandsAndFallsWithItsTask(t *testing.T) {
	storetest.Each(t, func(t *testing.T, address string) {
		g, ctx, s := NewWithT(t), t.Context(), open(t, address)
		must(t, s.Put(ctx, runningTask(0)))
		g.Expect(s.Put(ctx, runningTask(0))).To(MatchError(workflow.ErrStale))
		g.Expect(jobIDs(t, s)).To(HaveLen(1), "a write that is refused queues nothing")

		lease, err := s.Acquire(ctx, "t", 0, time.Hour)
		must(t, err)
		must(t, lease.Put(ctx, Record{Space: workflow.TaskSpace, Key: "t", Version: 1, Tag: "done"}))
		must(t, lease.Release(ctx))
		g.Expect(jobIDs(t, s)).To(BeEmpty(), "a task that was run outside the queue leaves no job behind")
	})
}

func TestRescueQueuesOnlyAnAbandonedTask(t *testing.T) {
	storetest.Each(t, func(t *testing.T, address string) {
		g, ctx, s := NewWithT(t), t.Context(), open(t, address)
		must(t, s.Put(ctx, runningTask(0)))
		must(t, s.Rescue(ctx))
		jobs := jobIDs(t, s)
		g.Expect(jobs).To(HaveLen(1), "the task's job is still waiting")

		_, err := s.db.ExecContext(ctx, `UPDATE river_job SET state = 'running'`)
		must(t, err)
		lease, err := s.Acquire(ctx, "t", jobs[0], time.Hour)
		must(t, err)
		must(t, s.Rescue(ctx))
		g.Expect(jobIDs(t, s)).To(BeEmpty(), "the task's worker is alive")

		lease.term = expired
		must(t, lease.Renew(ctx))
		must(t, s.Rescue(ctx))
		g.Expect(jobIDs(t, s)).To(HaveLen(1))
		g.Expect(s.Acquire(ctx, "t", jobs[0], time.Hour)).Error().To(MatchError(ErrSuperseded))
	})
}

func TestAFrozenTransactionDoesNotKeepItsTask(t *testing.T) {
	storetest.EachPostgres(t, func(t *testing.T, address string) {
		t.Parallel()
		ctx, frozen := t.Context(), open(t, address)
		lease, err := frozen.Acquire(ctx, "t", 0, expired)
		must(t, err)
		tx, err := frozen.db.BeginTx(ctx, nil)
		must(t, err)
		must(t, lease.renew(ctx, tx))

		_, err = open(t, address).Acquire(ctx, "t", 0, time.Hour)
		must(t, err)
		NewWithT(t).Expect(tx.Commit()).NotTo(Succeed())
	})
}
