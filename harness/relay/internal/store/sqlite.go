package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	_ "modernc.org/sqlite" // This registers the driver.
)

// sqlite keeps the lock on its schema as an empty file beside the database.
type sqlite struct{ lockFile string }

func openSQLite(ctx context.Context, path string) (*sql.DB, dialect, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, nil, err
	}
	d := sqlite{lockFile: path + "-lock"}
	// FULL makes a commit outlast a power cut, and not only the process.
	const options = "?_busy_timeout=30000&_journal_mode=WAL&_synchronous=FULL&_txlock=immediate"
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(path)+options)
	if err != nil {
		return nil, nil, err
	}
	// Goroutines queue here, and not in SQLite's loop of sleeping and trying again. River asks for this too.
	db.SetMaxOpenConns(1)
	// The first connection to a new file switches it to WAL, which fails if another does so at the same time.
	err = d.withSchemaLock(ctx, db, func() error {
		if err := createPrivateFile(path); err != nil {
			return err
		}
		return db.PingContext(ctx)
	})
	if err != nil {
		return nil, nil, errors.Join(err, db.Close())
	}
	return db, d, nil
}

// createPrivateFile makes a file that only its owner may read, since a store holds the key that signs tokens.
// It never opens one that exists, because closing a file drops all of this process's locks on it.
func createPrivateFile(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

func (sqlite) migrations() []string {
	return []string{createRecords, `
		CREATE TABLE baton_texts (id INTEGER PRIMARY KEY, space TEXT, key TEXT, words TEXT, UNIQUE (space, key));
		CREATE VIRTUAL TABLE baton_search USING fts5 (words, tokenize = porter);
		CREATE TRIGGER baton_text_added AFTER INSERT ON baton_texts
			BEGIN INSERT INTO baton_search (rowid, words) VALUES (new.id, new.words); END;
		CREATE TRIGGER baton_text_changed AFTER UPDATE ON baton_texts
			BEGIN UPDATE baton_search SET words = new.words WHERE rowid = new.id; END`, createRuns}
}

func (sqlite) search(words []string) (statement, query string) {
	return `SELECT space, key, version, tag, body
		FROM baton_search JOIN baton_texts ON id = baton_search.rowid JOIN baton_records USING (space, key)
		WHERE space = $1 AND baton_search MATCH $2 ORDER BY rank, key LIMIT $3`,
		`"` + strings.Join(words, `" OR "`) + `"`
}

func (sqlite) now() string { return `CAST(unixepoch('subsec') * 1000 AS INTEGER)` }

func (sqlite) riverDriver(db *sql.DB) riverdriver.Driver[*sql.Tx] { return riversqlite.New(db) }

// pollInterval can be long, because River's SQLite driver learns of new jobs by reading a table of notifications.
func (sqlite) pollInterval() time.Duration { return time.Second }

func (s sqlite) withSchemaLock(ctx context.Context, _ *sql.DB, work func() error) error {
	file := flock.New(s.lockFile)
	defer file.Close()
	if _, err := file.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return err
	}
	return work()
}
