package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/result"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// facts returns a task's entities, constraints and approvals, by field.
func (t *task) facts(id string) (map[string]any, error) {
	state, err := t.relay.Task(t.ctx, id)
	facts := map[string]any{}
	for _, section := range []string{"entities", "constraints", "approvals"} {
		fields, _ := state.Fields[section].(map[string]any)
		for key, v := range fields {
			facts[section+"."+key] = v
		}
	}
	return facts, err
}

// judgeFacts blames a hop for each fact that it dropped, and for each id that it replaced. A list of ids may grow.
func (t *task) judgeFacts(l *leg) {
	for _, field := range project.Names(l.before) {
		was, now := l.before[field], l.after[field]
		old, wasList := was.([]any)
		kept, _ := now.([]any)
		grew := wasList && !slices.ContainsFunc(old, func(id any) bool {
			return !slices.ContainsFunc(kept, func(other any) bool { return value.Equal(id, other) })
		})
		_, key, _ := strings.Cut(field, ".")
		change := "dropped " + field + ", which was " + value.Short(was)
		switch {
		case value.Blank(was) || value.Equal(was, now) || grew || now != nil && !naming.IsIDField(key):
			continue
		case now != nil:
			change = fmt.Sprintf("changed %s from %s to %s", field, value.Short(was), value.Short(now))
		}
		t.report(len(t.hops), []result.Finding{{
			Rule: "lost-fact", Agent: l.Role.Name, Value: field, Pos: l.Role.Pos, Message: l.Role.Name + " " + change, Events: []int{l.to - 1},
		}})
	}
}

// factsByHop shows each fact at the start, and after each hop that changed any.
func (t *task) factsByHop() [][]string {
	if len(t.hops) == 0 {
		return nil
	}
	heading, columns, fields := []string{"fact", "start"}, []map[string]any{t.hops[0].before}, map[string]any{}
	for i, l := range t.hops {
		if !maps.EqualFunc(l.after, columns[len(columns)-1], value.Equal) {
			heading, columns = append(heading, fmt.Sprintf("%d %s", i+1, l.Role.Name)), append(columns, l.after)
		}
	}
	for _, column := range columns {
		maps.Copy(fields, column)
	}
	table := [][]string{heading}
	for _, field := range project.Names(fields) {
		row := []string{field}
		for i, column := range columns {
			switch v, held := column[field]; {
			case !held:
				row = append(row, "-")
			case i > 0 && value.Equal(v, columns[i-1][field]):
				row = append(row, "same")
			default:
				row = append(row, value.Short(v))
			}
		}
		table = append(table, row)
	}
	return table
}
