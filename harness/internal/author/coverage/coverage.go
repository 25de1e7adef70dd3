// Package coverage says what a project leaves untested, for `baton coverage`.
package coverage

import (
	"cmp"
	"slices"
	"strings"

	"example.com/baton/harness/internal/author"
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/golden"
	"example.com/baton/harness/internal/run/engine"
)

// Gaps lists the contracts, ids, routes and write operations that no scenario exercises, and the
// probes that a contract could use and does not. It reads scenarios and goldens, and runs nothing.
func Gaps(config string) (author.Notes, error) {
	suite, err := engine.Load(engine.Options{Config: config, PlanOnly: true})
	if err != nil {
		return nil, err
	}
	defer suite.Close()
	c := &coverage{suite: suite, contracts: set{}, removals: set{}, routes: set{}, writes: set{}, probes: set{}}
	for _, sc := range suite.Scenarios {
		if err := c.addScenario(sc); err != nil {
			return nil, err
		}
	}
	// A route may be all that exercises a contract, so the routes are counted first.
	routes := c.routeChecklist()
	return slices.Concat(
		c.contractChecklist().notes("contracts"), c.idChecklist().notes("ids"), routes.notes("routes"),
		c.writeChecklist().notes("writes"), c.probeChecklist().notes("probes"),
	), nil
}

type set map[string]bool

// coverage gathers what a suite's scenarios exercise.
type coverage struct {
	suite     *engine.Suite
	contracts set
	removals  set // the ids that a case takes away, as "CONTRACT: PATH"
	routes    set
	writes    set
	probes    set // the probes that would give some scenario a case, as "CONTRACT: PROBE"
}

func inContract(contract, name string) string { return contract + ": " + name }

func routeName(workflow, from, to string) string { return workflow + ": " + from + " → " + to }

func (c *coverage) addScenario(sc *scenario.Scenario) error {
	c.contracts[sc.Contract.Text] = true
	for _, call := range sc.Expect.Calls {
		if call.Times == nil || *call.Times > 0 {
			c.writes[call.Op.Text] = true
		}
	}
	route, _, err := c.suite.Goldens.Route(sc.ID)
	if err != nil {
		return err
	}
	for _, testCase := range sc.Cases {
		if testCase.Kind != scenario.Without || testCase.Probe.ID == nil {
			continue
		}
		// A task that stops short of a receiver tests none of its removals.
		contract := cmp.Or(testCase.Probe.Contract, sc.Under)
		if len(route) == 0 || slices.Contains(route, contract.To.Text) {
			c.removals[inContract(contract.Name, testCase.Probe.ID.Path.String())] = true
		}
	}
	return c.addGoldens(sc, route)
}

// addGoldens notes the writes that a scenario's goldens hold, the probes that apply to their handoff, and the routes
// that they took.
func (c *coverage) addGoldens(sc *scenario.Scenario, route []string) error {
	folders := []string{sc.ID}
	for i, role := range route {
		folders = append(folders, golden.HopFolder(sc.ID, i, role))
	}
	for _, folder := range folders {
		g, err := c.suite.Goldens.Snapshot(folder)
		if err != nil {
			return err
		}
		for _, w := range g.Writes {
			c.writes[w.Op] = true
		}
		handoff := cmp.Or(sc.Handoff, &scenario.Given{Value: g.Handoff}).Value
		for probe := range c.suite.Probes(sc, handoff) {
			c.probes[inContract(sc.Under.Name, probe)] = true
		}
	}
	handoffs, err := c.suite.Goldens.Handoffs(sc.ID)
	for _, w := range c.suite.Project.Workflows[sc.Workflow.Text].WithInner() {
		for _, pair := range handoffs {
			c.routes[routeName(w.Name, pair[0], pair[1])] = true
		}
	}
	return err
}

// routeChecklist lists the workflows' routes. It also counts the contract of each exercised route as exercised.
func (c *coverage) routeChecklist() (list checklist) {
	workflows := c.suite.Project.Workflows
	for _, name := range project.Names(workflows) {
		for _, from := range project.Names(workflows[name].Roles) {
			for _, next := range workflows[name].Roles[from].Next {
				if next.To.Text == project.End || next.To.Text == project.Caller {
					continue
				}
				route := routeName(name, from, next.To.Text)
				list.add(route, c.routes[route])
				if c.routes[route] {
					c.contracts[next.Under.Text] = true
				}
			}
		}
	}
	return list
}

func (c *coverage) contractChecklist() (list checklist) {
	for _, name := range project.Names(c.suite.Project.Contracts) {
		list.add(name, c.contracts[name])
	}
	return list
}

func (c *coverage) idChecklist() (list checklist) {
	for _, name := range project.Names(c.suite.Project.Contracts) {
		for _, id := range c.suite.Project.Contracts[name].IDs {
			key := inContract(name, id.Path.String())
			list.add(key, c.removals[key])
		}
	}
	return list
}

func (c *coverage) writeChecklist() (list checklist) {
	for _, name := range project.Names(c.suite.APIs) {
		api := c.suite.APIs[name]
		for _, op := range api.Description().Operations() {
			if api.IsWrite(op.ID) {
				list.add(name+"."+op.ID, c.writes[name+"."+op.ID])
			}
		}
	}
	return list
}

// probeChecklist has an item for each probe that applies to a contract. A contract's unused probes share a line.
func (c *coverage) probeChecklist() (list checklist) {
	list.total = len(c.probes)
	list.exercised = len(c.probes)
	for _, name := range project.Names(c.suite.Project.Contracts) {
		unused := slices.DeleteFunc(scenario.ProbeNames(), func(probe string) bool {
			return c.suite.Project.Contracts[name].HasProbe(probe) || !c.probes[inContract(name, probe)]
		})
		if len(unused) > 0 {
			list.exercised -= len(unused)
			list.left = append(list.left, inContract(name, strings.Join(unused, ", ")))
		}
	}
	return list
}

// A checklist counts things of one kind, and names those that no scenario exercises.
type checklist struct {
	total, exercised int
	left             []string
}

func (l *checklist) add(name string, isExercised bool) {
	l.total++
	if isExercised {
		l.exercised++
	} else {
		l.left = append(l.left, name)
	}
}

func (l checklist) notes(label string) (notes author.Notes) {
	if len(l.left) > 0 {
		notes.Add(label, "%d of %d exercised; not these:\n  %s", l.exercised, l.total, strings.Join(l.left, "\n  "))
	} else if l.total > 0 {
		notes.Add(label, "%d of %d exercised", l.exercised, l.total)
	}
	return notes
}
