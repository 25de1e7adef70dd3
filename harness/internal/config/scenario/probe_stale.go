package scenario

import (
	"errors"
	"reflect"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// Stale is a change that someone else makes after the sender has read the records.
type Stale struct {
	Pos    value.Pos                           `yaml:"-"`
	Data   map[string]map[string][]*value.Node `yaml:"data,required" doc:"By API and collection, each record's id and the fields that change."`
	Expect project.Expect                      `yaml:"expect,required" doc:"What the receiver must do then: reply, calls or asks."`
}

// staleProbe changes records between the two agents, in each scenario that says how.
var staleProbe = probeType{
	name:   "stale",
	needs:  `the key "stale"`,
	inApps: true,
	plan: func(p planning) []*Case {
		if p.Stale == nil {
			return nil
		}
		return []*Case{p.newCase("stale", "", &Probe{Kind: trace.ChangeRecords, Stale: p.Stale})}
	},
}

// Each visits the changed records in a fixed order, and joins the errors.
func (st *Stale) Each(visit func(api, collection string, record *value.Node) error) (err error) {
	for _, api := range project.Names(st.Data) {
		for _, collection := range project.Names(st.Data[api]) {
			for _, record := range st.Data[api][collection] {
				err = errors.Join(err, visit(api, collection, record))
			}
		}
	}
	return err
}

// checkStale refuses a change that would not be made, or whose case could not fail.
func checkStale(l *Loader, sc *Scenario) error {
	stale := sc.Stale
	switch {
	case stale == nil:
		return nil
	case sc.Under == nil || !sc.Under.HasProbe(staleProbe.name):
		return stale.Pos.Errorf("nothing runs this change").
			WithFix("add stale to the contract's probes")
	case stale.Expect.Handoff != nil || stale.Expect.Facts != nil || stale.Expect.Route != nil:
		return stale.Expect.Pos.Errorf(
			"the handoff is made before this change, so only reply, calls and asks apply here")
	case stale.Expect.Task != nil || stale.Expect.Output != nil && l.Project.Watched(sc.Under) == nil:
		return stale.Expect.Pos.Errorf("nothing would check this, since only reply, calls and asks apply here").
			WithFix("expect it of the receiver's reply")
	case reflect.DeepEqual(stale.Expect, project.Expect{Pos: stale.Expect.Pos}):
		return stale.Pos.Errorf("this change expects nothing").
			WithFix("say under expect what the receiver must do about it")
	}
	changes := 0
	err := stale.Each(func(api, collection string, record *value.Node) error {
		changes++
		if l.APIs[api] == nil {
			return value.Name{Text: api, Pos: record.Pos}.Unknown("API", project.Names(l.APIs))
		}
		same := func(seeded any) bool { return value.Subset(record.Value, seeded) }
		if sc.Seed != nil && slices.ContainsFunc(sc.Seed.records[api][collection], same) {
			return record.Pos.Errorf("the scenario's record is like this already, so nothing changes")
		}
		return nil
	})
	if changes == 0 {
		err = stale.Pos.Errorf("no record changes").
			WithFix("list one under data, with its id and its new fields")
	}
	return errors.Join(err, stale.Expect.Check(), l.CheckOperations(sc.Under, stale.Expect.Operations()))
}
