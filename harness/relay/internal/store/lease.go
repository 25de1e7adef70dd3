package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"example.com/baton/harness/internal/workflow"
)

// The errors of a [Lease].
var (
	ErrLeased     = errors.New("the task is being run elsewhere")
	ErrSuperseded = errors.New("the task has a newer job")
	ErrLeaseLost  = errors.New("another process has taken the task over")
)

// A Lease is the right to run one task. It ends unless it is renewed in time, so the task of a process that dies
// or freezes can be taken over. It is a row and no lock, so it needs no connection of its own.
//
// As a [workflow.Store], it writes only while it is held. A process that wakes up late can change nothing.
type Lease struct {
	*Store
	taskID, holder string
	term           time.Duration
	jobID          int64
}

// Acquire takes the lease of a task. jobID is the job that asks for it, or 0 for a run outside the queue.
func (s *Store) Acquire(ctx context.Context, taskID string, jobID int64, term time.Duration) (*Lease, error) {
	l := &Lease{Store: s, taskID: taskID, holder: rand.Text(), term: term}
	err := s.transact(ctx, func(tx *sql.Tx) error {
		// The update changes nothing, but it locks the row.
		lockRow := `INSERT INTO baton_runs (task_id) VALUES ($1)
			ON CONFLICT (task_id) DO UPDATE SET task_id = excluded.task_id RETURNING job_id, expires > ` + s.now()
		var isHeld bool
		err := tx.QueryRowContext(ctx, lockRow, taskID).Scan(&l.jobID, &isHeld)
		switch {
		case err != nil:
			return err
		case jobID != 0 && jobID != l.jobID:
			return ErrSuperseded
		case isHeld:
			return ErrLeased
		}
		take := `UPDATE baton_runs SET holder = $2, expires = ` + s.now() + ` + $3 WHERE task_id = $1`
		_, err = tx.ExecContext(ctx, take, taskID, l.holder, term.Milliseconds())
		return err
	})
	if err != nil {
		return nil, err
	}
	return l, nil
}

// Renew starts the lease's term again. A lease that has run out is still renewed if nobody else has taken it.
func (l *Lease) Renew(ctx context.Context) error { return l.renew(ctx, l.db) }

func (l *Lease) renew(ctx context.Context, db executor) error {
	statement := `UPDATE baton_runs SET expires = ` + l.now() + ` + $3 WHERE task_id = $1 AND holder = $2`
	renewed, err := changesRow(ctx, db, statement, l.taskID, l.holder, l.term.Milliseconds())
	if err == nil && !renewed {
		return ErrLeaseLost
	}
	return err
}

// Put is [Store.Put] in one transaction with a renewal of the lease.
func (l *Lease) Put(ctx context.Context, records ...Record) error {
	return l.transact(ctx, func(tx *sql.Tx) error {
		if err := l.renew(ctx, tx); err != nil {
			return err
		}
		return l.putAll(ctx, tx, records)
	})
}

// Release gives the lease up. If the task has stopped, its row goes too, and so does a job that still waits.
func (l *Lease) Release(ctx context.Context) error {
	return l.transact(ctx, func(tx *sql.Tx) error {
		const remove = `DELETE FROM baton_runs WHERE task_id = $1 AND holder = $2 AND job_id = $3 AND NOT EXISTS
			(SELECT 1 FROM baton_records WHERE space = $4 AND key = $1 AND tag = 'running')`
		removed, err := changesRow(ctx, tx, remove, l.taskID, l.holder, l.jobID, workflow.TaskSpace)
		if err != nil {
			return fmt.Errorf("release task %s: %w", l.taskID, err)
		}
		if removed {
			return l.deleteWaitingJob(ctx, tx, l.jobID)
		}
		const free = `UPDATE baton_runs SET holder = '', expires = 0 WHERE task_id = $1 AND holder = $2`
		_, err = tx.ExecContext(ctx, free, l.taskID, l.holder)
		return err
	})
}
