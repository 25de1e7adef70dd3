// Package store keeps versioned records in SQLite or PostgreSQL.
//
// It knows nothing of tasks. It offers three things: writes that take effect together and only on
// the version that the writer saw, locks that end with the process that holds them, and ranked
// search. Start at [Open].
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"strings"

	"example.com/baton/harness/internal/workflow"
	"example.com/baton/harness/relay/task"
	"example.com/baton/harness/source"
	"example.com/baton/internal/value"
)

// ErrLocked says that a lock is held elsewhere.
var ErrLocked = errors.New("the lock is held elsewhere")

// Store is one database. It is safe for many goroutines and many processes.
type Store struct {
	db *sql.DB
	dialect
}

// dialect is all that differs between the databases.
type dialect interface {
	// migrations returns the statements that raise the schema by one version each.
	migrations() []string
	// search returns a statement over (space, query, limit), and the query that matches any of the words.
	search(words []string) (statement, query string)
	// lock calls work while it holds the named lock. Without wait, a taken lock gives ErrLocked.
	lock(ctx context.Context, name string, wait bool, work func(context.Context) error) error
	close() error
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
	s, err := open(ctx, address)
	if err == nil {
		if err = s.lock(ctx, "schema", true, s.migrate); err != nil {
			err = errors.Join(err, s.Close())
		}
	}
	if err != nil {
		return nil, fmt.Errorf("open the task store: %w", err)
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
func (s *Store) Close() error { return errors.Join(s.db.Close(), s.close()) }

// Lock calls work while nobody else, in any process, holds the lock of that name. It does not wait:
// a taken lock gives [ErrLocked]. If the lock is lost, work's context ends.
func (s *Store) Lock(ctx context.Context, name string, work func(context.Context) error) error {
	return s.lock(ctx, name, false, work)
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

// Tagged returns the keys, in order, of the records of a space that have a tag.
func (s *Store) Tagged(ctx context.Context, space, tag string) (keys []string, err error) {
	const statement = `SELECT space, key, 0, tag, '' FROM baton_records WHERE space = $1 AND tag = $2 ORDER BY key`
	found, err := s.query(ctx, statement, space, tag)
	for _, r := range found {
		keys = append(keys, r.Key)
	}
	return keys, err
}

// Put writes all the records durably, or none. If one of them is no longer at its Version, the
// error is [workflow.ErrStale].
func (s *Store) Put(ctx context.Context, records ...Record) error {
	return s.transact(ctx, func(tx *sql.Tx) error {
		for _, r := range records {
			if err := put(ctx, tx, r); err != nil {
				return err
			}
		}
		return nil
	})
}

func put(ctx context.Context, tx *sql.Tx, r Record) error {
	statement := `UPDATE baton_records SET version = $3 + 1, tag = $4, body = $5
		WHERE space = $1 AND key = $2 AND version = $3`
	if r.Version == 0 {
		statement = `INSERT INTO baton_records (space, key, version, tag, body)
			VALUES ($1, $2, $3 + 1, $4, $5) ON CONFLICT DO NOTHING`
	}
	result, err := tx.ExecContext(ctx, statement, r.Space, r.Key, r.Version, r.Tag, string(r.Body))
	if err != nil {
		return err
	}
	switch written, err := result.RowsAffected(); {
	case err != nil:
		return err
	case written == 0:
		return workflow.ErrStale
	case r.Text != "":
		return index(ctx, tx, r)
	}
	return nil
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
		_ = tx.Rollback() // the first error says more
		return err
	}
	return tx.Commit()
}

func (s *Store) migrate(ctx context.Context) error {
	return s.transact(ctx, func(tx *sql.Tx) error {
		const create = `CREATE TABLE IF NOT EXISTS baton_schema (version INTEGER PRIMARY KEY)`
		if _, err := tx.ExecContext(ctx, create); err != nil {
			return err
		}
		var version int
		if err := tx.QueryRowContext(ctx, `SELECT count(*) FROM baton_schema`).Scan(&version); err != nil {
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
	})
}

const createRecords = `CREATE TABLE baton_records (
		space TEXT NOT NULL, key TEXT NOT NULL, version BIGINT NOT NULL, tag TEXT NOT NULL, body TEXT NOT NULL,
		PRIMARY KEY (space, key));
	CREATE INDEX baton_records_by_tag ON baton_records (space, tag, key)`
