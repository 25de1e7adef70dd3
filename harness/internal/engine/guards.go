package engine

import (
	"errors"
	"slices"
	"strings"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/rules"
	"example.com/baton/internal/value"
)

// checkWaivers refuses a waiver that gives no reason, or names no rule.
func checkWaivers(waivers []project.Waiver) (err error) {
	for _, waiver := range waivers {
		if !slices.Contains(rules.Names(), waiver.Rule.Text) {
			err = errors.Join(err, waiver.Rule.Unknown("rule", rules.Names()))
		}
		if value.Blank(waiver.Reason.Text) {
			err = errors.Join(err, waiver.Reason.Pos.Errorf("the waiver of %s gives no reason", waiver.Rule).
				WithFix("say why the rule does not apply; reports show it"))
		}
	}
	return err
}

// expectedWrites returns each write operation that the scenario wants of its receiver, once.
func (s *Suite) expectedWrites(sc *Scenario) (ops []value.Name) {
	for _, call := range sc.Expect.Calls {
		api, id, _ := strings.Cut(call.Op.Text, ".")
		wanted := call.Times == nil || *call.Times > 0
		listed := slices.ContainsFunc(ops, func(op value.Name) bool { return op.Text == call.Op.Text })
		if wanted && !listed && s.APIs[api] != nil && s.APIs[api].IsWrite(id) {
			ops = append(ops, call.Op)
		}
	}
	return ops
}

// checkProbesRun refuses a listed probe to which none of its contract's scenarios gives a case: the
// contract would seem to be tested for something that it is not.
func (s *Suite) checkProbesRun() (err error) {
	if len(s.options.Paths) > 0 {
		return nil // Not all scenarios were read.
	}
	cases := map[*project.Contract]map[string]int{}
	for _, sc := range s.Scenarios {
		for _, p := range sc.probed {
			if cases[sc.contract] == nil {
				cases[sc.contract] = map[string]int{}
			}
			cases[sc.contract][p.name] += p.cases
		}
	}
	for _, name := range project.Names(s.Project.Contracts) {
		contract := s.Project.Contracts[name]
		for _, p := range probes() {
			if n, planned := cases[contract][p.name]; planned && n == 0 {
				err = errors.Join(err, contract.Probes[0].Pos.Errorf("the probe %s has no case in any scenario of %s", p.name, name).
					WithFix("it needs a scenario with %s", p.needs))
			}
		}
	}
	return err
}
