// Package relay runs the workflows of a baton.yaml on durable tasks.
//
// A task holds what its agents share. For each hop the relay builds a packet from the fields that the
// role may read, checks it against the contract, delivers it, checks the reply, and stores the reply's
// changes together with an audit record. A process may die at any moment: the next [Relay.Run] delivers
// the hop that was under way again, with the same handoff_id, and repeats no other.
//
// Start at [Open], [Relay.Start] and [Relay.Run]. Baton's workflow scenarios run on this same loop. The
// package links nothing that is made for tests.
package relay

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/harness/relay/internal/store"
	"example.com/baton/harness/trace"
)

const storeEnv = "BATON_STORE"

// The kinds of error that a Relay's methods wrap.
var (
	ErrNotFound = store.ErrNotFound
	ErrInvalid  = errors.New("invalid")
	ErrConflict = errors.New("conflict")
	ErrBusy     = errors.New("the task is being run elsewhere")
)

// Config says where a relay's workflows and tasks are. The zero value works inside a project.
type Config struct {
	// File is the project's baton.yaml. Default: the nearest one in or above the working folder.
	File string
	// Store is a postgres:// URL or the path of a SQLite file. Default: $BATON_STORE, or else
	// .baton/tasks.db beside File.
	Store string
	// Agents replaces the commands of the agents with these names.
	Agents map[string]Func
}

// Func is an agent in this process. getenv gives BATON_TASKS_URL, BATON_TASKS_TOKEN and the rest of
// the environment. The reply may be anything that encodes as JSON; an error fails the hop.
type Func func(ctx context.Context, packet []byte, getenv func(string) string) (reply any, err error)

// Relay runs tasks. It is safe for many goroutines, and many relays may share one store.
type Relay struct {
	host   Host
	store  *store.Store
	key    []byte // signs tokens
	agents *agents
	world  redact.Secrets // knows the secrets

	stirred chan struct{} // see [Relay.stir]
}

// Open loads a project and opens its store. It starts no agent and no task.
func Open(ctx context.Context, c Config) (*Relay, error) {
	p, err := project.Load(c.File)
	if err != nil {
		return nil, err
	}
	if len(p.Workflows) == 0 {
		return nil, p.Pos.Errorf("the project has no workflow").WithFix(`add one under "workflows"`)
	}
	host := Host{Project: p, Store: cmp.Or(c.Store, os.Getenv(storeEnv), p.Abs(".baton/tasks.db"))}
	for _, api := range p.APIs {
		host.Secrets = append(host.Secrets, os.Getenv(api.TokenEnv))
	}
	environment, err := redact.ReadEnvironment(p)
	if err != nil {
		return nil, err
	}
	pool := &agents{funcs: c.Agents}
	host.Deliver = pool.deliver
	r, err := Embed(ctx, host)
	if err != nil {
		return nil, err
	}
	r.world.Environment = environment // The agents get the real values, and the store does not.
	r.agents, pool.relay = pool, r
	return r, nil
}

// Close ends the agents that the relay started, and closes its store. Call it after every
// [Relay.Run] and [Relay.Work] has returned.
func (r *Relay) Close() error {
	if r.agents != nil {
		r.agents.close()
	}
	return r.store.Close()
}

// Host is how Baton's test engine puts its mocks around the loop. Other programs use [Config].
type Host struct {
	Project *project.Project
	Store   string
	Secrets []string // kept out of the task and its packets
	InTurn  bool     // deliver a fan-out's packets one after another
	// Deliver runs an agent. An error leaves the hop unrecorded, as a crash would.
	Deliver func(context.Context, Delivery) (reply trace.Event, err error)
	// Recorded, if set, is told of each hop once it is stored.
	Recorded func(context.Context, Hop, Delivery) error
}

// Delivery is one packet on its way to an agent.
type Delivery struct {
	HandoffID string
	Role      *project.Role
	Contracts []*project.Contract // of the transitions that led here
	Packet    map[string]any
	// Handoff is what the rules judge. It holds the packet in full, even for a role that gets it by reference.
	Handoff trace.Handoff
}

// Embed is [Open] for a [Host].
func Embed(ctx context.Context, host Host) (*Relay, error) {
	s, err := store.Open(ctx, host.Store)
	if err != nil {
		return nil, err
	}
	r := &Relay{host: host, store: s, stirred: make(chan struct{}, 1)}
	if r.key, err = loadKey(ctx, s); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	secrets := slices.Clone(host.Secrets)
	for _, name := range r.bearers() {
		secrets = append(secrets, r.sign(name))
	}
	r.world = redact.Secrets{Project: host.Project, Tokens: secrets}
	return r, nil
}
