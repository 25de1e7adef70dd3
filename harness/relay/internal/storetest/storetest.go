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

	_ "github.com/jackc/pgx/v5/stdlib" // the driver
)

// Each runs test once on SQLite and once on PostgreSQL, with the address of an empty store.
func Each(t *testing.T, test func(t *testing.T, address string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, Postgres(t)) })
}

// SQLite returns the path of a file that does not exist yet.
func SQLite(tb testing.TB) string { return filepath.Join(tb.TempDir(), "tasks #1.db") }

// Postgres returns the URL of an empty schema on the server that BATON_TEST_POSTGRES names. Without
// that variable it skips the test.
func Postgres(tb testing.TB) string {
	tb.Helper()
	server := os.Getenv("BATON_TEST_POSTGRES")
	if server == "" {
		tb.Skip("BATON_TEST_POSTGRES names no server; ci/checks/postgres starts one")
	}
	address, err := url.Parse(server)
	if err != nil {
		tb.Fatal(err)
	}
	exec := func(statement string) {
		db, err := sql.Open("pgx", server)
		if err != nil {
			tb.Fatal(err)
		}
		defer db.Close()
		if _, err := db.Exec(statement); err != nil {
			tb.Fatal(err)
		}
	}
	schema := "test_" + strings.ToLower(rand.Text())
	exec("CREATE SCHEMA " + schema)
	tb.Cleanup(func() { exec("DROP SCHEMA " + schema + " CASCADE") })

	query := address.Query()
	query.Set("search_path", schema)
	query.Set("application_name", schema)
	address.RawQuery = query.Encode()
	return address.String()
}
