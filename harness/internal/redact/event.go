package redact

import (
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// Event returns a copy of e that shows no secret.
func Event(e trace.Event, hide *value.Redactor) trace.Event {
	object := func(m map[string]any) map[string]any {
		if len(m) == 0 {
			return nil
		}
		return hide.Value(m).(map[string]any)
	}
	e.Value = hide.Value(e.Value)
	if e.Call != nil {
		c := *e.Call
		c.URL, c.Key, c.Problem, c.Created = hide.Text(c.URL), hide.Text(c.Key), hide.Text(c.Problem), hide.Text(c.Created)
		c.Path, c.Query, c.Header = object(c.Path), object(c.Query), object(c.Header)
		c.Body, c.Response = hide.Value(c.Body), hide.Value(c.Response)
		e.Call = &c
	}
	if e.Model != nil {
		m := *e.Model
		m.Text = hide.Text(m.Text)
		m.Shown = nil
		e.Model = &m
	}
	if e.Reply != nil {
		r := *e.Reply
		r.Crash, r.Log = hide.Text(r.Crash), hide.Text(r.Log)
		if r.Peer != nil {
			r.Peer = &trace.PeerCall{Answer: hide.Value(r.Peer.Answer), Report: hide.Value(r.Peer.Report)}
		}
		if len(r.Earlier) > 0 {
			r.Earlier = hide.Value(r.Earlier).([]any)
		}
		e.Reply = &r
	}
	return e
}
