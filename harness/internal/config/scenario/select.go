package scenario

import (
	"errors"
	"regexp"

	"github.com/onsi/ginkgo/v2/types"

	"example.com/baton/internal/value"
)

// Filter returns what accepts the cases whose ids match a regular expression, and whose labels match a
// Ginkgo label query. Either may be empty.
func Filter(focus, labelQuery string) (func(*Case) bool, error) {
	ids, err := regexp.Compile(focus)
	if err != nil {
		return nil, value.Usage("--focus: %v", err)
	}
	labels, err := types.ParseLabelFilter(labelQuery)
	if err != nil {
		return nil, value.Usage("--label-filter: %q is not a valid query", labelQuery).
			WithFix("join labels with &&, || and !, as in 'smoke && !without'")
	}
	return func(c *Case) bool { return ids.MatchString(c.ID) && (labelQuery == "" || labels(c.Labels())) }, nil
}

// Narrow returns the cases that keep accepts. With updating set, it adds the case that records the
// goldens of each one's scenario.
func Narrow(cases []*Case, keep func(*Case) bool, updating bool) (narrowed []*Case) {
	kept, updated := make([]bool, len(cases)), map[*Scenario]bool{}
	for i, c := range cases {
		kept[i] = keep(c)
		if kept[i] && updating {
			updated[c.Scenario] = true
		}
	}
	for i, c := range cases {
		if kept[i] || c.Records && updated[c.Scenario] {
			narrowed = append(narrowed, c)
		}
	}
	return narrowed
}

func checkLabels(labels []value.Name) error {
	var errs []error
	for _, label := range labels {
		if !isLabel(label.Text) {
			errs = append(errs, label.Pos.Errorf("%q cannot be a label", label.Text).
				WithFix("use none of & | ! , ( ) / and no colon at either end"))
		}
	}
	return errors.Join(errs...)
}

func isLabel(label string) bool {
	_, err := types.ValidateAndCleanupLabel(label, types.CodeLocation{})
	return err == nil
}
