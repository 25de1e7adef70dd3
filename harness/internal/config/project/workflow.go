package project

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/baton/internal/value"
)

// Workflow is a set of roles that pass one task along.
type Workflow struct {
	Name string    `yaml:"-"`
	Pos  value.Pos `yaml:"-"`

	Start   value.Name       `yaml:"start,required" doc:"The role that gets a new task, with its input."`
	Roles   map[string]*Role `yaml:"roles,required" doc:"The roles, each under the name of an agent or of another workflow."`
	MaxHops int              `yaml:"max_hops" doc:"How many hops a task may take before a person must resume it. Default: 25."`
	Schema  *Schema          `yaml:"schema" doc:"A schema that the task's fields must fit after every write."`

	Prose    []value.Path `yaml:"prose" doc:"Free text in its packets, replies and writes, as for a contract."`
	Volatile []value.Path `yaml:"volatile" doc:"Values that are minted anew on each run, as for a contract."`
}

// Role is one agent's part in a workflow.
type Role struct {
	Name string    `yaml:"-"`
	Pos  value.Pos `yaml:"-"`
	// Inner is the workflow that plays the role, if no agent does.
	Inner *Workflow `yaml:"-"`

	Next        []Transition `yaml:"next" doc:"Where the task may go from here: roles, end, or caller. Default: end."`
	FanOut      bool         `yaml:"fan_out" doc:"Hand over to several of next at once: those that the reply names, or else all."`
	Join        bool         `yaml:"join" doc:"Wait until every other branch has arrived or ended."`
	Reads       []value.Name `yaml:"reads" doc:"The fields that it gets, such as goal or entities.customer_id. Default: all."`
	Writes      []value.Name `yaml:"writes" doc:"The fields that it may change. Default: all but goal, constraints and approvals."`
	Memory      Memory       `yaml:"memory" doc:"The tiers of memory that it may use. Default: none."`
	Approval    string       `yaml:"approval" doc:"An approval that a person must grant for each handoff to it."`
	Reports     []value.Path `yaml:"reports" doc:"Fields of its reply whose values the task's final reply must hold."`
	ByReference bool         `yaml:"by_reference" doc:"Give it only the task's id and artifact references; it reads the rest through the task API."`
	Once        bool         `yaml:"once" doc:"Its action must not be repeated. After a crash in its hop or a changed constraint, a person decides whether it runs again."`
	Retry       Retry        `yaml:"retry" doc:"How a hop is tried again when its agent crashes, times out or replies that it failed. Default: it is not."`
}

// Retry is a role's policy for a hop that fails.
type Retry struct {
	Attempts int           `yaml:"attempts,short" doc:"How many deliveries may fail before the task does. Default: 1."`
	Backoff  time.Duration `yaml:"backoff" doc:"The wait before the second delivery. It doubles each time, up to an hour. Default: 1s."`
}

// Wait returns how long a hop rests after it has failed so many times.
func (r Retry) Wait(failures int) time.Duration {
	longest := max(time.Hour, r.Backoff)
	wait := cmp.Or(r.Backoff, time.Second)
	for i := 1; i < failures && wait < longest; i++ {
		wait *= 2
	}
	return min(wait, longest)
}

// ActsOnce reports whether the role is marked once, or is played by a workflow with such a role.
func (r *Role) ActsOnce() bool {
	return r.Once || r.Inner != nil && r.Inner.hasRole(func(inner *Role) bool { return inner.Once })
}

// WithInner returns the workflow, and each that plays a role in it at any depth. Of nil it returns none.
func (w *Workflow) WithInner() (all []*Workflow) {
	if w != nil {
		all = append(all, w)
	}
	for i := 0; i < len(all); i++ {
		for _, role := range all[i].Roles {
			if role.Inner != nil && !slices.Contains(all, role.Inner) {
				all = append(all, role.Inner)
			}
		}
	}
	return all
}

// hasRole reports whether any role passes a test, in this workflow or in one inside it.
func (w *Workflow) hasRole(passes func(*Role) bool) bool {
	return slices.ContainsFunc(w.WithInner(), func(within *Workflow) bool {
		return slices.ContainsFunc(slices.Collect(maps.Values(within.Roles)), passes)
	})
}

