package engine

import (
	"errors"
	"fmt"
	"slices"

	"example.com/baton/harness/internal/golden"
	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/rules"
	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// routeGolden lists a workflow's hops, each of which has a folder of its own.
const routeGolden = "/route"

// packetProse is where a packet carries agents' own words.
var packetProse = []string{"summary", "question", "decisions[*].basis", "open_questions[*]", "previous", "branches"}

// HopFolder returns the folder of the goldens of a workflow's hop, counted from 0.
func HopFolder(scenario string, i int, role string) string {
	return fmt.Sprintf("%s/%02d-%s", scenario, i+1, role)
}

// stages returns the hops, and then the task's end, which is given what the last hop left.
func (t *task) stages() []*leg {
	end := &leg{from: t.log.Len(), to: t.log.Len()}
	end.Role, end.Handoff, end.Packet = &project.Role{Name: project.End}, t.end, map[string]any{"from_agent": t.hops[len(t.hops)-1].Role.Name}
	return append(slices.Clip(t.hops), end)
}

func (t *task) storedRoute() []string { return append(t.route(), project.End) }

// hopCase returns one hop as a handoff that can be recorded and compared.
func (t *task) hopCase(l *leg) *rules.Case {
	c, loose := t.judged, &project.Contract{}
	c.Kind, c.Contract, c.Events = rules.Workflow, loose, t.since(l.from).Events[:l.to]
	if l.from == l.to {
		c.Events = append(c.Events, trace.Event{Kind: trace.Given})
	}
	c.Events[l.from].Value = l.Handoff
	for _, text := range packetProse {
		path, _ := value.ParsePath(text) // They are constant, and every workflow's test uses them.
		loose.Prose = append(loose.Prose, path)
	}
	for _, own := range l.Contracts {
		loose.Prose, loose.Volatile = append(loose.Prose, own.Prose...), append(loose.Volatile, own.Volatile...)
		loose.Unordered, loose.Optional = append(loose.Unordered, own.Unordered...), append(loose.Optional, own.Optional...)
	}
	return &c
}

// Route returns the roles of a workflow's hops as its golden lists them. Without one, file is nil.
func (s *Suite) Route(sc *Scenario) (route []string, file *value.Node, err error) {
	if file, err = s.Goldens.Read(sc.ID + routeGolden); file != nil {
		err = value.Decode(file, &route)
	}
	return route, file, err
}

func (t *task) compareHops() error {
	route, file, err := t.suite.Route(t.scenario)
	switch {
	case err != nil:
		return err
	case file == nil:
		return t.broken("golden", t.scenario.Pos, "the scenario has no golden; record it with --update")
	case !slices.Equal(route, t.storedRoute()):
		return t.broken("golden", file.Pos, "the task went %v, and the golden says %v; if that is meant, run with --update", t.storedRoute(), route)
	}
	for i, l := range t.stages() {
		g, err := t.suite.Golden(HopFolder(t.scenario.ID, i, l.Role.Name))
		if err != nil {
			return err
		}
		if g.Missing {
			return t.broken("golden", file.Pos, "hop %d has no golden; record it with --update", i+1)
		}
		const hint = " from the golden; if that is meant, run with --update"
		packet, writes := rules.Compare(t.hopCase(l), g)
		t.report(i+1, slices.DeleteFunc([]result.Finding{
			{Rule: "golden", Agent: value.Text(l.Packet["from_agent"]), Pos: g.HandoffPos, Diff: packet, Message: "what reaches " + l.Role.Name + " differs" + hint},
			{Rule: "golden", Agent: l.Role.Name, Pos: g.WritesPos, Diff: writes, Message: l.Role.Name + "'s writes differ" + hint},
		}, func(f result.Finding) bool { return len(f.Diff) == 0 }))
		if t.waive(); t.failed() {
			break // Later hops only carry the difference on.
		}
	}
	return nil
}

// recordHops writes each hop's goldens and then the route, and removes those of hops that are no more.
func (t *task) recordHops() error {
	for i, l := range t.stages() {
		if err := t.recordGoldenIn(HopFolder(t.scenario.ID, i, l.Role.Name), t.hopCase(l)); err != nil {
			return err
		}
	}
	old, file, _ := t.suite.Route(t.scenario) // One that cannot be read is replaced.
	route, name := t.storedRoute(), t.scenario.ID+routeGolden
	if slices.Equal(old, route) {
		return nil
	}
	err := t.suite.Goldens.Write(name, route)
	update := result.Update{File: golden.File(name), Created: file == nil}
	if now, _ := value.From(route); file != nil {
		update.Diff = value.Diff(file.Value, now)
	}
	t.res.Updated = append(t.res.Updated, update)
	for i, role := range old {
		for _, part := range []string{handoffGolden, writesGolden} {
			if gone := HopFolder(t.scenario.ID, i, role) + part; (i >= len(route) || route[i] != role) && t.suite.Goldens.Has(gone) {
				err = errors.Join(err, t.suite.Goldens.Remove(gone))
			}
		}
	}
	return err
}
