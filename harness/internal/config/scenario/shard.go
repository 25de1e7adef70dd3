package scenario

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// Shard returns one machine's part of the cases. part is I/N. With more shards than cases, the last are empty.
func Shard(cases []*Case, part string) ([]*Case, *result.Shard, error) {
	first, second, _ := strings.Cut(part, "/")
	index, _ := strconv.Atoi(first)
	count, _ := strconv.Atoi(second)
	if index < 1 || index > count {
		return nil, nil, value.Usage("--shard is I/N with I from 1 to N, not %q", part)
	}
	plan := sha256.New()
	var own []*Case
	for i, shard := range spread(cases, min(count, len(cases))) {
		fmt.Fprintln(plan, cases[i].ID, cases[i].Scenario.Digest)
		if shard == index-1 {
			own = append(own, cases[i])
		}
	}
	digest := fmt.Sprintf("%x", plan.Sum(nil)[:8])
	return own, &result.Shard{Index: index, Count: count, Total: len(cases), Plan: digest}, nil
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
		shards[i] = int(hashes[i] % uint64(count))
		if room[shards[i]] > 0 {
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
