package author

import (
	"path/filepath"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/scenario"
	"example.com/baton/harness/internal/snapshot"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
	"example.com/baton/mocks"
)

// maxSketches bounds how often the agents run while records are made up for them.
const maxSketches = 12

// findData settles the scenario's records, and returns the handoff to learn from.
func (d *draft) findData() (*snapshot.Snapshot, error) {
	files := d.lesson.Data
	if files == nil {
		files, _ = filepath.Glob(filepath.Join(d.suite.Project.Abs(scenario.Folder), "fixtures", "*.y*ml")) // The pattern is sound.
	}
	for _, file := range files {
		way, err := relative(filepath.Dir(d.suite.Project.Abs(d.file())), file)
		if err != nil {
			return nil, err
		}
		d.data = append(d.data, way)
	}
	if err := d.plan(); err != nil {
		return nil, err
	}
	if files == nil && len(d.suite.APIs) > 0 {
		if err := d.sketch(); err != nil {
			return nil, err
		}
	}
	if d.lesson.Handoff != nil {
		return &snapshot.Snapshot{Handoff: d.lesson.Handoff}, nil
	}
	return d.send()
}

// plan loads the scenario as it stands, through the same reader as a file.
func (d *draft) plan() error {
	node, err := value.Parse(d.file(), []byte(d.scenarioText(func(v any) any { return v })))
	if err != nil {
		return err
	}
	d.scenario = &scenario.Scenario{ID: scenario.IDOf(d.file()), Pos: node.Pos}
	if err := value.Decode(node, d.scenario); err != nil {
		return err
	}
	err = d.suite.Plan(d.scenario)
	return err
}

// sketch runs the agents again and again, each time with the records that they looked for in vain.
func (d *draft) sketch() error {
	var apis []*mocks.API
	for _, name := range project.Names(d.suite.APIs) {
		apis = append(apis, d.suite.APIs[name])
	}
	sketch := mocks.NewSketch(apis, []any{d.lesson.Input, d.lesson.Handoff})
	for range maxSketches {
		grew, err := d.supply(sketch)
		if err != nil || !grew {
			return err
		}
		records, err := value.From(sketch.Data)
		if err != nil {
			return err
		}
		if d.data == nil {
			d.notes.add("data", "the records are made up from the descriptions; edit them in the scenario, or give your own with --data")
		}
		d.data = []any{records}
		if err := d.plan(); err != nil {
			return err
		}
	}
	return nil
}

// supply runs the sender, and the receiver once the sender lacks nothing. An id that an agent made up gets no record.
func (d *draft) supply(sketch *mocks.Sketch) (grew bool, err error) {
	study := func(r *result.Result) {
		invented := map[int]bool{}
		for _, source := range r.Sources {
			invented[source.Used] = invented[source.Used] || source.From < 0 && source.Origin == ""
		}
		for i, e := range r.Events {
			grew = e.Call != nil && !invented[i] && sketch.Supply(e.Call) || grew
		}
	}
	g := &snapshot.Snapshot{Handoff: d.lesson.Handoff}
	if g.Handoff == nil {
		sent, err := d.run(d.suite.SenderTrial(d.scenario))
		if err != nil {
			return false, err
		}
		g.Handoff, g.Writes = replyOf(sent[0]).Value, d.writes(sent[0])
		if study(sent[0]); grew || g.Handoff == nil {
			return grew, nil
		}
	}
	received, err := d.receive(g, g.Handoff)
	if err == nil {
		study(received[0])
	}
	return grew, err
}
