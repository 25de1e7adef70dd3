package workflow

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"unicode"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/relay/task"
)

// MemoryStore is a [Store] that lasts as long as one test case. The zero value is empty and ready.
type MemoryStore struct {
	mu     sync.Mutex
	spaces map[string]map[string]Record
}

func (m *MemoryStore) Get(_ context.Context, space, key string) (Record, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	record, found := m.spaces[space][key]
	if !found {
		return Record{}, task.ErrNotFound
	}
	return record, nil
}

func (m *MemoryStore) List(_ context.Context, space string) ([]Record, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var records []Record
	for _, key := range project.Names(m.spaces[space]) {
		records = append(records, m.spaces[space][key])
	}
	return records, nil
}

func (m *MemoryStore) Tagged(ctx context.Context, space, tag, after string, limit int) ([]Record, error) {
	records, err := m.List(ctx, space)
	records = slices.DeleteFunc(records, func(r Record) bool {
		return r.Key <= after || r.Tag == "" || tag != "" && r.Tag != tag
	})
	return records[:min(len(records), limit)], err
}

func (m *MemoryStore) Put(_ context.Context, records ...Record) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, record := range records {
		if m.spaces[record.Space][record.Key].Version != record.Version {
			return ErrStale
		}
	}
	if m.spaces == nil {
		m.spaces = map[string]map[string]Record{}
	}
	for _, record := range records {
		if m.spaces[record.Space] == nil {
			m.spaces[record.Space] = map[string]Record{}
		}
		record.Version++
		m.spaces[record.Space][record.Key] = record
	}
	return nil
}

// Search ranks by the number of the query's words that a record holds. Unlike a database, it does not stem them.
func (m *MemoryStore) Search(ctx context.Context, space, query string, limit int) ([]Record, error) {
	records, err := m.List(ctx, space)
	wanted := Words(strings.ToLower(query))
	hits := map[string]int{}
	for _, record := range records {
		held := Words(strings.ToLower(record.Text))
		for _, word := range wanted {
			if slices.Contains(held, word) {
				hits[record.Key]++
			}
		}
	}
	records = slices.DeleteFunc(records, func(r Record) bool { return hits[r.Key] == 0 })
	slices.SortStableFunc(records, func(a, b Record) int { return cmp.Compare(hits[b.Key], hits[a.Key]) })
	return records[:min(len(records), limit)], err
}

// Words splits a text for a search. Every store uses it, since the parsers of databases differ over punctuation.
func Words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
