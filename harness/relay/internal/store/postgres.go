package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"

	"example.com/baton/harness/source"
)

const maxConnections = 8

// postgres keeps nothing in a session: no lock, no prepared statement, no setting and no LISTEN. So it also works
// through a pooler that gives each transaction another connection, as PgBouncer does.
type postgres struct{}

func openPostgres(_ context.Context, url string) (*sql.DB, dialect, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil { // The library's error may quote a password that it could not tell from the rest.
		return nil, nil, source.Pos{}.Errorf("its postgres:// URL cannot be read, or names a file that is missing").
			WithFix("check its port and parameters, and percent-encode any of @ : / ? # %% in its password")
	}
	if config.DefaultQueryExecMode == pgx.QueryExecModeCacheStatement {
		config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	db := sql.OpenDB(boundedConnector{stdlib.GetConnector(*config)})
	db.SetMaxOpenConns(maxConnections)
	db.SetMaxIdleConns(maxConnections)
	return db, postgres{}, nil
}

// boundedConnector has PostgreSQL end any transaction that stands idle, River's included. A process that froze
// in the middle of one would otherwise keep its rows locked, and nobody could take its task over.
type boundedConnector struct{ driver.Connector }

type boundedConn struct{ *stdlib.Conn }

func (c boundedConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return boundedConn{conn.(*stdlib.Conn)}, nil
}

func (c boundedConn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	tx, err := c.Conn.BeginTx(ctx, options)
	if err != nil {
		return nil, err
	}
	if _, err := c.ExecContext(ctx, `SET LOCAL idle_in_transaction_session_timeout = '5s'`, nil); err != nil {
		return nil, errors.Join(err, tx.Rollback())
	}
	return tx, nil
}

func (postgres) migrations() []string {
	return []string{createRecords, `
		CREATE TABLE baton_texts (space TEXT, key TEXT, words TEXT, PRIMARY KEY (space, key),
			terms tsvector GENERATED ALWAYS AS (to_tsvector('english', words)) STORED);
		CREATE INDEX baton_search ON baton_texts USING gin (terms)`, createRuns}
}

func (postgres) search(words []string) (statement, query string) {
	return `SELECT space, key, version, tag, body
		FROM baton_texts JOIN baton_records USING (space, key), to_tsquery('english', $2) AS wanted
		WHERE space = $1 AND terms @@ wanted ORDER BY ts_rank(terms, wanted) DESC, key LIMIT $3`,
		strings.Join(words, " | ")
}

func (postgres) now() string { return `(extract(epoch FROM clock_timestamp()) * 1000)::bigint` }

func (postgres) riverDriver(db *sql.DB) riverdriver.Driver[*sql.Tx] { return riverdatabasesql.New(db) }

func (postgres) pollInterval() time.Duration { return 200 * time.Millisecond }

// withSchemaLock does not wait for the lock inside a transaction, which could take the last connection of a
// pooler from the process that holds the lock.
func (postgres) withSchemaLock(ctx context.Context, db *sql.DB, work func() error) error {
	for {
		held, err := tryWithSchemaLock(ctx, db, work)
		if held || err != nil {
			return err
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// tryWithSchemaLock holds the lock in a transaction that does nothing else, as River's migrations each need their own.
func tryWithSchemaLock(ctx context.Context, db *sql.DB, work func() error) (held bool, err error) {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return false, err
	}
	defer tx.Rollback() //nolint:errcheck // It only frees the lock.
	if _, err := tx.ExecContext(ctx, `SET LOCAL idle_in_transaction_session_timeout = '60s'`); err != nil {
		return false, err
	}
	const take = `SELECT pg_try_advisory_xact_lock(hashtextextended('baton/' || current_schema() || '/schema', 0))`
	if err := tx.QueryRowContext(ctx, take).Scan(&held); err != nil || !held {
		return false, err
	}
	return true, work()
}
