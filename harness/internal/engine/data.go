package engine

import (
	"errors"
	"maps"
	"path/filepath"
	"strings"
	"sync"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/harness/internal/rules"
	"example.com/baton/internal/value"
	"example.com/baton/mocks"
)

// Data is a scenario's sources of records. Each is the name of a file, or a mapping from API to
// collection path to records. A later record with the same id changes the fields that it gives.
type Data []*value.Node

// seeded is a scenario's starting state. Its cases share it, and so do scenarios with the same fixtures.
type seeded struct {
	records map[string]map[string][]any // by API and collection
	secrets redact.Secrets
	known   *rules.Records
	seeds   map[string]*mocks.Seed // by API, for every API
}

// once computes the entry of a cache, at most once even for callers side by side.
func once[T any](cache *sync.Map, key string, compute func() (T, error)) (T, error) {
	entry, ok := cache.Load(key)
	if !ok {
		entry, _ = cache.LoadOrStore(key, sync.OnceValues(compute))
	}
	return entry.(func() (T, error))()
}

func (s *Suite) seed(sc *Scenario, data Data) (*seeded, error) {
	sources, files, inline := make([]*value.Node, len(data)), []string{}, false
	for i, source := range data {
		name, isFile := source.Value.(string)
		if sources[i], inline = source, inline || !isFile; !isFile {
			continue
		}
		path := filepath.FromSlash(name)
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(s.Project.Abs(sc.Pos.File)), path)
		}
		var err error
		sources[i], err = once(&s.fixtures, path, func() (*value.Node, error) { return value.Read(path, s.Project.Shown(path)) })
		if cause, ok := errors.AsType[*value.Error](err); ok && cause.Line == 0 {
			return nil, source.Pos.Errorf("%v", cause).WithFix("give the path from this file's folder")
		} else if err != nil {
			return nil, err
		}
		files = append(files, path)
	}
	if inline {
		return s.build(sources)
	}
	return once(&s.seeds, strings.Join(files, "\x00"), func() (*seeded, error) { return s.build(sources) })
}

// table gathers the records of one collection from several sources.
type table struct {
	pos     value.Pos
	records []any
	places  []value.Pos
	byID    map[string]int // of the earlier sources
}

func (s *Suite) build(sources []*value.Node) (*seeded, error) {
	tables := map[string]map[string]*table{}
	var errs []error
	for _, source := range sources {
		errs = append(errs, s.gather(source, tables))
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	out := &seeded{records: map[string]map[string][]any{}, seeds: map[string]*mocks.Seed{}}
	for _, name := range project.Names(s.APIs) {
		data := mocks.Data{}
		for path, t := range tables[name] {
			data[path] = t.records
		}
		seed, err := s.APIs[name].SeedAt(data, func(path string, index int) value.Pos {
			if index < 0 {
				return tables[name][path].pos
			}
			return tables[name][path].places[index]
		})
		out.records[name], out.seeds[name] = data, seed
		errs = append(errs, err)
	}
	out.known = rules.NewRecords(s.Project, out.records, s.idField)
	var all []any
	for _, collections := range out.records {
		for _, records := range collections {
			all = append(all, records)
		}
	}
	out.secrets = redact.Secrets{Project: s.Project}.WithRecords(all, out.known.HasID)
	return out, errors.Join(errs...)
}

func (s *Suite) gather(source *value.Node, tables map[string]map[string]*table) error {
	var shape map[string]map[string][]*value.Node
	if err := value.Decode(source, &shape); err != nil {
		for _, api := range source.Keys {
			if strings.HasPrefix(api.Text, "/") {
				return api.Pos.Errorf("%s stands under no API", api).
					WithFix("put it under one of %s", strings.Join(project.Names(s.APIs), ", "))
			}
		}
		return err
	}
	var errs []error
	for i, api := range source.Keys {
		if s.APIs[api.Text] == nil {
			errs = append(errs, api.Unknown("API", project.Names(s.APIs)))
			continue
		}
		if tables[api.Text] == nil {
			tables[api.Text] = map[string]*table{}
		}
		for _, path := range source.Items[i].Keys {
			t := tables[api.Text][path.Text]
			if t == nil {
				t = &table{pos: path.Pos, byID: map[string]int{}}
				tables[api.Text][path.Text] = t
			}
			t.add(shape[api.Text][path.Text], s.idField(api.Text, path.Text))
		}
	}
	return errors.Join(errs...)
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