// Approvals returns the names of the approvals that the roles need, in this workflow and those inside it.
func (w *Workflow) Approvals() (names []string) {
	for _, within := range w.WithInner() {
		for _, role := range within.Roles {
			if role.Approval != "" {
				names = append(names, role.Approval)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Transition is one way on from a role.
type Transition struct {
	To       value.Name `yaml:"to,required,short" doc:"A role, end, or caller."`
	Under    value.Name `yaml:"contract" doc:"The contract that this handoff must keep."`
	Contract *Contract  `yaml:"-"`
}

// Memory grants each tier as "read" or "write". Writing includes reading.
type Memory struct {
	Working  value.Name `yaml:"working" doc:"read or write: a scratchpad that ends with the task."`
	LongTerm value.Name `yaml:"long_term" doc:"read or write: values by key, shared by all tasks."`
	Episodic value.Name `yaml:"episodic" doc:"read: ranked search of this workflow's finished tasks."`
}

// Names that no role may have.
const (
	End      = "end"      // As a transition, it finishes this branch of the task.
	Caller   = "caller"   // As a transition, it leads back to the role that handed over.
	Operator = "operator" // This is the person or program that starts and steers tasks.
)

// The variables that tell an agent how to reach the task API.
const (
	TasksURLEnv   = "BATON_TASKS_URL"
	TasksTokenEnv = "BATON_TASKS_TOKEN"
)

// Shape is how a section of a task holds its values.
type Shape int

// The shapes.
const (
	Whole   Shape = iota + 1 // It is one value, which a write replaces.
	Keyed                    // It is an object, each of whose keys is a field: entities.customer_id.
	Growing                  // It is a list that a write can only add to.
)

// Sections lists the parts of a task.
var Sections = []string{
	"goal", "entities", "decisions", "constraints", "approvals",
	"open_questions", "actions_taken", "artifacts", "working",
}

// ShapeOf returns the shape of a section, or 0 for any other name.
func ShapeOf(section string) Shape {
	switch section {
	case "goal", "open_questions":
		return Whole
	case "decisions", "actions_taken":
		return Growing
	case "entities", "constraints", "approvals", "artifacts", "working":
		return Keyed
	}
	return 0
}

// SectionOf returns the section that holds a field.
func SectionOf(field string) string {
	section, _, _ := strings.Cut(field, ".")
	return section
}

// MayRead reports whether the role gets a field, or all of a section. A nil role is the operator.
func (r *Role) MayRead(field string) bool {
	switch {
	case r == nil:
		return true
	case SectionOf(field) == "working":
		return r.Memory.Working.Text != ""
	}
	return r.Reads == nil || covers(r.Reads, field)
}

// MayWrite reports whether the role may change a field. A nil role is the operator.
func (r *Role) MayWrite(field string) bool {
	section := SectionOf(field)
	switch {
	case r == nil:
		return true
	case section == "working":
		return r.Memory.Working.Text == "write"
	case r.Writes == nil:
		return section != "goal" && section != "constraints" && section != "approvals"
	}
	return covers(r.Writes, field)
}

func covers(granted []value.Name, field string) bool {
	return slices.ContainsFunc(granted, func(grant value.Name) bool {
		return grant.Text == field || grant.Text == SectionOf(field)
	})
}

// Transition returns the role's way to a role, [End] or [Caller], or nil if it has none.
func (r *Role) Transition(to string) *Transition {
	for i := range r.Next {
		if r.Next[i].To.Text == to {
			return &r.Next[i]
		}
	}
	return nil
}

// Leads reports whether a task can get from one role to another, in one hop or more.
func (w *Workflow) Leads(from, to string) bool {
	reached := []string{from}
	for i := 0; i < len(reached); i++ {
		role := w.Roles[reached[i]]
		for name, other := range w.Roles {
			returns := role.Transition(Caller) != nil && other.Transition(role.Name) != nil
			if role.Transition(name) == nil && !returns {
				continue
			}
			if name == to {
				return true
			}
			if !slices.Contains(reached, name) {
				reached = append(reached, name)
			}
		}
	}
	return false
}
