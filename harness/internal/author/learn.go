package author

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/baton/harness/internal/engine"
	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/snapshot"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// Lesson says what to learn from. One of Input and Handoff is set.
type Lesson struct {
	engine.Options
	Agents  []string // the sender and the receiver; none if the project has only those two
	Input   any
	Handoff any
	Data    []string // files of records; by default the project's fixtures, or else records that are made up
	Name    string   // of the scenario
}

// A draft is a contract and a scenario in the making.
type draft struct {
	bench
	lesson Lesson
	isNew  bool // the project has no contract for these agents yet
	notes  Notes

	data                       []any
	fields                     []field
	volatile, prose, unordered []string
	expect                     map[string]any
}

// Learn runs two agents, and drafts their contract and a scenario. It changes no contract that exists.
func Learn(ctx context.Context, lesson Lesson) (Notes, error) {
	suite, err := open(lesson.Options)
	if err != nil {
		return nil, err
	}
	defer suite.Close()
	d := &draft{bench: bench{ctx: ctx, suite: suite}, lesson: lesson}
	if err := d.chooseContract(); err != nil {
		return nil, err
	}
	g, err := d.findData()
	if err != nil {
		return d.notes, err
	}
	fields, whole, err := d.needs(g)
	if err != nil {
		return d.notes, err
	}
	d.fields = fields
	if err := d.expectFrom(whole); err != nil {
		return d.notes, err
	}
	d.describe()
	err = d.write()
	return d.notes, err
}

func (d *draft) chooseContract() error {
	p, names := d.suite.Project, d.lesson.Agents
	if len(names) == 0 && len(p.Agents) == 2 { // The file lists the sender first.
		names = project.Names(p.Agents)
		slices.SortFunc(names, func(a, b string) int {
			return cmp.Or(p.Agents[a].Pos.Line-p.Agents[b].Pos.Line, p.Agents[a].Pos.Column-p.Agents[b].Pos.Column)
		})
	}
	if len(names) != 2 {
		return usage("name the sender and the receiver").WithFix("choose two of %s", strings.Join(project.Names(p.Agents), ", "))
	}
	for i, name := range names {
		agent, err := p.Agent(value.Name{Text: name})
		if err != nil {
			return err
		}
		if !agent.Reachable() && (i == 1 || d.lesson.Handoff == nil) {
			return agent.Pos.Errorf("%s cannot run alone", name).WithFix("learn needs agents with a command or a URL of their own")
		}
	}
	for _, name := range project.Names(p.Contracts) {
		if c := p.Contracts[name]; c.From.Text == names[0] && c.To.Text == names[1] {
			d.contract = c
			return nil
		}
	}
	d.isNew, d.contract = true, &project.Contract{Name: names[0] + "-to-" + names[1], Pos: p.Pos, From: value.Name{Text: names[0]}, To: value.Name{Text: names[1]}}
	if p.Contracts[d.contract.Name] != nil {
		return p.Contracts[d.contract.Name].Pos.Errorf("the name %s is taken by a contract between other agents", d.contract.Name)
	}
	if p.Contracts == nil {
		p.Contracts = map[string]*project.Contract{}
	}
	p.Contracts[d.contract.Name] = d.contract
	return nil
}

// send runs the sender three times, and notes what varies. It returns the first run as a golden.
func (d *draft) send() (*snapshot.Snapshot, error) {
	trial := d.suite.SenderTrial(d.scenario)
	results, err := d.run(trial, trial, trial)
	if err != nil {
		return nil, err
	}
	if err := failure(results[0], "crashed", "no-handoff"); err != nil {
		return nil, err
	}
	handoff := replyOf(results[0]).Value
	for _, f := range d.fieldsOf(handoff) {
		varies, reordered := false, true
		for _, again := range results[1:] {
			other := f.places[0].In(replyOf(again).Value)
			for i, at := range f.places {
				varies = varies || !value.Equal(f.values[i], at.In(replyOf(again).Value))
			}
			reordered = reordered && sameItems(f.values[0], other)
		}
		switch spaces := mostSpaces(f.values); {
		case varies && reordered:
			d.unordered = append(d.unordered, f.path)
		case spaces >= 2 || varies && spaces > 0 && !startsWithDigit(f.values[0]):
			d.prose = append(d.prose, f.path)
		case varies:
			d.volatile = append(d.volatile, f.path)
		}
	}
	if value.TypeOf(handoff) == "string" {
		d.prose = []string{"$"}
	}
	if d.isNew {
		for _, text := range d.volatile {
			path, _ := value.ParsePath(text) // pathOf made it.
			d.contract.Volatile = append(d.contract.Volatile, path)
		}
	}
	for _, f := range faults(results[0], "invented-id") {
		d.notes.add("warning", "%s (%s)", f.Message, f.Rule)
	}
	return &snapshot.Snapshot{Handoff: handoff, Writes: d.writes(results[0])}, nil
}

