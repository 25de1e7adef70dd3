package learn

import (
	"io/fs"
	"os"

	"example.com/baton/harness/internal/author"
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/internal/value"
	"example.com/baton/mocks"
)

// maxDataRounds bounds how often the agents run while records are made up for them.
const maxDataRounds = 12

// dataFiles returns the files of records that the options name, or else the project's fixtures. Their
// paths are relative to the folder of scenarios.
func (l *learner) dataFiles() (data []any, err error) {
	folder := l.project.Abs(scenario.Folder)
	if l.options.Data == nil {
		fixtures, _ := fs.Glob(os.DirFS(folder), "fixtures/*.y*ml") // The pattern is sound.
		for _, fixture := range fixtures {
			data = append(data, fixture)
		}
	}
	for _, file := range l.options.Data {
		path, err := author.RelativePath(folder, file)
		if err != nil {
			return nil, err
		}
		data = append(data, path)
	}
	return data, nil
}

// makeUpRecords gives a scenario that has no data the records that its agents look for. It calls run
// again and again, each time with the records that were not found before. run passes its trials to
// supply, which reports whether they lacked any.
func (l *learner) makeUpRecords(sc *scenarioDraft, run func(supply func(author.Trial) bool) error) error {
	if sc.data != nil || len(l.Suite.APIs) == 0 {
		return nil
	}
	var apis []*mocks.API
	for _, name := range project.Names(l.Suite.APIs) {
		apis = append(apis, l.Suite.APIs[name])
	}
	sketch := mocks.NewSketch(apis, append([]any{sc.input, sc.handoff}, sc.conversation...))
	for range maxDataRounds {
		lacked := false
		err := run(func(t author.Trial) bool {
			lacked = supplyRecords(sketch, t) || lacked
			return lacked
		})
		if err != nil || !lacked {
			return err
		}
		records, err := value.From(sketch.Data)
		if err != nil {
			return err
		}
		if sc.data == nil {
			l.notes.Add("data", "the records are made up from the descriptions; "+
				"edit them in the scenario, or give your own with --data")
		}
		sc.data = []any{records}
		if l.Scenario, err = sc.plan(l.Suite); err != nil {
			return err
		}
	}
	return nil
}

// supplyRecords adds the records that a trial's calls did not find, and reports whether there were any.
// An id that an agent invented gets no record, since that would hide the fault.
func supplyRecords(sketch *mocks.Sketch, t author.Trial) (added bool) {
	usesInventedID := map[int]bool{} // by event
	for _, source := range t.Sources {
		if source.From < 0 && source.Origin == "" {
			usesInventedID[source.Used] = true
		}
	}
	for i, e := range t.Events {
		if e.Call != nil && !usesInventedID[i] && sketch.Supply(e.Call) {
			added = true
		}
	}
	return added
}

// findData settles the scenario's records, and loads the drafts.
func (l *pairLearner) findData() (err error) {
	if l.scenarioDraft.data, err = l.dataFiles(); err != nil {
		return err
	}
	if err := l.load(l.scenarioDraft); err != nil {
		return err
	}
	return l.makeUpRecords(l.scenarioDraft, l.runForRecords)
}

// runForRecords runs the sender, and then the receiver if the sender lacked no record.
func (l *pairLearner) runForRecords(supply func(author.Trial) bool) error {
	golden := &snapshot.Snapshot{Handoff: l.options.Handoff}
	if golden.Handoff == nil {
		sent, err := l.Run(l.Suite.SenderTrial(l.Scenario))
		if err != nil {
			return err
		}
		golden = sent[0].Snapshot
		if supply(sent[0]) || golden.Handoff == nil {
			return nil
		}
	}
	received, err := l.RunReceiver(golden, golden.Handoff)
	if err != nil {
		return err
	}
	supply(received[0])
	return nil
}
