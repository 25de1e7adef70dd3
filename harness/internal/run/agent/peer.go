package agent

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"iter"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/a2aproject/a2a-go/v2/a2asrv/taskstore"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// Peer stands in for the agent that a sender calls. It is an HTTP handler that takes handoffs at any
// path, as plain request bodies or as A2A messages of either version.
type Peer struct {
	spec   *project.Peer
	answer any
	form   PeerForm
	tasks  taskstore.Store // for a sender that polls

	overA2A atomic.Bool

	mu    sync.Mutex
	taken []outcome
	size  int // of all bodies since the last Take
}

// A PeerForm is a way to answer over A2A. The zero value is a Message, with an object as a data part.
type PeerForm struct{ asTask, asText bool }

// PeerForms lists them all, starting with the zero value.
var PeerForms = []PeerForm{{}, {asTask: true}, {asTask: true, asText: true}, {asText: true}}

// NewPeer returns a stand-in that has been sent nothing.
func NewPeer(spec *project.Peer, form PeerForm) *Peer {
	p := &Peer{spec: spec, answer: spec.Answer, form: form, tasks: taskstore.NewInMemory(nil)}
	if p.answer == nil {
		p.answer = map[string]any{"status": "ok"}
	}
	return p
}

// Take returns the last handoff that the peer was sent, or nil, and forgets all of them. It puts
// those before it into end, which tells how the sender's delivery ended.
func (p *Peer) Take(end trace.Reply) (handoff any, _ trace.Reply) {
	p.mu.Lock()
	defer p.mu.Unlock()
	end.Earlier = nil
	for _, sent := range p.taken {
		if handoff != nil {
			end.Earlier = append(end.Earlier, handoff)
		}
		handoff = sent.value
		end.Earlier = append(end.Earlier, sent.Earlier...)
		if sent.Crash != "" && end.Crash == "" {
			end.Crash = "called its peer, but " + strings.Replace(sent.Crash, "returned", "sent", 1)
		}
	}
	if p.size > maxOutput {
		handoff, end.Earlier = nil, nil
		end.Crash = tooMuch + " to its peer"
	}
	p.taken, p.size = nil, 0
	return handoff, end
}

func (p *Peer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodGet || r.Method == http.MethodHead || r.Method == http.MethodOptions {
		if strings.HasSuffix(r.URL.Path, cardPath) || strings.HasSuffix(r.URL.Path, "/.well-known/agent.json") {
			serveCard(w, r)
		}
		return // anything else is taken for a health check
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, maxOutput+1))
	if !p.admit(len(body)) || err != nil {
		problem := fmt.Sprintf("The peer takes whole requests, and %d MiB in all.", maxOutput>>20)
		http.Error(w, problem, http.StatusRequestEntityTooLarge)
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	sent := read(body)
	method, _ := value.AsObject(sent.value)["method"].(string)
	if value.AsObject(sent.value)["jsonrpc"] == nil {
		p.keep(sent)
		w.Header().Set("Content-Type", contentType(p.answer))
		_, _ = w.Write(encode(p.answer)) // the sender is free not to wait for it
		return
	}
	execute := func(_ context.Context, task *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
		p.keep(readMessage(unwrap(sent.value, "params", "message")))
		p.overA2A.Store(true)
		return func(yield func(a2a.Event, error) bool) {
			for _, event := range p.events(task) {
				if !yield(event, nil) {
					return
				}
			}
		}
	}
	handler := a2asrv.NewHandler(a2asrv.AgentExecutorFunc(execute), a2asrv.WithTaskStore(p.tasks))
	if strings.Contains(method, "/") { // Version 0.3 has "message/send" where 1.x has "SendMessage".
		a2av0.NewJSONRPCHandler(handler).ServeHTTP(w, r)
	} else {
		a2asrv.NewJSONRPCHandler(handler).ServeHTTP(w, r)
	}
}

// events returns the answer in the peer's form. A task has it in both places where a sender may look.
func (p *Peer) events(task *a2asrv.ExecutorContext) []a2a.Event {
	part := partFor(p.answer, !p.form.asText)
	if !p.form.asTask {
		return []a2a.Event{a2a.NewMessage(a2a.MessageRoleAgent, part)}
	}
	return []a2a.Event{
		a2a.NewSubmittedTask(task, task.Message),
		a2a.NewArtifactEvent(task, part),
		a2a.NewStatusUpdateEvent(task, a2a.TaskStateCompleted, a2a.NewMessageForTask(a2a.MessageRoleAgent, task, part)),
	}
}

// SpokeA2A reports whether a handoff has come as an A2A message.
func (p *Peer) SpokeA2A() bool { return p.overA2A.Load() }

// admit counts a body against the limit. Even an empty one counts, so their number is bounded too.
func (p *Peer) admit(size int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.size += max(size, maxOutput/maxEarlier)
	return p.size <= maxOutput
}

func (p *Peer) keep(sent outcome) {
	if !p.spec.Handoff.IsZero() {
		sent = sent.pick([]value.Path{p.spec.Handoff})
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.taken = append(p.taken, sent)
}

// serveCard answers with a card that clients of both versions can read.
func serveCard(w http.ResponseWriter, r *http.Request) {
	address, modes := "http://"+r.Host+"/", []string{"application/json", "text/plain"}
	card := &a2a.AgentCard{
		Name: "peer", Description: "Takes a handoff.", Version: "1",
		DefaultInputModes: modes, DefaultOutputModes: modes,
		Skills: []a2a.AgentSkill{
			{ID: "handoff", Name: "handoff", Description: "Takes a handoff.", Tags: []string{"handoff"}},
		},
		SupportedInterfaces: []*a2a.AgentInterface{
			{URL: address, ProtocolBinding: a2a.TransportProtocolJSONRPC, ProtocolVersion: a2a.Version},
			{URL: address, ProtocolBinding: a2a.TransportProtocolJSONRPC, ProtocolVersion: a2av0.Version},
		},
	}
	a2asrv.NewAgentCardHandler(a2av0.NewStaticAgentCardProducer(card)).ServeHTTP(w, r)
}

// Answer returns what the stand-in answers to every handoff.
func (p *Peer) Answer() any { return p.answer }
