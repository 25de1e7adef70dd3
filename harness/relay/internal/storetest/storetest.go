// Package storetest gives tests an empty database of each kind.
package storetest

import (
	"crypto/rand"
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib" // This registers the driver.
)

// The variables that hold the URL of a PostgreSQL server, and of a PgBouncer in transaction mode in front of it.
const (
	postgresEnv  = "BATON_TEST_POSTGRES"
	pgBouncerEnv = "BATON_TEST_PGBOUNCER"
)

// Each runs test on SQLite, on PostgreSQL and through PgBouncer, each time with the address of an empty store.
func Each(t *testing.T, test func(t *testing.T, address string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	EachPostgres(t, test)
}

// EachPostgres is [Each] without SQLite. It skips a server whose variable is not set.
func EachPostgres(t *testing.T, test func(t *testing.T, address string)) {
	t.Run("postgres", func(t *testing.T) { test(t, newDatabase(t, postgresEnv)) })
	t.Run("pgbouncer", func(t *testing.T) { test(t, newDatabase(t, pgBouncerEnv)) })
}

// SQLite returns the path of a file that does not exist yet.
func SQLite(tb testing.TB) string { return filepath.Join(tb.TempDir(), "tasks #1.db") }

// newDatabase makes an empty database, and returns its URL on the server that a variable names.
func newDatabase(tb testing.TB, variable string) string {
	tb.Helper()
	if os.Getenv(variable) == "" {
		tb.Skip(variable + " names no server; ci/checks/postgres starts one")
	}
	address, err := url.Parse(os.Getenv(variable))
	if err != nil {
		tb.Fatal(err)
	}
	name := "test_" + strings.ToLower(rand.Text())
	Exec(tb, os.Getenv(postgresEnv), "CREATE DATABASE "+name)
	tb.Cleanup(func() { Exec(tb, os.Getenv(postgresEnv), "DROP DATABASE "+name+" WITH (FORCE)") })
	address.Path = "/" + name
	return address.String()
}

// Exec runs statements on the PostgreSQL database at a URL.
func Exec(tb testing.TB, address, statements string) {
	tb.Helper()
	db, err := sql.Open("pgx", address)
	if err != nil {
		tb.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(statements); err != nil {
		tb.Fatal(err)
	}
}
