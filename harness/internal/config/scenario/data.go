package scenario

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/provenance"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/internal/value"
	"example.com/baton/mocks"
)

// Data is a scenario's sources of records. Each is the name of a file, or a mapping from API to
// collection path to records. A later record with the same id changes the fields that it gives.
type Data []*value.Node

// Seed is the state that a scenario starts in. Its cases share it, and so do scenarios with the same fixtures.
type Seed struct {
	// Mocks has an entry for every API.
	Mocks map[string]*mocks.Seed
	// Known is what the rules need to know of the records, and Secrets knows their private values.
	Known   *provenance.Records
	Secrets redact.Secrets

	records map[string]map[string][]any // by API and collection
}

// seeds builds the seeds of a project, and reads each fixture once.
type seeds struct {
	project  *project.Project
	apis     APIs
	fixtures sync.Map // of func() (*value.Node, error), by path
	built    sync.Map // of func() (*Seed, error), by the fixtures that make them up
}

// once computes the entry of a cache, at most once even for callers side by side.
func once[T any](cache *sync.Map, key string, compute func() (T, error)) (T, error) {
	entry, ok := cache.Load(key)
	if !ok {
		entry, _ = cache.LoadOrStore(key, sync.OnceValues(compute))
	}
	return entry.(func() (T, error))()
}

func (s *seeds) of(sc *Scenario) (*Seed, error) {
	sources := slices.Clone(sc.Data)
	var files []string
	for i, entry := range sc.Data {
		name, isFile := entry.Value.(string)
		if !isFile {
			continue
		}
		path := filepath.FromSlash(name)
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(s.project.Abs(sc.Pos.File)), path)
		}
		var err error
		if sources[i], err = s.readFixture(path, entry.Pos); err != nil {
			return nil, err
		}
		files = append(files, path)
	}
	if hasInlineData := len(files) < len(sources); hasInlineData {
		return s.build(sources)
	}
	return once(&s.built, strings.Join(files, "\x00"), func() (*Seed, error) { return s.build(sources) })
}

// readFixture blames a file that cannot be opened on the line that names it.
func (s *seeds) readFixture(path string, namedAt value.Pos) (*value.Node, error) {
	node, err := once(&s.fixtures, path, func() (*value.Node, error) { return s.project.Read(path) })
	if cause, ok := errors.AsType[*value.Error](err); ok && cause.Line == 0 {
		return nil, namedAt.Errorf("%v", cause).WithFix("give the path from this file's folder")
	}
	return node, err
}

func (s *seeds) build(sources []*value.Node) (*Seed, error) {
	byAPI := map[string]tables{}
	for name := range s.apis {
		byAPI[name] = tables{}
	}
	var errs []error
	for _, file := range sources {
		errs = append(errs, s.gather(file, byAPI))
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	out := &Seed{records: map[string]map[string][]any{}, Mocks: map[string]*mocks.Seed{}}
	var all []any
	for _, name := range project.Names(s.apis) {
		seed, err := byAPI[name].seed(s.apis[name])
		out.records[name], out.Mocks[name] = byAPI[name].records(), seed
		errs = append(errs, err)
		for _, records := range out.records[name] {
			all = append(all, records)
		}
	}
	out.Known = provenance.NewRecords(s.project, out.records, s.apis.keyOf)
	out.Secrets = redact.Secrets{Project: s.project}.WithRecords(all, out.Known.HasID)
	return out, errors.Join(errs...)
}

func (s *seeds) gather(file *value.Node, byAPI map[string]tables) error {
	if err := value.Decode(file, new(map[string]*value.Node)); err != nil {
		return err
	}
	var errs []error
	for i, api := range file.Keys {
		switch {
		case strings.HasPrefix(api.Text, "/"):
			return api.Pos.Errorf("%s stands under no API", api).
				WithFix("put it under one of %s", strings.Join(project.Names(s.apis), ", "))
		case s.apis[api.Text] == nil:
			errs = append(errs, api.Unknown("API", project.Names(s.apis)))
		default:
			errs = append(errs, byAPI[api.Text].add(s.apis[api.Text], file.Items[i]))
		}
	}
	return errors.Join(errs...)
}

// SeedAPI returns the state in which one mock starts, given a mapping from collection path to records.
func SeedAPI(api *mocks.API, collections *value.Node) (*mocks.Seed, error) {
	all := tables{}
	if err := all.add(api, collections); err != nil {
		return nil, err
	}
	return all.seed(api)
}

// tables holds the records of one API, by collection path.
type tables map[string]*table

// A table gathers the records of one collection from several sources.
type table struct {
	pos     value.Pos
	records []any
	places  []value.Pos
	byID    map[string]int // the index of each record that an earlier source gave
}

func (all tables) add(api *mocks.API, collections *value.Node) error {
	var records map[string][]*value.Node
	if err := value.Decode(collections, &records); err != nil {
		return err
	}
	for _, path := range collections.Keys {
		if all[path.Text] == nil {
			all[path.Text] = &table{pos: path.Pos, byID: map[string]int{}}
		}
		all[path.Text].add(records[path.Text], api.IDField(path.Text))
	}
	return nil
}

func (all tables) records() mocks.Data {
	data := mocks.Data{}
	for path, t := range all {
		data[path] = t.records
	}
	return data
}

func (all tables) seed(api *mocks.API) (*mocks.Seed, error) {
	return api.SeedAt(all.records(), func(path string, index int) value.Pos {
		if index < 0 {
			return all[path].pos
		}
		return all[path].places[index]
	})
}

func (t *table) add(nodes []*value.Node, idField string) {
	added := map[string]int{}
	for _, node := range nodes {
		record, _ := node.Value.(map[string]any)
		id := value.Text(record[idField])
		if i, earlier := t.byID[id]; earlier {
			merged := maps.Clone(t.records[i].(map[string]any))
			maps.Copy(merged, record)
			t.records[i], t.places[i] = merged, node.Pos
			continue
		}
		if record[idField] != nil {
			added[id] = len(t.records)
		}
		t.records, t.places = append(t.records, node.Value), append(t.places, node.Pos)
	}
	maps.Copy(t.byID, added)
}
