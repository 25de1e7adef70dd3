// Package store keeps tasks, and the queue of those that have a hop to make, in SQLite or PostgreSQL.
//
// It offers four things: writes that take effect together and only on the version that the writer saw, a River
// job that is queued in the same transaction as such a write, a lease on running a task, and ranked search.
// Start at [Open].
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"

	"example.com/baton/harness/internal/workflow"
	"example.com/baton/harness/relay/task"
	"example.com/baton/harness/source"
	"example.com/baton/internal/value"
)

// Store is one database. It is safe for many goroutines and many processes.
type Store struct {
	dialect
	db *sql.DB
	// queue only adds and removes jobs. [Store.NewWorker] returns a client that works them.
	queue *river.Client[*sql.Tx]
	// queued tells this process's worker, if it has one, of a new job.
	queued chan struct{}
}

// dialect is all that differs between the databases.
type dialect interface {
	// migrations returns the statements that raise the schema by one version each.
	migrations() []string
	// search returns a statement over (space, query, limit), and the query that matches any of the words.
	search(words []string) (statement, query string)
	// now returns an expression for the database's clock, in milliseconds.
	now() string
	riverDriver(db *sql.DB) riverdriver.Driver[*sql.Tx]
	// pollInterval is how often an idle worker looks for a job.
	pollInterval() time.Duration
	// withSchemaLock calls work while no other process may change the schema.
	withSchemaLock(ctx context.Context, db *sql.DB, work func() error) error
}

// Record is one stored value.
type Record = workflow.Record

