package store

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"example.com/baton/harness/internal/workflow"
	"example.com/baton/harness/relay/internal/storetest"
	"example.com/baton/harness/relay/task"
)

func open(t *testing.T, address string) *Store {
	t.Helper()
	s, err := Open(t.Context(), address)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantKeys(t *testing.T, records []Record, err error, want ...string) {
	t.Helper()
	must(t, err)
	var got []string
	for _, r := range records {
		got = append(got, r.Key)
	}
	if !slices.Equal(got, want) {
		t.Errorf("found %q, want %q", got, want)
	}
}

func TestAStaleRecordSpoilsTheWholeWrite(t *testing.T) {
	storetest.Each(t, func(t *testing.T, address string) {
		s, ctx := open(t, address), t.Context()
		must(t, s.Put(ctx, Record{Space: "s", Key: "a", Body: []byte("first"), Tag: "open"}))
		for _, version := range []int{0, 2} {
			err := s.Put(ctx, Record{Space: "s", Key: "b"}, Record{Space: "s", Key: "a", Version: version})
			if !errors.Is(err, workflow.ErrStale) {
				t.Errorf("a write on version %d gave %v", version, err)
			}
		}
		if _, err := s.Get(ctx, "s", "b"); !errors.Is(err, task.ErrNotFound) {
			t.Errorf("half a write took effect: %v", err)
		}
		must(t, s.Put(ctx, Record{Space: "s", Key: "c"}, Record{Space: "other", Key: "d", Tag: "open"}))
		found, err := s.List(ctx, "s")
		wantKeys(t, found, err, "a", "c")
		for _, tag := range []string{"open", ""} {
			found, err = s.Tagged(ctx, "s", tag, "", 10)
			wantKeys(t, found, err, "a")
		}
	})
}

func TestConcurrentWritersLoseNothing(t *testing.T) {
	storetest.Each(t, func(t *testing.T, address string) {
		const writers, each = 4, 10
		var group sync.WaitGroup
		for range writers {
			group.Go(func() {
				s, err := Open(t.Context(), address) // they race to create the schema, too
				if err != nil {
					t.Error(err)
					return
				}
				defer s.Close()
				for added := 0; added < each; {
					r, _ := s.Get(t.Context(), "s", "n")
					n, _ := strconv.Atoi(string(r.Body))
					next := Record{Space: "s", Key: "n", Version: r.Version, Body: []byte(strconv.Itoa(n + 1))}
					err := s.Put(t.Context(), next)
					if err == nil {
						added++
					} else if !errors.Is(err, workflow.ErrStale) {
						t.Error(err)
						return
					}
				}
			})
		}
		group.Wait()
		if r, err := open(t, address).Get(t.Context(), "s", "n"); string(r.Body) != strconv.Itoa(writers*each) {
			t.Errorf("the count is %s (%v), want %d", r.Body, err, writers*each)
		}
	})
}

func TestSearchRanksAndStems(t *testing.T) {
	storetest.Each(t, func(t *testing.T, address string) {
		s, ctx := open(t, address), t.Context()
		for key, text := range map[string]string{
			"a": "One refund for a parcel", "b": "Charged twice; refunded the second charge",
			"c": "New address", "d": "Password reset\x00", "e": "Late parcel", "f": "Change of plan",
		} {
			must(t, s.Put(ctx, Record{Space: "s", Key: key, Text: text}))
		}
		must(t, s.Put(ctx, Record{Space: "other", Key: "x", Text: "refund"}))
		found, err := s.Search(ctx, "s", `refunds "charges & NOT (`, 10)
		wantKeys(t, found, err, "b", "a")

		must(t, s.Put(ctx, Record{Space: "s", Key: "b", Version: 1, Text: "Nothing to do"}))
		found, err = s.Search(ctx, "s", "refund", 10)
		wantKeys(t, found, err, "a")
		found, err = s.Search(ctx, "s", "?!", 10)
		wantKeys(t, found, err)
	})
}

func TestANewerSchemaIsRefused(t *testing.T) {
	storetest.Each(t, func(t *testing.T, address string) {
		s := open(t, address)
		_, err := s.db.ExecContext(t.Context(), `INSERT INTO baton_schema VALUES ($1)`, len(s.migrations())+1)
		must(t, err)
		if _, err := Open(t.Context(), address); err == nil || !strings.Contains(err.Error(), "upgrade Baton") {
			t.Errorf("a newer schema gave %v", err)
		}
	})
}

func TestADatabaseAddressNeverBecomesAFile(t *testing.T) {
	const password = "pw7be04455"
	for _, form := range []string{
		"postgresql+psycopg2://app:%@db.test/tasks", "POSTGRES://app:%@db.test", " postgres://app:%@db.test",
		"jdbc:postgresql://db.test/tasks?password=%", "host=db.test password=%", "Server=db.test;Pwd=%",
		"app:%@tcp(db.test)/tasks", "postgres:/app:%@db.test", "sqlite:tasks.db", "postgres://app:%/x@db.test",
	} {
		t.Run(form, func(t *testing.T) {
			t.Chdir(t.TempDir())
			_, err := Open(t.Context(), strings.Replace(form, "%", password, 1))
			files, _ := os.ReadDir(".")
			if err == nil || strings.Contains(err.Error(), password) || len(files) > 0 {
				t.Errorf("got the error %v, and the files %v", err, files)
			}
		})
	}
}
