package store

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"os"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"example.com/baton/harness/internal/workflow"
)

// RunTask is the one kind of job. It makes a task's hops until the task stops.
type RunTask struct {
	TaskID string `json:"task_id"`
}

// Kind names the job for River.
func (RunTask) Kind() string { return "baton_run_task" }

const queueName = "baton"

// A task that has lost its server goes before those that have never had one.
const (
	rescuePriority = 1
	normalPriority = 2
)

const rescueBatch = 200

// NewWorker returns a River client that works up to limit jobs at a time once it is started.
func (s *Store) NewWorker(limit int, worker river.Worker[RunTask]) (*river.Client[*sql.Tx], error) {
	workers := river.NewWorkers()
	river.AddWorker(workers, worker)
	return river.NewClient(wakingDriver{s.riverDriver(s.db), s.queued}, &river.Config{
		Workers: workers,
		Queues:  map[string]river.QueueConfig{queueName: {MaxWorkers: min(limit, river.QueueNumWorkersMax)}},
		// Each agent has a time limit of its own. River's only lets it clear away the jobs of dead servers.
		JobTimeout:        7 * 24 * time.Hour,
		FetchCooldown:     5 * time.Millisecond,
		FetchPollInterval: s.pollInterval(),
		// River's default would write to standard output.
		Logger: slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn})),
	})
}

// enqueue gives a task a new job, which supersedes any that it had.
func (s *Store) enqueue(ctx context.Context, tx *sql.Tx, taskID string, priority int) error {
	inserted, err := s.queue.InsertTx(ctx, tx, RunTask{taskID}, &river.InsertOpts{Queue: queueName, Priority: priority})
	if err != nil {
		return err
	}
	select {
	case s.queued <- struct{}{}:
	default:
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO baton_runs (task_id, job_id) VALUES ($1, $2)
		ON CONFLICT (task_id) DO UPDATE SET job_id = excluded.job_id`, taskID, inserted.Job.ID)
	return err
}

// deleteWaitingJob leaves a job alone if it is at work, or gone already.
func (s *Store) deleteWaitingJob(ctx context.Context, tx *sql.Tx, id int64) error {
	_, err := s.queue.JobDeleteTx(ctx, tx, id)
	if errors.Is(err, rivertype.ErrJobRunning) || errors.Is(err, rivertype.ErrNotFound) {
		return nil
	}
	return err
}

// Rescue gives a new job to running tasks that have neither a lease nor a job that waits for a worker. That is
// the state in which a dead or frozen server leaves them. River alone rescues a job only by its age.
//
// It may also catch a task whose job a worker has just fetched. That job then finds itself superseded.
func (s *Store) Rescue(ctx context.Context) error {
	abandoned, err := s.query(ctx, `SELECT space, key, 0, tag, '' FROM baton_records
		LEFT JOIN baton_runs ON task_id = key
		WHERE space = $1 AND tag = 'running' AND coalesce(expires, 0) <= `+s.now()+` AND NOT EXISTS
			(SELECT 1 FROM river_job WHERE id = job_id AND state IN ('available', 'scheduled', 'retryable'))
		LIMIT $2`, workflow.TaskSpace, rescueBatch)
	if err != nil {
		return err
	}
	// Each has a transaction of its own, so that two servers never wait for each other's rows.
	for _, record := range abandoned {
		err := s.transact(ctx, func(tx *sql.Tx) error { return s.enqueue(ctx, tx, record.Key, rescuePriority) })
		if err != nil {
			return err
		}
	}
	return nil
}