// Open opens a postgres:// URL, or else the path of a SQLite file, which it creates if need be.
// It brings an older schema up to date and refuses a newer one.
func Open(ctx context.Context, address string) (*Store, error) {
	open := openSQLite
	switch {
	case IsURL(address):
		open = openPostgres
	case isOtherAddress(address):
		// The address is not quoted, since it may hold a password.
		return nil, source.Pos{}.Errorf("the task store's address is a database's, in a form that Baton does not read").
			WithFix("write postgres://USER:PASSWORD@HOST/DATABASE, or the path of a SQLite file, such as ./tasks.db")
	}
	db, dialect, err := open(ctx, address)
	if err != nil {
		return nil, fmt.Errorf("open the task store: %w", err)
	}
	s := &Store{dialect: dialect, db: db, queued: make(chan struct{}, 1)}
	// River announces at most one new job in each cooldown. A job that it does not announce waits for the next poll.
	s.queue, err = river.NewClient(s.riverDriver(db), &river.Config{FetchCooldown: river.FetchCooldownMin})
	if err == nil {
		err = s.migrate(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("open the task store: %w", errors.Join(err, s.Close()))
	}
	return s, nil
}

// IsURL reports whether address names a PostgreSQL server.
func IsURL(address string) bool {
	return strings.HasPrefix(address, "postgres://") || strings.HasPrefix(address, "postgresql://")
}

// databaseAddress matches a URL of any scheme, USER:PASSWORD@HOST, and a connection string such as "host=db user=app".
var databaseAddress = value.Pattern(`(?i)^[\s"']*([a-z][\w+.-]+)?:|://|^[^\\]*:[^\\]*@` +
	`|\b(host|hostaddr|server|source|service|user|dbname|database|password|pwd)\s*=`)

// isOtherAddress reports whether address is meant for a database, and so must not become the name of a new file.
func isOtherAddress(address string) bool {
	if _, err := os.Stat(address); err == nil {
		return false
	}
	return databaseAddress().MatchString(address)
}

// Close releases the database.
func (s *Store) Close() error { return s.db.Close() }

// Ping returns an error unless the database answers a query.
func (s *Store) Ping(ctx context.Context) error {
	return s.db.QueryRowContext(ctx, selectVersion).Scan(new(int))
}

// Get returns one record, or [task.ErrNotFound].
func (s *Store) Get(ctx context.Context, space, key string) (Record, error) {
	found, err := s.query(ctx, selectRecords+`WHERE space = $1 AND key = $2`, space, key)
	if err != nil {
		return Record{}, err
	}
	if len(found) == 0 {
		return Record{}, task.ErrNotFound
	}
	return found[0], nil
}

// List returns the records of a space, ordered by key.
func (s *Store) List(ctx context.Context, space string) ([]Record, error) {
	return s.query(ctx, selectRecords+`WHERE space = $1 ORDER BY key`, space)
}

// Tagged returns the first records of a space, by key, that come after a key and have a tag. The empty tag
// stands for any.
func (s *Store) Tagged(ctx context.Context, space, tag, after string, limit int) ([]Record, error) {
	hasTag := `tag = $2`
	if tag == "" {
		hasTag = `tag <> $2`
	}
	statement := selectRecords + `WHERE space = $1 AND ` + hasTag + ` AND key > $3 ORDER BY key LIMIT $4`
	return s.query(ctx, statement, space, tag, after, limit)
}

// Tag returns the tag of a record without reading its body.
func (s *Store) Tag(ctx context.Context, space, key string) (tag string, err error) {
	const statement = `SELECT tag FROM baton_records WHERE space = $1 AND key = $2`
	err = s.db.QueryRowContext(ctx, statement, space, key).Scan(&tag)
	return tag, err
}

// Put writes all the records durably, or none. If one of them is no longer at its Version, the
// error is [workflow.ErrStale].
func (s *Store) Put(ctx context.Context, records ...Record) error {
	return s.transact(ctx, func(tx *sql.Tx) error { return s.putAll(ctx, tx, records) })
}

// putAll queues a task's run before it writes the task. Every transaction so locks a task's row in baton_runs
// before its record, which rules out a deadlock.
func (s *Store) putAll(ctx context.Context, tx *sql.Tx, records []Record) error {
	for _, r := range records {
		if r.NeedsRun {
			if err := s.enqueue(ctx, tx, r.Key, normalPriority); err != nil {
				return err
			}
		}
		if err := put(ctx, tx, r); err != nil {
			return err
		}
	}
	return nil
}

func put(ctx context.Context, tx *sql.Tx, r Record) error {
	statement := `UPDATE baton_records SET version = $3 + 1, tag = $4, body = $5
		WHERE space = $1 AND key = $2 AND version = $3`
	if r.Version == 0 {
		statement = `INSERT INTO baton_records (space, key, version, tag, body)
			VALUES ($1, $2, $3 + 1, $4, $5) ON CONFLICT DO NOTHING`
	}
	written, err := changesRow(ctx, tx, statement, r.Space, r.Key, r.Version, r.Tag, string(r.Body))
	switch {
	case err != nil:
		return err
	case !written:
		return workflow.ErrStale
	case r.Text != "":
		return index(ctx, tx, r)
	}
	return nil
}

// executor is a database or a transaction.
type executor interface {
	ExecContext(ctx context.Context, statement string, args ...any) (sql.Result, error)
}

// changesRow runs a statement, and reports whether it changed any row.
func changesRow(ctx context.Context, db executor, statement string, args ...any) (bool, error) {
	result, err := db.ExecContext(ctx, statement, args...)
	if err != nil {
		return false, err
	}
	rows, err := result.RowsAffected()
	return rows > 0, err
}

const selectRecords = `SELECT space, key, version, tag, body FROM baton_records `

func (s *Store) query(ctx context.Context, statement string, args ...any) ([]Record, error) {
	rows, err := s.db.QueryContext(ctx, statement, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var found []Record
	for rows.Next() {
		var r Record
		if err := rows.Scan(&r.Space, &r.Key, &r.Version, &r.Tag, &r.Body); err != nil {
			return nil, err
		}
		found = append(found, r)
	}
	return found, rows.Err()
}

func (s *Store) transact(ctx context.Context, work func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // The first error says more.
		return err
	}
	return tx.Commit()
}
