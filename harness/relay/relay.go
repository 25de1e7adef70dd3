// Package relay runs the workflows of a baton.yaml on durable tasks.
//
// A task holds what its agents share. For each hop the relay builds a packet from the fields that the
// role may read, checks it against the contract, delivers it, checks the reply, and stores the reply's
// changes together with an audit record. A process may die at any moment: the hop that was under way is
// delivered again with the same handoff_id, and no other is repeated. [Relay.Work] takes its tasks from a
// River queue in the same database.
//
// Start at [Open], [Relay.Start] and [Relay.Run]. A hop does the same to its task here as in Baton's
// workflow scenarios. The package links nothing that is made for tests.
package relay

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync/atomic"
	"time"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/harness/internal/workflow"
	"example.com/baton/harness/relay/internal/store"
)

const storeEnv = "BATON_STORE"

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
// the environment. The reply may be anything that encodes as JSON; an error fails the hop. If the task is
// cancelled, ctx ends, and what the function then returns is still recorded.
type Func func(ctx context.Context, packet []byte, getenv func(string) string) (reply any, err error)

// Relay runs tasks. It is safe for many goroutines, and many relays may share one store.
type Relay struct {
	store  *store.Store
	tasks  *workflow.Tasks
	tokens tokens
	agents *agentPool
	// leaseTerm is how long a task stays with a process that has gone silent.
	leaseTerm time.Duration
	// stopping counts the calls of Work that are waiting for their last hops.
	stopping atomic.Int32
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
	environment, err := redact.ReadEnvironment(p)
	if err != nil {
		return nil, err
	}
	s, err := store.Open(ctx, cmp.Or(c.Store, os.Getenv(storeEnv), p.Abs(".baton/tasks.db")))
	if err != nil {
		return nil, err
	}
	tokens, err := loadTokens(ctx, s)
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	known := redact.Secrets{Project: p, Environment: environment}
	for _, api := range p.APIs {
		known.Tokens = append(known.Tokens, environment.Get(api.TokenEnv))
	}
	for _, role := range tokenHolders(p) {
		known.Tokens = append(known.Tokens, tokens.sign(role))
	}
	r := &Relay{store: s, tasks: &workflow.Tasks{Project: p, Store: s, Secrets: known}, tokens: tokens}
	r.leaseTerm = defaultLeaseTerm
	r.agents = &agentPool{project: p, funcs: c.Agents, taskAPI: r, tokens: tokens, environment: environment.PassedOn()}
	return r, nil
}

// Close ends the agents that the relay started, and closes its store. Call it after every
// [Relay.Run] and [Relay.Work] has returned.
func (r *Relay) Close() error {
	r.agents.close()
	return r.store.Close()
}
