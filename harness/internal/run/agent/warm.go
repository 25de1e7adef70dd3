package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/baton/harness/internal/config/project"
)

// maxInterpreters is how many warm interpreters one agent has on a lane. Further deliveries of a case start cold.
const maxInterpreters = 3

// A Case is one run of a test case. Only within one may a Python program start warm.
type Case struct {
	ID string
	// Cold, unless it is empty, says why every start in the case must be cold.
	Cold string
	// Clock is what the time limits of its deliveries go by.
	Clock Clock

	mu     sync.Mutex
	starts []string
}

type caseKey struct{}

// InCase returns a context whose deliveries belong to c. With nil, they belong to none.
func InCase(ctx context.Context, c *Case) context.Context {
	return context.WithValue(ctx, caseKey{}, c)
}

// Starts says of each Python program whether it started warm, and if not, why.
func (c *Case) Starts() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.starts)
}

func (c *Case) note(start string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.Contains(c.starts, start) {
		c.starts = append(c.starts, start)
	}
}

// A warmer starts a Python program as a fork of an interpreter that has already imported its libraries.
//
// The forks of one interpreter share its hash seed and its addresses. An agent that derives an idempotency key from
// hash() would seem to be sound, and one that depends on the order of a set would seem steady. So an interpreter
// serves each case only once, and a second delivery or a repeat gets another.
type warmer struct {
	name    string // of the agent
	command pythonCommand
	launch  launch        // of an interpreter
	limit   time.Duration // on its imports
	refusal error         // why every start is cold, or nil

	interpreters []*warmInterpreter
	// These are for the coming delivery.
	testCase *Case
	next     *warmInterpreter // nil for a cold start
}

// A warmInterpreter is an interpreter with the cases that it has served.
type warmInterpreter struct {
	*interpreter
	served map[string]bool
}

// newWarmer returns the warmer for a process whose program has been found.
func newWarmer(p *process, env environment) *warmer {
	w := &warmer{name: p.spec.Name, limit: cmp.Or(p.spec.Timeout, project.DefaultTimeout)}
	args := p.spec.Run[1:]
	w.command, w.refusal = parsePython(p.program, args, p.setup.Dir)
	isTemplate := func(word string) bool { return strings.Contains(word, "{{") }
	switch {
	case w.refusal != nil:
	case p.spec.ColdStart:
		w.refusal = errors.New(`"cold_start" is set`)
	case slices.ContainsFunc(args[:w.command.argsFrom], isTemplate):
		w.refusal = errors.New("the program's name is a template")
	default:
		w.launch = launch{program: p.program, dir: p.setup.Dir, env: env, args: args[w.command.argsFrom:]}
	}
	return w
}

// prepare chooses the interpreter for the next delivery, and starts one if need be.
func (w *warmer) prepare(ctx context.Context) {
	w.testCase, _ = ctx.Value(caseKey{}).(*Case)
	w.next = nil
	if w.testCase == nil || errors.Is(w.refusal, errNotPython) {
		return
	}
	var err error
	if w.next, err = w.choose(ctx); err != nil {
		w.noteCold(err)
	}
}

// choose returns an interpreter that has not served the case, or the reason for a cold start.
func (w *warmer) choose(ctx context.Context) (*warmInterpreter, error) {
	unused := slices.IndexFunc(w.interpreters, func(i *warmInterpreter) bool { return !i.served[w.testCase.ID] })
	switch {
	case w.refusal != nil:
		return nil, w.refusal
	case w.testCase.Cold != "":
		return nil, errors.New(w.testCase.Cold)
	case unused >= 0:
		return w.interpreters[unused], nil
	case len(w.interpreters) == maxInterpreters:
		return nil, errors.New("each run of a case needs a hash seed of its own")
	}
	limited, cancel := context.WithTimeoutCause(ctx, w.limit, fmt.Errorf("its imports take over %s", w.limit))
	defer cancel()
	started, err := startInterpreter(limited, w.command, w.launch)
	if err != nil {
		w.giveUp(err)
		return nil, err
	}
	added := &warmInterpreter{interpreter: started, served: map[string]bool{}}
	w.interpreters = append(w.interpreters, added)
	return added, nil
}

// start starts the program, warm if an interpreter was chosen and agrees. The caller must call stop.
func (w *warmer) start(l launch) (*child, error) {
	chosen := w.next
	if chosen == nil {
		return start(l)
	}
	chosen.served[w.testCase.ID] = true
	c, err := startWith(l, func(streams [3]*os.File) (spawned, error) {
		return chosen.fork(l.args[w.command.argsFrom:], streams)
	})
	switch {
	case err != nil:
		w.giveUp(err)
		w.noteCold(err)
		return start(l)
	case chosen.ownCode != "":
		w.testCase.note(w.name + " started warm, with the libraries that it imports before " + chosen.ownCode)
	default:
		w.testCase.note(w.name + " started warm")
	}
	return c, nil
}

func (w *warmer) noteCold(reason error) {
	w.testCase.note(fmt.Sprintf("%s started cold, because %v", w.name, reason))
}

// giveUp makes all further starts cold.
func (w *warmer) giveUp(reason error) {
	w.close()
	w.refusal = reason
}

func (w *warmer) close() {
	for _, i := range w.interpreters {
		i.stop()
	}
	w.interpreters, w.next = nil, nil
}
