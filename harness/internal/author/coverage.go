package author

import (
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/internal/engine"
	"example.com/baton/harness/internal/golden"
	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/scenario"
)

// Cover lists the contracts, ids, routes and write operations that no scenario exercises. It reads
// scenarios and goldens, and runs nothing.
func Cover(config string) (notes Notes, err error) {
	suite, err := engine.Load(engine.Options{Config: config, PlanOnly: true})
	if err != nil {
		return nil, err
	}
	defer suite.Close()
	seen := map[string]bool{}
	for _, sc := range suite.Scenarios {
		if err := exercised(suite, sc, seen); err != nil {
			return nil, err
		}
	}
	for _, c := range suite.Cases {
		if c.Kind == scenario.Without {
			seen[c.Scenario.Contract.Text+": "+c.Path], seen[c.Path] = true, true
		}
	}
	p := suite.Project
	var contracts, ids, routes, writes []string
	for _, name := range project.Names(p.Workflows) {
		for _, from := range project.Names(p.Workflows[name].Roles) {
			for _, next := range p.Workflows[name].Roles[from].Next {
				if to := next.To.Text; to != project.End && to != project.Caller {
					routes = append(routes, routeName(name, from, to))
					seen[next.Under.Text] = seen[next.Under.Text] || seen[routeName(name, from, to)]
				}
			}
		}
	}
	for _, name := range project.Names(p.Contracts) {
		contracts = append(contracts, name)
		for _, id := range p.Contracts[name].IDs {
			key := name + ": " + id.Path.String()
			ids, seen[key] = append(ids, key), seen[key] || seen[name] && seen[p.Contracts[name].To.Text+"/"+id.Path.String()]
		}
	}
	for _, name := range project.Names(suite.APIs) {
		for _, op := range suite.APIs[name].Description().Operations() {
			if suite.APIs[name].IsWrite(op.ID) {
				writes = append(writes, name+"."+op.ID)
			}
		}
	}
	for i, all := range [][]string{contracts, ids, routes, writes} {
		left := slices.DeleteFunc(slices.Clone(all), func(key string) bool { return seen[key] })
		text := fmt.Sprintf("%d of %d exercised", len(all)-len(left), len(all))
		if len(left) > 0 {
			text += "; not these:\n  " + strings.Join(left, "\n  ")
		}
		if len(all) > 0 {
			notes.add([]string{"contracts", "ids", "routes", "writes"}[i], "%s", text)
		}
	}
	return notes, nil
}

func routeName(workflow, from, to string) string { return workflow + ": " + from + " → " + to }

// exercised notes a scenario's contract, its writes and the routes that its goldens took.
func exercised(suite *engine.Suite, sc *scenario.Scenario, seen map[string]bool) error {
	seen[sc.Contract.Text] = true
	for _, call := range sc.Expect.Calls {
		seen[call.Op.Text] = seen[call.Op.Text] || call.Times == nil || *call.Times > 0
	}
	route, _, err := suite.Goldens.Route(sc.ID)
	if err != nil {
		return err
	}
	folders := []string{sc.ID}
	for i, role := range route {
		folders = append(folders, golden.HopFolder(sc.ID, i, role))
	}
	for _, folder := range folders {
		g, err := suite.Goldens.Snapshot(folder)
		if err != nil {
			return err
		}
		for _, w := range g.Writes {
			seen[w.Op] = true
		}
		packet, _ := g.Handoff.(map[string]any)
		for from := range strings.SplitSeq(fmt.Sprint(packet["from_agent"]), ", ") {
			for _, w := range workflowsIn(suite.Project.Workflows[sc.Workflow.Text]) {
				seen[routeName(w.Name, from, fmt.Sprint(packet["to_agent"]))] = true
			}
		}
	}
	return nil
}

// workflowsIn returns a workflow and those that play its roles.
func workflowsIn(w *project.Workflow) (all []*project.Workflow) {
	if w == nil {
		return nil
	}
	for _, role := range w.Roles {
		all = append(all, workflowsIn(role.Inner)...)
	}
	return append(all, w)
}
