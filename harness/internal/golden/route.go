package golden

import (
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// RouteFile lists a workflow's hops, each of which has a folder of its own.
const RouteFile = "route"

// HopFolder returns the folder of the golden of a workflow's hop, counted from 0.
func HopFolder(scenario string, i int, role string) string {
	return fmt.Sprintf("%s/%02d-%s", scenario, i+1, role)
}

// Route returns the roles of a workflow's hops as a scenario's golden lists them, or nil if there is none.
func (s *Store) Route(scenario string) (roles []string, at value.Pos, err error) {
	file, err := s.Read(scenario + "/" + RouteFile)
	if file == nil {
		return nil, at, err
	}
	roles = []string{}
	err = value.Decode(file, &roles)
	return roles, file.Pos, err
}

// Handoffs returns the sender and the receiver of each hop in the golden of a workflow's scenario.
func (s *Store) Handoffs(scenario string) (pairs [][2]string, err error) {
	route, _, err := s.Route(scenario)
	for i, role := range route {
		g, err := s.Snapshot(HopFolder(scenario, i, role))
		if err != nil {
			return nil, err
		}
		for from := range strings.SplitSeq(value.AsString(value.AsObject(g.Handoff)["from_agent"]), ", ") {
			pairs = append(pairs, [2]string{from, role})
		}
	}
	return pairs, err
}

// RecordRoute writes a scenario's route if it has changed, and removes the goldens of the hops that are
// no longer on it.
func (s *Store) RecordRoute(scenario string, roles []string) ([]result.Update, error) {
	old, _, _ := s.Route(scenario) // One that cannot be read is replaced.
	if slices.Equal(old, roles) {
		return nil, nil
	}
	name := scenario + "/" + RouteFile
	update := result.Update{File: File(name), Created: old == nil}
	if old != nil {
		before, _ := value.From(old)
		after, _ := value.From(roles)
		update.Diff = value.Diff(before, after)
	}
	if err := s.Write(name, roles); err != nil {
		return nil, err
	}
	updates := []result.Update{update}
	for i, role := range old {
		if i < len(roles) && roles[i] == role {
			continue
		}
		for _, file := range []string{HandoffFile, WritesFile, ReplyFile} {
			gone := HopFolder(scenario, i, role) + "/" + file
			if !s.Has(gone) {
				continue
			}
			if err := s.Remove(gone); err != nil {
				return updates, err
			}
			updates = append(updates, result.Update{File: File(gone), Removed: true})
		}
	}
	return updates, nil
}