func sameItems(a, b any) bool {
	texts := func(v any) (items []string) {
		list, _ := v.([]any)
		for _, item := range list {
			items = append(items, value.Text(item))
		}
		slices.Sort(items)
		return items
	}
	return value.TypeOf(a) == "array" && slices.Equal(texts(a), texts(b))
}

func mostSpaces(values []any) (most int) {
	value.Walk(values, func(_ value.Loc, v any) bool {
		text, _ := v.(string)
		most = max(most, strings.Count(strings.TrimSpace(text), " "))
		return true
	})
	return most
}

func startsWithDigit(v any) bool { return strings.IndexAny(value.Text(v), "0123456789") == 0 }

// failure explains a run that broke one of these rules, from which nothing can be learnt.
func failure(r *result.Result, names ...string) error {
	for _, f := range r.Findings {
		if slices.Contains(names, f.Rule) {
			end := replyOf(r)
			return usage("%s\n%s", f.Message, cmp.Or(strings.TrimSpace(end.Reply.Log), "its reply: "+value.Short(end.Value))).
				WithFix("give an input, and records with --data, on which both agents do their job")
		}
	}
	return nil
}

// expectFrom drafts what the scenario expects, from the receiver's run on the whole handoff. In an
// incident, where it made an id up, the scenario wants the question that it should have asked.
func (d *draft) expectFrom(whole *result.Result) error {
	d.expect = map[string]any{}
	if name := inventedField(whole); name != "" && d.lesson.Handoff != nil {
		d.expect["asks"] = name
		d.notes.add("incident", "%s makes up a %s on this handoff; the scenario fails until it asks", d.contract.To, name)
		return nil
	}
	if d.lesson.Handoff == nil {
		if err := failure(whole, "crashed"); err != nil {
			return err
		}
	}
	for _, f := range faults(whole, "golden") {
		d.notes.add("warning", "%s (%s)", f.Message, f.Rule)
	}
	times := map[string]int{}
	for _, w := range d.writes(whole) {
		times[w.Op]++
	}
	var calls []any
	for _, op := range project.Names(times) {
		calls = append(calls, map[string]any{"op": op, "times": times[op]})
	}
	if calls != nil {
		d.expect["calls"] = calls
	}
	if status := (value.Loc{"status"}).In(replyOf(whole).Value); status != nil && !breaks(whole, "expectation") {
		d.expect["reply"] = map[string]any{"status": status}
	}
	return nil
}

func inventedField(r *result.Result) (name string) {
	for _, f := range r.Findings {
		if f.Rule != "invented-id" || name != "" {
			continue
		}
		if c := r.Events[f.Events[0]].Call; c != nil {
			value.Walk([]any{c.Path, c.Query, c.Body}, func(at value.Loc, v any) bool {
				if name == "" && value.Text(v) == f.Value {
					name = at.Field()
				}
				return true
			})
		}
	}
	return name
}

func (d *draft) required() []field {
	return slices.DeleteFunc(slices.Clone(d.fields), func(f field) bool { return !f.required() || slices.Contains(d.volatile, f.path) })
}

func (d *draft) describe() {
	add := func(label, about string, paths []string) {
		if len(paths) > 0 {
			d.notes.add(label, "%s: %s", strings.Join(paths, ", "), about)
		}
	}
	to := d.contract.To.Text
	add("required", to+" needs these ids", pathsOf(d.required(), func(f field) bool { return f.needed }))
	add("required", to+" uses these ids, and finds them itself if they are missing", pathsOf(d.required(), func(f field) bool { return !f.needed }))
	add("needed", to+" acts otherwise without these", pathsOf(d.fields, func(f field) bool { return f.needed && !f.isID && !slices.Contains(d.volatile, f.path) }))
	add("volatile", "new on each run, and so not required", d.volatile)
	add("prose", "free text", d.prose)
	add("unused", "sent, but never used by "+to, pathsOf(d.fields, func(f field) bool { return !f.needed && !f.required() }))
	if !d.isNew {
		add("missing", "needed, but not declared under the ids of "+d.contract.Name, pathsOf(d.required(), func(f field) bool { return !declares(d.contract, f) }))
	}
}
