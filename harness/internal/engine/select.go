package engine

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/onsi/ginkgo/v2/types"

	"example.com/baton/harness/result"
)

// selectCases applies the options' filters, then the shard.
func (s *Suite) selectCases(all []*Case) ([]*Case, error) {
	focus, err := regexp.Compile(s.options.Focus)
	if err != nil {
		return nil, usage("--focus: %v", err)
	}
	labels, err := types.ParseLabelFilter(s.options.LabelFilter)
	if err != nil {
		return nil, usage("--label-filter: %q is not a valid query", s.options.LabelFilter).
			WithFix("join labels with &&, || and !, as in 'smoke && !without'")
	}
	cases := s.Narrow(all, func(c *Case) bool {
		return focus.MatchString(c.ID) && (s.options.LabelFilter == "" || labels(c.Labels()))
	})
	if len(cases) == 0 {
		return nil, usage("none of the %d cases is selected", len(all)).WithFix("see their ids and labels with `baton list`")
	}
	if s.options.Failed {
		return s.onlyFailed(cases)
	}
	if s.options.Shard != "" {
		return s.takeShard(cases)
	}
	return cases, nil
}

// Narrow returns the cases that keep accepts. Under --update it adds the case that records each
// one's goldens.
func (s *Suite) Narrow(cases []*Case, keep func(*Case) bool) []*Case {
	kept, updated := make([]bool, len(cases)), map[*Scenario]bool{}
	for i, c := range cases {
		if kept[i] = keep(c); kept[i] && s.options.Update {
			updated[c.Scenario] = true
		}
	}
	var out []*Case
	for i, c := range cases {
		if kept[i] || c.records && updated[c.Scenario] {
			out = append(out, c)
		}
	}
	return out
}

func (s *Suite) takeShard(cases []*Case) ([]*Case, error) {
	first, second, _ := strings.Cut(s.options.Shard, "/")
	index, _ := strconv.Atoi(first)
	count, _ := strconv.Atoi(second)
	if index < 1 || index > count {
		return nil, usage("--shard is I/N with I from 1 to N, not %q", s.options.Shard)
	}
	if count > len(cases) {
		return nil, usage("--shard: %d shards for %d cases would leave one empty", count, len(cases))
	}
	plan := sha256.New()
	var own []*Case
	for i, shard := range spread(cases, count) {
		fmt.Fprintln(plan, cases[i].ID, cases[i].Scenario.digest)
		if shard == index-1 {
			own = append(own, cases[i])
		}
	}
	s.shard = &result.Shard{Index: index, Count: count, Total: len(cases), Plan: fmt.Sprintf("%x", plan.Sum(nil)[:8])}
	return own, nil
}

// spread gives each case a shard. A hash of its id chooses, so that a new scenario moves few others;
// what overflows an even share goes to the shards with room, so sizes differ by one at most.
func spread(cases []*Case, count int) []int {
	hashes, order := make([]uint64, len(cases)), make([]int, len(cases))
	for i, c := range cases {
		sum := sha256.Sum256([]byte(c.ID))
		hashes[i], order[i] = binary.BigEndian.Uint64(sum[:]), i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(hashes[a], hashes[b]) })
	room := make([]int, count)
	for i := range cases {
		room[i%count]++
	}
	shards := make([]int, len(cases))
	var overflow []int
	for _, i := range order {
		if shards[i] = int(hashes[i] % uint64(count)); room[shards[i]] > 0 {
			room[shards[i]]--
		} else {
			overflow = append(overflow, i)
		}
	}
	next := 0
	for _, i := range overflow {
		for room[next] == 0 {
			next++
		}
		shards[i] = next
		room[next]--
	}
	return shards
}
