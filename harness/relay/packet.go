package relay

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// leg is one hop while it is under way.
type leg struct {
	Delivery
	reply  *trace.Event // nil until the agent has answered
	record Hop          // what is stored
	base   int          // the version of the task that the packet shows
	given  flat         // the fields in the packet
	digest string       // the same for two hops between which nothing moved
	inner  string       // for a role that a workflow plays, the id of its task
	visit  step
}

// prepare builds a step's packet. number counts the hops since a person last stepped in.
func (s *state) prepare(st *step, number int) *leg {
	role := s.workflow.Roles[st.Role]
	l := &leg{base: s.Task.Version, digest: digest([]any{st.Role, st.From, st.Message, s.Values}), visit: *st}
	l.given = s.Values.readBy(role) // they were redacted when they were written
	if role.Inner != nil {
		l.inner = s.innerID(role)
	}

	handoff := map[string]any{}
	maps.Copy(handoff, st.Message)
	maps.Copy(handoff, sections(role, l.given))
	maps.Copy(handoff, s.rerun(role, l.given))
	maps.Copy(handoff, map[string]any{
		"schema_version": json.Number(strconv.Itoa(schemaVersion)), "task_id": s.Task.ID, "handoff_id": st.ID,
		"from_agent": sender(st), "to_agent": role.Name, "artifact_refs": references(l.given),
	})
	packet := handoff
	if role.ByReference {
		packet = maps.Clone(handoff)
		maps.DeleteFunc(packet, func(key string, _ any) bool { return project.ShapeOf(key) != 0 })
	}

	l.Delivery = Delivery{HandoffID: st.ID, Role: role, Packet: packet}
	l.Handoff = trace.Handoff{From: sender(st), To: role.Name, Content: handoff, Step: &trace.Step{
		Workflow: s.workflow.Name, Senders: slices.Clone(st.From), Count: number, Repeats: s.Visited[l.digest],
	}}
	for _, from := range st.From {
		if sender := s.workflow.Roles[from]; sender != nil {
			if t := sender.Transition(role.Name); t != nil && t.Contract != nil {
				l.Contracts = append(l.Contracts, t.Contract)
			}
		}
	}
	l.record = Hop{
		TaskID: s.Task.ID, HandoffID: st.ID, From: strings.Join(st.From, ", "), To: role.Name,
		Deliveries: st.Deliveries, Packet: packet, Bytes: len(value.JSON(packet)),
	}
	return l
}

func sender(st *step) string {
	if len(st.From) == 0 {
		return project.Operator
	}
	return strings.Join(st.From, ", ")
}

// sections lays fields out as the task preset does. A section that the role may read is there even
// when it is empty, so that "none" differs from "not for you".
func sections(role *project.Role, given flat) map[string]any {
	nested := given.nest()
	delete(nested, "artifacts")
	for _, section := range []string{"entities", "constraints", "decisions", "open_questions", "actions_taken"} {
		if nested[section] != nil || !role.MayRead(section) {
			continue
		}
		nested[section] = []any{}
		if project.ShapeOf(section) == project.Keyed {
			nested[section] = map[string]any{}
		}
	}
	if actions, readable := nested["actions_taken"]; readable {
		delete(nested, "actions_taken")
		return value.Set(nested, value.Loc{"constraints", "actions_taken"}, actions).(map[string]any)
	}
	return nested
}

func references(given flat) []any {
	refs := []any{}
	for _, field := range project.Names(given) {
		if project.SectionOf(field) == "artifacts" {
			refs = append(refs, given[field])
		}
	}
	return refs
}
