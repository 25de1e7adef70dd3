package mocks

import (
	"cmp"
	"maps"
	"slices"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A jobStarter makes a write that has just succeeded pollable. The response says that the job has begun, and the
// stored job has already succeeded, so the first poll ends the wait and no run depends on the clock.
type jobStarter struct {
	location
	job *jobPlan
}

func (s jobStarter) start() {
	var r *record
	if s.job.jobs == s.plan.target {
		r = s.finishOwnRecord()
	} else {
		r = s.addJob()
	}
	if r == nil {
		return
	}
	s.x.call.Job = r.pathName(s.job.jobs.home())
	address := s.x.origin() + s.plan.api.description.BasePath + urlOf(s.job.poll, s.pollParams(r), nil)
	for _, name := range s.job.headers {
		s.x.setHeader(name, address)
	}
	if s.x.media == "" {
		return
	}
	home, present := s.job.jobs.home(), presenter{s.x, s.store}
	if at := s.job.record; at != nil {
		present.put(at.keys, s.store.render(home, r.with(mergePatch(r.fields, s.job.started)), at.shape))
	}
	if s.job.idKeys != nil {
		present.put(s.job.idKeys, r.fields[home.schema().id])
	}
	if s.job.urlKeys != nil {
		present.put(s.job.urlKeys, address)
	}
}

// finishOwnRecord marks the record that the write has created as finished. What the client itself set stays.
func (s jobStarter) finishOwnRecord() *record {
	r := s.table().find(s.x.call.Created, s.belongs(s.plan.endpoint))
	if r == nil {
		return nil
	}
	finished, sent := maps.Clone(s.job.finished), s.plan.inputs(s.x.call.Body)[0]
	maps.DeleteFunc(finished, func(name string, _ any) bool { return sent[name] != nil })
	return s.table().update(r, mergePatch(r.fields, finished))
}

// addJob stores a finished job, which names the record that was written where its shape has a field for that.
func (s jobStarter) addJob() *record {
	jobs, home := s.job.jobs, s.job.jobs.home()
	own, id := home.schema(), s.store.mint(home)
	r := &record{id: value.Text(id), fields: mergePatch(s.job.finished, map[string]any{own.id: id})}
	for _, name := range own.record.Names() {
		namesTarget := slices.Contains(s.plan.api.referenceOf(name).targets, s.plan.target)
		if s.writtenID() != "" && name != own.id && (namesTarget || naming.JobFields.Subject.HasName(name)) {
			r.fields[name] = s.writtenID()
		}
	}
	if jobs.parent != nil {
		parentParam := stepsOf(s.job.poll.Path)[jobs.parent.depth].idParam()
		r.setParent(jobs.link(), own.record, value.Text(s.pollParams(r)[parentParam]))
	}
	s.store.add(home, r)
	return r
}

// writtenID returns the id of the record that the write was about, or "".
func (s jobStarter) writtenID() string {
	if s.plan.idParam != "" {
		return s.x.pathID()
	}
	return cmp.Or(s.x.call.Created, s.parentID)
}

// pollParams returns the path parameters with which a job is read. They may be named otherwise than the write's.
func (s jobStarter) pollParams(job *record) map[string]any {
	params, written := map[string]any{}, stepsOf(s.plan.op.Path)
	for i, step := range stepsOf(s.job.poll.Path) {
		for n, name := range step.params {
			switch {
			case i == s.job.jobs.depth:
				params[name] = job.pathName(s.job.jobs.home())
			case i < len(written) && n < len(written[i].params):
				params[name] = s.x.call.Path[written[i].params[n]]
			default:
				params[name] = s.writtenID()
			}
		}
	}
	return params
}
