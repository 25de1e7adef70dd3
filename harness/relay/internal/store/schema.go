package store

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"

	"github.com/riverqueue/river/rivermigrate"
)

const createRecords = `CREATE TABLE baton_records (
		space TEXT NOT NULL, key TEXT NOT NULL, version BIGINT NOT NULL, tag TEXT NOT NULL, body TEXT NOT NULL,
		PRIMARY KEY (space, key));
	CREATE INDEX baton_records_by_tag ON baton_records (space, tag, key)`

// A task has a row in baton_runs while it has a job or a lease. job_id is its one current job, or 0. holder is
// empty while nobody runs it. expires is in milliseconds of the database's clock, so the servers' clocks do not count.
//
// The table starts empty. [Store.Rescue] then gives a job to each task that was running before the table existed.
const createRuns = `CREATE TABLE baton_runs (
		task_id TEXT PRIMARY KEY, job_id BIGINT NOT NULL DEFAULT 0,
		holder TEXT NOT NULL DEFAULT '', expires BIGINT NOT NULL DEFAULT 0)`

// migrate brings Baton's tables and River's up to date. A store that needs nothing is opened without a lock.
func (s *Store) migrate(ctx context.Context) error {
	queue, err := rivermigrate.New(s.riverDriver(s.db), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	if s.isCurrent(ctx, queue) {
		return nil
	}
	return s.withSchemaLock(ctx, s.db, func() error {
		if err := s.transact(ctx, func(tx *sql.Tx) error { return s.migrateOwnTables(ctx, tx) }); err != nil {
			return err
		}
		_, err := queue.Migrate(ctx, rivermigrate.DirectionUp, nil)
		return err
	})
}

const selectVersion = `SELECT count(*) FROM baton_schema`

// isCurrent is false after any error, which the migration then meets again and reports.
func (s *Store) isCurrent(ctx context.Context, queue *rivermigrate.Migrator[*sql.Tx]) bool {
	var version int
	if s.db.QueryRowContext(ctx, selectVersion).Scan(&version) != nil || version != len(s.migrations()) {
		return false
	}
	result, err := queue.Validate(ctx, nil)
	return err == nil && result.OK
}

func (s *Store) migrateOwnTables(ctx context.Context, tx *sql.Tx) error {
	const create = `CREATE TABLE IF NOT EXISTS baton_schema (version INTEGER PRIMARY KEY)`
	if _, err := tx.ExecContext(ctx, create); err != nil {
		return err
	}
	var version int
	if err := tx.QueryRowContext(ctx, selectVersion).Scan(&version); err != nil {
		return err
	}
	steps := s.migrations()
	if version > len(steps) {
		return fmt.Errorf("its schema has version %d, and this Baton knows up to %d; upgrade Baton",
			version, len(steps))
	}
	for ; version < len(steps); version++ {
		step := fmt.Sprintf("%s; INSERT INTO baton_schema VALUES (%d)", steps[version], version+1)
		if _, err := tx.ExecContext(ctx, step); err != nil {
			return err
		}
	}
	return nil
}
