package store

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"example.com/baton/harness/internal/workflow"
)

// Words beyond these counts are left out. PostgreSQL refuses a search vector of over a megabyte.
const (
	maxIndexedWords = 5000
	maxQueryWords   = 50
	maxWordBytes    = 100
)

// Search returns the records of a space whose Text holds any word of query, in any English
// inflection, best first. The query is plain words: it has no operators.
func (s *Store) Search(ctx context.Context, space, query string, limit int) ([]Record, error) {
	wanted := words(query, maxQueryWords)
	if len(wanted) == 0 {
		return nil, nil
	}
	statement, anyOf := s.search(wanted)
	return s.query(ctx, statement, space, anyOf, limit)
}

func index(ctx context.Context, tx *sql.Tx, r Record) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO baton_texts (space, key, words) VALUES ($1, $2, $3)
		ON CONFLICT (space, key) DO UPDATE SET words = excluded.words`,
		r.Space, r.Key, strings.Join(words(r.Text, maxIndexedWords), " "))
	return err
}

// words returns the first words of a text, without those that are too long to be words.
func words(text string, limit int) []string {
	found := slices.DeleteFunc(workflow.Words(text), func(word string) bool { return len(word) > maxWordBytes })
	return found[:min(len(found), limit)]
}
