package report

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// Merge joins the JSON reports of a run's shards, in any order, into the report of the whole run.
//
// It fails unless they are exactly that run: every shard once, all from the same scenarios and
// selection, with every case once. Its errors are all [value.Error].
func Merge(files []string) (*result.Report, error) {
	whole := &result.Report{Version: result.ReportVersion}
	var run *result.Shard // as the first file gives it
	var modes []string
	seen := map[int]string{}
	for _, file := range files {
		part, err := Read(file)
		if err != nil {
			return nil, err
		}
		run = cmp.Or(run, part.Shard)
		switch at, shard := (value.Pos{File: file}), part.Shard; {
		case shard == nil || shard.Index < 1 || shard.Index > shard.Count:
			return nil, at.Errorf("this is not a shard's report").
				WithFix("write each with: baton test --shard I/N --json-report FILE")
		case shard.Count != run.Count:
			return nil, at.Errorf("this is one of %d shards, but %s is one of %d", shard.Count, files[0], run.Count)
		case shard.Plan != run.Plan || shard.Total != run.Total:
			return nil, at.Errorf("this shard ran other scenarios or goldens than %s", files[0]).
				WithFix("run every shard on the same commit, with the same selection")
		case seen[shard.Index] != "":
			return nil, at.Errorf("shard %d/%d is given twice, here and in %s",
				shard.Index, shard.Count, seen[shard.Index])
		}
		seen[part.Shard.Index] = file
		whole.Command = cmp.Or(whole.Command, part.Command)
		whole.Model = cmp.Or(whole.Model, part.Model)
		whole.Dir = cmp.Or(whole.Dir, part.Dir)
		whole.Interrupted = whole.Interrupted || part.Interrupted
		whole.Seconds = max(whole.Seconds, part.Seconds)
		whole.Warnings = append(whole.Warnings, part.Warnings...)
		whole.Cases = append(whole.Cases, part.Cases...)
		whole.Spent = addSpending(whole.Spent, part.Spent)
		modes = append(modes, strings.Fields(strings.ReplaceAll(part.Models, ",", " "))...)
	}
	whole.Models = strings.Join(distinct(modes), ", ")
	whole.Warnings = distinct(whole.Warnings)
	slices.SortFunc(whole.Cases, func(a, b *result.Result) int { return cmp.Compare(a.ID, b.ID) })
	whole.Changes = result.ChangesIn(whole.Cases)
	if err := checkWhole(run, seen, whole.Cases); err != nil {
		return nil, err
	}
	return whole, nil
}

func addSpending(a, b *result.Spending) *result.Spending {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return &result.Spending{
		Calls: a.Calls + b.Calls, Reused: a.Reused + b.Reused, Estimated: a.Estimated || b.Estimated,
		InputTokens: a.InputTokens + b.InputTokens, OutputTokens: a.OutputTokens + b.OutputTokens,
	}
}

// checkWhole reports a shard or a case that is missing. The cases are sorted by id.
func checkWhole(run *result.Shard, seen map[int]string, cases []*result.Result) error {
	if run == nil {
		return value.Usage("there is no report to merge")
	}
	var errs []error
	for index := 1; index <= run.Count && len(errs) < maxFindings; index++ {
		if seen[index] == "" {
			errs = append(errs, value.Usage("shard %d/%d is missing", index, run.Count))
		}
	}
	if errs != nil {
		return errors.Join(errs...)
	}
	for i := 1; i < len(cases); i++ {
		if cases[i].ID == cases[i-1].ID {
			return value.Usage("the case %q is reported twice", cases[i].ID)
		}
	}
	if len(cases) != run.Total {
		return value.Usage("the shards hold %d cases, but the run has %d", len(cases), run.Total)
	}
	return nil
}

func distinct(words []string) []string {
	slices.Sort(words)
	return slices.Compact(words)
}
