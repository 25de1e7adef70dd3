package redact

import (
	"example.com/baton/harness/trace"
	"example.com/baton/internal/secrets"
)

// Event returns a copy of e that shows no secret.
func Event(e trace.Event, hide *secrets.Redactor) trace.Event {
	e.Value = hide.Value(e.Value)
	if e.Call != nil {
		e.Call = redactCall(*e.Call, hide)
	}
	if e.Model != nil {
		m := *e.Model
		m.Name = hide.Text(m.Name)
		m.Text = hide.Text(m.Text)
		m.Shown, m.Offered = nil, nil // Only the rules read these, and a run keeps each result until it ends.
		e.Model = &m
	}
	if e.Reply != nil {
		e.Reply = redactReply(*e.Reply, hide)
	}
	return e
}

func redactCall(c trace.Call, hide *secrets.Redactor) *trace.Call {
	for _, text := range []*string{&c.URL, &c.Key, &c.Problem, &c.Created, &c.Job} {
		*text = hide.Text(*text)
	}
	for _, object := range []*map[string]any{&c.Path, &c.Query, &c.Header} {
		if len(*object) > 0 {
			*object = hide.Value(*object).(map[string]any)
		}
	}
	c.Body = hide.Value(c.Body)
	c.Response = hide.Value(c.Response)
	return &c
}

func redactReply(r trace.Reply, hide *secrets.Redactor) *trace.Reply {
	r.Crash = hide.Text(r.Crash)
	r.Log = hide.Text(r.Log)
	r.Shown = ""
	if r.Peer != nil {
		r.Peer = &trace.PeerCall{Answer: hide.Value(r.Peer.Answer), Report: hide.Value(r.Peer.Report)}
	}
	if len(r.Earlier) > 0 {
		r.Earlier = hide.Value(r.Earlier).([]any)
	}
	return &r
}
