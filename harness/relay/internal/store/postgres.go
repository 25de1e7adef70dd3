package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"example.com/baton/harness/source"
)

const (
	maxConnections = 8
	heartbeat      = time.Second     // how often a lock's connection is checked
	lockPatience   = 5 * time.Second // how long a check may take before the lock counts as lost
)

// postgres holds each lock as an advisory lock on a connection of its own, so the server frees it
// as soon as the holder's process ends.
type postgres struct{ locks *sql.DB }

func openPostgres(_ context.Context, url string) (*Store, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil { // The library's error may quote a password that it could not tell from the rest.
		return nil, source.Pos{}.Errorf("its postgres:// URL cannot be read, or names a file that is missing").
			WithFix("check its port and parameters, and percent-encode any of @ : / ? # %% in its password")
	}
	db, locks := stdlib.OpenDB(*config), stdlib.OpenDB(*config)
	db.SetMaxOpenConns(maxConnections)
	db.SetMaxIdleConns(maxConnections)
	locks.SetMaxIdleConns(0) // a connection that may hold a lock is never used again
	return &Store{db, postgres{locks}}, nil
}

func (postgres) migrations() []string {
	return []string{createRecords, `
		CREATE TABLE baton_texts (space TEXT, key TEXT, words TEXT, PRIMARY KEY (space, key),
			terms tsvector GENERATED ALWAYS AS (to_tsvector('english', words)) STORED);
		CREATE INDEX baton_search ON baton_texts USING gin (terms)`}
}

func (postgres) search(words []string) (statement, query string) {
	return `SELECT space, key, version, tag, body
		FROM baton_texts JOIN baton_records USING (space, key), to_tsquery('english', $2) AS wanted
		WHERE space = $1 AND terms @@ wanted ORDER BY ts_rank(terms, wanted) DESC, key LIMIT $3`,
		strings.Join(words, " | ")
}

func (p postgres) lock(ctx context.Context, name string, wait bool, work func(context.Context) error) error {
	conn, err := p.locks.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()

	const key = `(hashtextextended('baton/' || current_schema() || '/' || $1, 0))`
	take := `SELECT pg_try_advisory_lock` + key
	if wait {
		take = `SELECT true FROM pg_advisory_lock` + key
	}
	var held bool
	if err := conn.QueryRowContext(ctx, take, name).Scan(&held); err != nil {
		return err
	}
	if !held {
		return ErrLocked
	}

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() { stop(watch(ctx, conn)) }()
	err = work(ctx)
	// Closing frees the lock too, but only a moment after this function has returned.
	_ = check(ctx, conn, `SELECT pg_advisory_unlock_all()`)
	return err
}

// watch returns when ctx ends or the connection fails.
func watch(ctx context.Context, conn *sql.Conn) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(heartbeat):
			if err := check(ctx, conn, `SELECT 1`); err != nil {
				return fmt.Errorf("lost the connection that held the lock: %w", err)
			}
		}
	}
}

// check runs a statement even after ctx has ended: cutting it short would drop the lock early.
func check(ctx context.Context, conn *sql.Conn, statement string) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lockPatience)
	defer cancel()
	_, err := conn.ExecContext(ctx, statement)
	return err
}

func (p postgres) close() error { return p.locks.Close() }
