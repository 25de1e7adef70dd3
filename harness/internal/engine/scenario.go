package engine

import (
	"errors"
	"strings"

	"github.com/onsi/ginkgo/v2/types"

	"example.com/baton/harness/internal/project"
	"example.com/baton/internal/value"
	"example.com/baton/mocks"
)

// Scenario is one file under scenarios/.
type Scenario struct {
	ID  string    `yaml:"-"` // its path below scenarios/, less the ending
	Pos value.Pos `yaml:"-"`

	Description string           `yaml:"description" doc:"What happens, in a sentence."`
	Contract    value.Name       `yaml:"contract" doc:"The contract to test."`
	Labels      []value.Name     `yaml:"labels" doc:"Labels for --label-filter. A case also has its kind and its contract as labels."`
	Data        Data             `yaml:"data" doc:"Records by API and collection: inline, a file, or a list of both."`
	Stubs       []mocks.Stub     `yaml:"stubs" doc:"Fixed answers and faults in front of the mocks. Each must fire."`
	Input       *Given           `yaml:"input" doc:"What the sender is given: JSON or text."`
	Handoff     *Given           `yaml:"handoff" doc:"What the receiver is given, to test it alone."`
	Model       []project.Script `yaml:"model" doc:"What each agent's model says, in place of a recording."`
	Expect      project.Expect   `yaml:"expect" doc:"What must hold, given the whole handoff."`

	Staging `yaml:",inline"`

	Stale *Stale           `yaml:"stale" doc:"For the stale probe: what changes between the hops, and what must hold then."`
	Waive []project.Waiver `yaml:"waive" doc:"Rules that are excused in this scenario."`

	contract *project.Contract
	seeded   *seeded
	cases    []*Case
	writes   []value.Name // the write operations that it expects
	probed   []probed
	digest   uint32 // of its content and its goldens; only a sharded run needs it
}

// Given is a value for an agent.
type Given struct {
	Pos   value.Pos
	Value any
}

// DecodeNode keeps any value as it is.
func (g *Given) DecodeNode(n *value.Node) error {
	g.Pos, g.Value = n.Pos, n.Value
	return nil
}

// Plan checks a scenario and returns its cases. [Load] does this for each file; a caller may also
// plan a scenario that it made itself.
func (s *Suite) Plan(sc *Scenario) ([]*Case, error) {
	var noData, noPlan error
	sc.seeded, noData = s.seed(sc, sc.Data)
	sc.writes = s.expectedWrites(sc)
	sc.cases, noPlan = s.plan(sc)
	err := errors.Join(checkLabels(sc.Labels), noData, s.checkStubs(sc.Stubs), s.checkScripts(sc), noPlan, s.checkStale(sc), checkWaivers(sc.Waive))
	if err != nil {
		return nil, err
	}
	return sc.cases, nil
}

func checkLabels(labels []value.Name) error {
	var errs []error
	for _, label := range labels {
		if !validLabel(label.Text) {
			errs = append(errs, label.Pos.Errorf("%q cannot be a label", label.Text).
				WithFix("use none of & | ! , ( ) / and no colon at either end"))
		}
	}
	return errors.Join(errs...)
}

func validLabel(label string) bool {
	_, err := types.ValidateAndCleanupLabel(label, types.CodeLocation{})
	return err == nil
}

func (s *Suite) checkStubs(stubs []mocks.Stub) error {
	var errs []error
	for _, stub := range stubs {
		op := value.Name{Text: stub.Op, Pos: stub.Pos}
		if !s.isOperation(op.Text) {
			errs = append(errs, op.Unknown("operation", s.operations()))
			continue
		}
		errs = append(errs, stub.Check(s.APIs[apiOf(op.Text)]))
		if stub.Agent != "" {
			_, err := s.Project.Agent(value.Name{Text: stub.Agent, Pos: stub.Pos})
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// apiOf returns the first part of api.operationId.
func apiOf(op string) string {
	api, _, _ := strings.Cut(op, ".")
	return api
}
