package engine

import (
	"fmt"
	"slices"

	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/internal/value"
)

// selectCases sets the suite's cases: it applies the options' filters, and then --failed or the shard.
func selectCases(s *Suite) error {
	accepts, err := scenario.Filter(s.options.Focus, s.options.LabelFilter)
	if err != nil {
		return err
	}
	var all []*scenario.Case
	for _, sc := range s.Scenarios {
		all = append(all, sc.Cases...)
	}
	if !s.options.Update { // Otherwise the goldens are about to change, and RunAll looks at the new ones.
		all = slices.DeleteFunc(all, func(c *scenario.Case) bool { return isPointless(s, c) })
	}
	s.Cases = s.Narrow(all, accepts)
	switch {
	case len(s.Cases) == 0:
		return value.Usage("none of the %d cases is selected", len(all)).
			WithFix("see their ids and labels with `baton list`")
	case s.options.Failed:
		return keepFailed(s)
	case s.options.Shard != "":
		s.Cases, s.shard, err = scenario.Shard(s.Cases, s.options.Shard)
	}
	return err
}

// Narrow returns the cases that keep accepts. Under --update it adds the case that records each one's goldens.
func (s *Suite) Narrow(cases []*scenario.Case, keep func(*scenario.Case) bool) []*scenario.Case {
	return scenario.Narrow(cases, keep, s.options.Update)
}

// keepFailed applies --failed. With no failure to run again it is an error, and never a pass.
func keepFailed(s *Suite) error {
	failed, err := s.Failures.read()
	if err != nil {
		return value.Usage("--failed: cannot read %s: %v", s.Project.Shown(s.Failures.file), err).
			WithFix("run every case once")
	}
	kept := s.Narrow(s.Cases, func(c *scenario.Case) bool { return failed[c.ID] })
	if len(kept) == 0 {
		return value.Usage("--failed: none of these %d cases failed when it last ran", len(s.Cases)).
			WithFix("run without --failed")
	}
	s.notices = append(s.notices, fmt.Sprintf("only earlier failures ran: %d of %d cases", len(kept), len(s.Cases)))
	s.Cases = kept
	return nil
}
