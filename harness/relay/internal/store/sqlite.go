package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	_ "modernc.org/sqlite" // the driver
)

// sqlite keeps its locks as empty files in a folder beside the database.
type sqlite struct{ locks string }

func openSQLite(ctx context.Context, path string) (*Store, error) {
	locks := path + "-locks"
	if err := os.MkdirAll(locks, 0o700); err != nil {
		return nil, err
	}
	// The file holds the key that signs tokens, so only its owner may read it. It is closed before
	// anyone else opens it, since closing a file drops all of this process's locks on it.
	err := sqlite{locks}.lock(ctx, "schema", true, func(context.Context) error {
		file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		return file.Close()
	})
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	// FULL makes a commit outlast a power cut, and not only the process.
	const options = "?_busy_timeout=30000&_journal_mode=WAL&_synchronous=FULL&_txlock=immediate"
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(path)+options)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // goroutines queue here, and not in SQLite's sleep-and-retry loop
	return &Store{db, sqlite{locks}}, nil
}

func (sqlite) migrations() []string {
	return []string{createRecords, `
		CREATE TABLE baton_texts (id INTEGER PRIMARY KEY, space TEXT, key TEXT, words TEXT, UNIQUE (space, key));
		CREATE VIRTUAL TABLE baton_search USING fts5 (words, tokenize = porter);
		CREATE TRIGGER baton_text_added AFTER INSERT ON baton_texts
			BEGIN INSERT INTO baton_search (rowid, words) VALUES (new.id, new.words); END;
		CREATE TRIGGER baton_text_changed AFTER UPDATE ON baton_texts
			BEGIN UPDATE baton_search SET words = new.words WHERE rowid = new.id; END`}
}

func (sqlite) search(words []string) (statement, query string) {
	return `SELECT space, key, version, tag, body
		FROM baton_search JOIN baton_texts ON id = baton_search.rowid JOIN baton_records USING (space, key)
		WHERE space = $1 AND baton_search MATCH $2 ORDER BY rank, key LIMIT $3`,
		`"` + strings.Join(words, `" OR "`) + `"`
}

func (s sqlite) lock(ctx context.Context, name string, wait bool, work func(context.Context) error) error {
	file := flock.New(filepath.Join(s.locks, fmt.Sprintf("%.16x", sha256.Sum256([]byte(name)))))
	defer file.Close()
	held, err := file.TryLock()
	if err == nil && !held && wait {
		held, err = file.TryLockContext(ctx, 5*time.Millisecond)
	}
	if err != nil {
		return err
	}
	if !held {
		return ErrLocked
	}
	return work(ctx)
}

func (sqlite) close() error { return nil }
