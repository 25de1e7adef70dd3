package mocks

import (
	"net/http"
	"slices"
	"strings"
	"unicode"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
	"example.com/baton/mocks/internal/shape"
	"example.com/baton/openapi"
)

// A jobPlan says how a write that the API performs in the background can be polled.
type jobPlan struct {
	jobs      *collection        // keeps the jobs; it is the plan's target where the written record is itself polled
	poll      *openapi.Operation // reads one job
	certainty certainty

	// The response may hold the whole job, its id, or its URL. Each place is nil if the response lacks it.
	record  *slot
	idKeys  []string
	urlKeys []string
	headers []string // the response's headers that hold the URL

	started  map[string]any // the fields that say that a job has begun
	finished map[string]any // those that say that it has succeeded
}

// A certainty is how plainly a response points at the jobs of one collection.
type certainty int

const (
	noSign  certainty = iota
	byURL             // it says where to poll, but not in which collection
	byShape           // it has the fields of such a job
	byName            // it holds the job's component, or a field that is named after it
)

// planJob returns how a write can be polled, or nil if it cannot.
func planJob(p *plan) *jobPlan {
	best := new(jobPlan)
	for _, jobs := range jobCollections(p) {
		if j := newJobPlan(p, jobs); j.certainty > best.certainty {
			best = j
		}
	}
	// A URL alone points at the new record, if that can be read and has a status to wait for.
	own := planOwnJob(p)
	if best.certainty == noSign || best.certainty == byURL && own != nil && len(own.finished) > 0 {
		return own
	}
	return best
}

// planOwnJob returns the plan for a record that is itself polled, as after a POST /exports that answers 202.
func planOwnJob(p *plan) *jobPlan {
	poll := pollOperation(p.target)
	if poll == nil || p.kind != kindCreate {
		return nil
	}
	status := statusField(p.target.schema().record)
	// A status that the request may set is the client's to move on, and not the server's.
	startsPending := naming.IsPendingState(value.Text(p.initial[status])) && p.input.shape.Field(status) == nil
	isJob := naming.IsAlwaysJob(p.target.word) && startsPending
	if p.success.status != http.StatusAccepted && !isJob {
		return nil
	}
	j := newJobPlan(p, p.target)
	j.record, j.idKeys = nil, nil
	return j
}

// jobCollections returns the other collections in which a write's job could be polled, the likeliest first.
func jobCollections(p *plan) (found []*collection) {
	for _, c := range p.api.collections.jobs {
		if c.home() != p.target && pollOperation(c) != nil && isReachable(p, c) {
			found = append(found, c)
		}
	}
	return found
}

// isReachable reports whether a write's path gives the ids that the path of c needs.
func isReachable(p *plan, c *collection) bool {
	onPath := func(a ancestor) bool { return a.collection == c.parent }
	return c.parent == nil || c.parent == p.endpoint || slices.ContainsFunc(p.ancestors, onPath)
}

// pollOperation returns the operation that reads one record of c, or else its status, as /jobs/{id}/status does.
func pollOperation(c *collection) *openapi.Operation {
	if op := c.itemOps[http.MethodGet]; op != nil {
		return op
	}
	for _, below := range c.below {
		if below.isStatusOfParent() {
			return below.ops[http.MethodGet]
		}
	}
	return nil
}

func newJobPlan(p *plan, jobs *collection) *jobPlan {
	record := jobs.home().schema().record
	j := &jobPlan{
		jobs: jobs, poll: pollOperation(jobs),
		started: jobState(record, false), finished: jobState(record, true),
	}
	accepted := p.success.status == http.StatusAccepted
	p.visitFields(func(keys []string, s *shape.Shape) {
		name := lastField(keys)
		switch {
		case len(s.Names()) > 0:
			if found := holdsJob(p, jobs, name, s); found != noSign && j.record == nil {
				j.record = &slot{keys: keys, shape: s, found: true}
				j.certainty = max(j.certainty, found)
			}
		case accepted && j.idKeys == nil && namesJob(jobs, name):
			j.idKeys = keys
			j.certainty = byName
		case accepted && j.urlKeys == nil && s.Is("string") && naming.IsPollURL(name):
			j.urlKeys = keys
		}
	})
	for _, name := range p.success.headers {
		if accepted && naming.IsPollURL(name) {
			j.headers = append(j.headers, name)
		}
	}
	if j.urlKeys != nil || j.headers != nil {
		j.certainty = max(j.certainty, byURL)
	}
	return j
}

// holdsJob says how surely an object in a write's response, which stands in the named field, is a record of jobs.
func holdsJob(p *plan, jobs *collection, field string, s *shape.Shape) certainty {
	record, written := jobs.home().schema().record, p.target.schema().record
	accepted := p.success.status == http.StatusAccepted
	switch {
	case isComponent(written, s.Name), !accepted && !naming.IsAlwaysJob(jobs.word):
		return noSign
	case isComponent(record, s.Name), naming.SquashSingular(field) == jobs.noun:
		return byName
	case jobs.home().idKeysIn(s) == nil || !alike(s, record):
		return noSign
	}
	hasState := len(jobState(s, true)) > 0
	mayBeWritten := len(written.Names()) > 0 && alike(s, written)
	switch {
	case hasState && !mayBeWritten:
		return byShape
	case accepted && p.kind == kindAction && !p.outputsRecord:
		// The bare id of a create is the new record's, but an action has no other id to give.
		return byShape
	}
	return noSign
}

// namesJob reports whether a field holds the id of one of jobs, as job_id or operation does.
func namesJob(jobs *collection, field string) bool {
	noun := naming.SquashSingular(naming.LastWord(jobs.word))
	return naming.Pick([]string{field}, jobs.noun, jobs.noun+"id", noun, noun+"id", noun+"ids") != "" ||
		naming.Squash(field) == naming.Squash(jobs.param) && len(naming.Words(field)) > 1
}

// jobState returns the fields by which a job of this shape says that it has succeeded, or that it has only begun.
func jobState(job *shape.Shape, finished bool) map[string]any {
	fields := map[string]any{}
	for _, name := range job.Names() {
		field := job.Field(name)
		switch {
		case naming.JobFields.Finished.HasName(name) && field.Is("boolean"):
			fields[name] = finished
		case naming.JobFields.Percent.HasName(name) && finished && field.Accepts(number(100)):
			fields[name] = number(100)
		case !naming.JobFields.State[naming.LastWord(name)]:
		case len(field.Options()) > 0, field.Is("string") && naming.IsStatusField(name):
			if state := stateOf(field, finished); state != nil {
				fields[name] = state
			}
		case naming.IsStatusField(name) && statusField(field) != "":
			inner := statusField(field)
			fields[name] = map[string]any{inner: stateOf(field.Field(inner), finished)}
		}
	}
	return fields
}

// stateOf returns the value of a job's status that means success, or that it has begun. It is nil if there is none.
func stateOf(status *shape.Shape, finished bool) any {
	var states []string
	for _, option := range status.Options() {
		states = append(states, value.Text(option))
	}
	if states == nil {
		// With no enum, the description's prose may name the states. Failing that, the commonest words serve.
		states = strings.FieldsFunc(status.Description+" "+value.Text(status.Example), func(r rune) bool {
			return !unicode.IsLetter(r) && r != '_'
		})
		if state := naming.JobState(states, finished); state != "" {
			return state
		}
		states = []string{"pending", "succeeded"}
	}
	if state := naming.JobState(states, finished); state != "" {
		return state
	}
	return nil
}
