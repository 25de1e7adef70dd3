package author

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/baton/harness/internal/snapshot"
	"example.com/baton/harness/result"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// maxFields bounds the runs that one handoff costs.
const maxFields = 300

// A field is one part of a handoff, with what the receiver did without it.
type field struct {
	handoff any
	path    string
	places  []value.Loc
	values  []any
	isID    bool

	needed bool // without it, the receiver did something else
	sent   bool // it is an id that the receiver passes to an API
	copies bool // it is an id that an earlier field holds too
}

// required reports whether a contract should list the field under ids.
func (f field) required() bool { return f.isID && !f.copies && (f.needed || f.sent) }

var plainKey = regexp.MustCompile(`^[\pL_][\pL\d_-]*$`)

// pathOf writes a place as a path that stands for it in every item of its lists.
func pathOf(at value.Loc) string {
	var dotted, bracketed strings.Builder
	plain := len(at) > 0
	for _, step := range at {
		key, isKey := step.(string)
		if !isKey {
			dotted.WriteString("[*]")
			bracketed.WriteString("[*]")
			continue
		}
		plain = plain && plainKey.MatchString(key)
		dotted.WriteString("." + key)
		bracketed.WriteString("[" + string(value.JSON(key)) + "]")
	}
	if plain {
		return strings.TrimPrefix(dotted.String(), ".")
	}
	return "$" + bracketed.String()
}

// fieldsOf takes a handoff apart. A list of plain values is one field.
func (b bench) fieldsOf(handoff any) (fields []field) {
	index := map[string]int{}
	value.Walk(handoff, func(at value.Loc, v any) bool {
		list, _ := v.([]any)
		if len(at) == 0 || value.TypeOf(v) == "object" && !value.Blank(v) || len(list) > 0 && value.TypeOf(list[0]) == "object" {
			return true
		}
		path := pathOf(at)
		if _, known := index[path]; !known {
			index[path], fields = len(fields), append(fields, field{handoff: handoff, path: path})
		}
		f := &fields[index[path]]
		f.places, f.values = append(f.places, slices.Clone(at)), append(f.values, v)
		f.isID = f.isID || naming.IsIDField(at.Field()) && !value.Blank(v) && value.TypeOf(v) != "boolean"
		return false
	})
	return fields
}

// needs takes each field of g's handoff away in turn. It also returns the receiver's run on the whole.
func (b bench) needs(g *snapshot.Snapshot) (fields []field, whole *result.Result, err error) {
	if fields = b.fieldsOf(g.Handoff); len(fields) > maxFields {
		return nil, nil, usage("the handoff has %d fields, and learn tries up to %d", len(fields), maxFields)
	}
	first, err := b.receive(g, g.Handoff)
	if err != nil {
		return nil, nil, err
	}
	whole = first[0]
	senders := slices.DeleteFunc(slices.Clone(g.Writes), func(w snapshot.Write) bool { return w.Agent != b.contract.From.Text })
	usual := &snapshot.Snapshot{Writes: append(senders, b.writes(whole)...)}

	handoffs, seen := []any{g.Handoff}, map[string]bool{}
	for i := range fields {
		f := &fields[i]
		without, ids, _ := value.Remove(g.Handoff, f.places)
		f.sent = slices.ContainsFunc(whole.Sources, func(s result.Source) bool {
			return slices.Contains(ids, s.ID) && whole.Events[s.Used].Call != nil
		})
		if f.isID = f.isID || f.sent && len(ids) > 0 && !strings.Contains(ids[0], " ") && value.TypeOf(f.values[0]) != "number"; f.isID {
			f.copies, seen[fmt.Sprint(ids)] = seen[fmt.Sprint(ids)], true
		} else {
			without = g.Handoff
			for _, at := range slices.Backward(f.places) {
				without = value.Set(without, at, value.Drop)
			}
		}
		handoffs = append(handoffs, without)
	}
	results, err := b.receive(usual, handoffs...)
	if err != nil {
		return nil, nil, err
	}
	conduct := conductOf(whole, results[0], len(usual.Writes) > len(senders))
	for i := range fields {
		fields[i].needed = conduct(results[i+1]) != conduct(results[0])
	}
	return fields, whole, nil
}

// conductOf returns what sums up a receiver's run: the rules that it breaks, its writes and its status.
// For one that writes nothing, the reply counts too, less what differs between two runs on the whole handoff.
func conductOf(once, again *result.Result, writes bool) func(*result.Result) string {
	noise := map[string]bool{}
	for _, d := range value.Diff(replyOf(once).Value, replyOf(again).Value) {
		noise[d.Path] = true
	}
	return func(r *result.Result) string {
		var parts []string
		for _, f := range r.Findings {
			parts = append(parts, f.Rule)
		}
		for _, e := range r.Events {
			if e.Call != nil && e.Call.Effect {
				parts = append(parts, e.Call.Op)
			}
		}
		reply := replyOf(r).Value
		for _, d := range value.Diff(replyOf(once).Value, reply) {
			if !writes && !noise[d.Path] {
				parts = append(parts, d.Path)
			}
		}
		slices.Sort(parts)
		return fmt.Sprint(parts, value.Loc{"status"}.In(reply))
	}
}

func pathsOf(fields []field, keep func(field) bool) (paths []string) {
	for _, f := range fields {
		if keep(f) {
			paths = append(paths, f.path)
		}
	}
	return paths
}
