package learn

import (
	"cmp"
	"path"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/provenance"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
	"example.com/baton/mocks"
)

// addRecords gives the scenario its data: the files that the options name, or else the records that the trace's
// tools returned, or else the project's fixtures. It then checks the whole draft.
func (l *traceLearner) addRecords(draft *scenarioDraft) (err error) {
	if len(l.Suite.APIs) > 0 {
		if draft.data, err = l.dataFiles(); err != nil {
			return err
		}
	}
	if records := l.returnedRecords(); len(records) > 0 && l.options.Data == nil {
		fixtures := draft.data
		draft.data = []any{l.standIns.Value(records)}
		if _, err := draft.plan(l.Suite); err == nil {
			l.notes.Add("data", "the records are those that the trace's tools returned")
			return nil
		}
		draft.data = fixtures // A tool has changed the records' shape, so they do not fit the API.
	}
	if len(l.Suite.APIs) > 0 && l.options.Data == nil {
		l.notes.Add("data", "the trace does not show the APIs' records; add those that its tools read under data")
	}
	_, err = draft.plan(l.Suite)
	return err
}

// returnedRecords returns the records in the results of the trace's lookups, by API and collection.
func (l *traceLearner) returnedRecords() map[string]any {
	byAPI := map[string]any{}
	for _, name := range project.Names(l.Suite.APIs) {
		api, collections := l.Suite.APIs[name], map[string]any{}
		for _, collection := range api.Collections() {
			if records := recordsOf(api, collection, l.evidence.Trace.Calls); records != nil {
				collections[collection] = records
			}
		}
		if len(collections) > 0 {
			byAPI[name] = collections
		}
	}
	return byAPI
}

// recordsOf returns the first sight of each record of a collection. An object is one if it has the collection's key,
// and the field around it or else its tool is named for the collection.
func recordsOf(api *mocks.API, collection string, calls []trace.CallAt) (records []any) {
	kind, key := naming.Kind(path.Base(collection)), api.IDField(collection)
	seen := map[string]bool{}
	for _, c := range calls {
		response := c.Response
		if text, isText := response.(string); isText {
			response = value.Printed(text)
		}
		value.Walk(response, func(at value.Loc, v any) bool {
			record, _ := v.(map[string]any)
			named := provenance.Mention{At: at}.Kind()
			if slices.Contains(naming.EnvelopeFields.Payload, named) {
				named = ""
			}
			if record[key] == nil || cmp.Or(named, naming.RecordOfTool(c.Op)) != kind {
				return true
			}
			// What a write returns did not exist yet, or not in that state.
			if id := value.Text(record[key]); !seen[id] {
				seen[id] = true
				if !c.Write {
					records = append(records, record)
				}
			}
			return false
		})
	}
	return records
}
