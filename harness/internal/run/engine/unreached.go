package engine

import (
	"cmp"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// reach says which contracts the project's scenarios get to. It comes from the files and their goldens, and not from
// the cases that ran, so every shard and every narrowed run has the same answer.
type reach struct {
	contracts map[string]bool
	// first names the first scenario of each workflow, and under "" the first of all.
	first map[string]string
}

func readReach(s *Suite) (*reach, error) {
	r := &reach{contracts: map[string]bool{}, first: map[string]string{}}
	files, err := scenario.Files(s.Project)
	for _, file := range files {
		node, err := s.Project.Read(file)
		if err != nil {
			return nil, err
		}
		id, keys := scenario.IDOf(file), value.AsObject(node.Value)
		r.first[""] = cmp.Or(r.first[""], id)
		r.contracts[value.AsString(keys["contract"])] = true
		w := s.Project.Workflows[value.AsString(keys["workflow"])]
		if w == nil {
			continue
		}
		r.first[w.Name] = cmp.Or(r.first[w.Name], id)
		made, err := s.Goldens.Handoffs(id)
		if err != nil {
			return nil, err
		}
		for handoff, contract := range contractsOf(w) {
			// A scenario with no golden yet may go anywhere, and fails by itself until it has one.
			if made == nil || slices.Contains(made, handoff) {
				r.contracts[contract] = true
			}
		}
	}
	return r, err
}

// contractsOf returns the contract of each handoff between two agents of a workflow, by its sender and its receiver.
func contractsOf(w *project.Workflow) map[[2]string]string {
	contracts, roles := map[[2]string]string{}, w.Players()
	for _, from := range roles {
		for _, to := range roles {
			if next := from.Transition(to.Name); next != nil && next.Contract != nil {
				contracts[[2]string{from.Name, to.Name}] = next.Contract.Name
			}
		}
	}
	return contracts
}

// untestedContracts returns the workflows' contracts that no scenario reaches, and for which this case fails. A removal
// case whose task ran to its end answers for its own, and the first case of a workflow's first scenario for all of that
// workflow's. For a workflow with no scenario, the project's first scenario answers.
func (r *run) untestedContracts(t *trace.Trace) (untested []string, err error) {
	s, c := r.suite, r.testCase
	isFirst, isRemoval := slices.Index(r.scenario.Cases, c) == 0, c.Probe != nil && t.Task != nil
	if goldensAreDue := s.options.Update && c.Records; goldensAreDue || !isFirst && !isRemoval {
		return nil, nil
	}
	for _, w := range s.Project.Workflows {
		for _, name := range contractsOf(w) {
			reach, err := s.reach()
			if err != nil {
				return nil, err
			}
			answers := isFirst && cmp.Or(reach.first[w.Name], reach.first[""]) == r.scenario.ID
			if (answers || isRemoval && c.Probe.Contract.Name == name) && !reach.contracts[name] {
				untested = append(untested, name)
			}
		}
	}
	slices.Sort(untested)
	return slices.Compact(untested), nil
}
