package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"example.com/baton/harness/internal/config/project"
)

// server is a long-lived agent that Baton started.
type server struct {
	*child
	url string // with no path
	log *tail
}

// serve starts the agent's server, and waits until it is ready.
func serve(ctx context.Context, spec *project.Agent, s Setup, client *http.Client) (*server, error) {
	port, addresses, err := freePort()
	if err != nil {
		return nil, err
	}
	s.Env = append([]string{"PORT=" + port}, s.Env...)
	env := newEnvironment(spec, s)
	program, err := findProgram(spec.Serve[0], s.Dir, env)
	if err != nil {
		return nil, err
	}
	args := (&filler{env: env}).words(spec.Serve[1:])
	for i, arg := range args {
		args[i] = strings.NewReplacer("${PORT}", port, "$PORT", port).Replace(arg)
	}
	srv := &server{log: newTail(s)}
	srv.child, err = start(launch{program: program, args: args, dir: s.Dir, env: env, stdout: srv.log, stderr: srv.log})
	if err != nil {
		return nil, err
	}
	if err := srv.await(ctx, spec, addresses, client); err != nil {
		srv.stop()
		if log := srv.log.String(); log != "" {
			err = fmt.Errorf("%w; its output ends:\n%s", err, log)
		}
		return nil, err
	}
	return srv, nil
}

// pollInterval is the time between two polls: a millisecond at first, and more the longer the wait.
func pollInterval(began time.Time) time.Duration {
	return min(max(time.Since(began)/50, time.Millisecond), 50*time.Millisecond)
}

// await polls until the server is ready, and notes the address at which it answered.
func (s *server) await(ctx context.Context, spec *project.Agent, addresses []string, client *http.Client) error {
	limit := cmp.Or(spec.Startup, defaultStartup)
	goal := "listen on 127.0.0.1:$PORT"
	if spec.Ready != "" {
		goal = "answer 2xx at " + spec.Ready
	}
	tooSlow := fmt.Errorf(`the server did not %s within %s (see "startup")`, goal, limit)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, tooSlow)
	defer cancel()
	for began := time.Now(); ; {
		for _, address := range addresses {
			if answers(ctx, address, spec.Ready, client) {
				s.url = "http://" + address
				return nil
			}
		}
		select {
		case <-s.exited:
			return fmt.Errorf("the server %s before it was ready", cmp.Or(s.failure, "exited"))
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pollInterval(began)):
		}
	}
}

// answers reports whether address takes a connection or, if there is a path, answers 2xx there.
func answers(ctx context.Context, address, path string, client *http.Client) bool {
	if path == "" {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if err == nil {
			conn.Close()
		}
		return err == nil
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+path, nil)
	if err != nil {
		return false
	}
	response, err := client.Do(request)
	if err != nil {
		return false
	}
	response.Body.Close()
	return response.StatusCode/100 == 2
}

// Servers get ports below the range that systems hand out themselves, so no mock and no outgoing
// connection can take one while its server is still starting.
const firstPort, portCount = 12_000, 20_000

// lastPort is the port given out last, as an offset. Counting up from a random one keeps lanes
// apart for certain, and other runs on this machine in all likelihood. It is guarded by forking.
var lastPort int

// freePort returns an unused port, and the loopback addresses at which it is free. A server that
// listens on "localhost" may choose either.
func freePort() (port string, addresses []string, err error) {
	forking.Lock() // or a starting process could keep the trial listener open
	defer forking.Unlock()
	lastPort = cmp.Or(lastPort, rand.IntN(portCount))
	for range 100 {
		lastPort++
		port = strconv.Itoa(firstPort + lastPort%portCount)
		v4, v6 := "127.0.0.1:"+port, "[::1]:"+port
		if err = tryListen(v4); err != nil {
			continue
		}
		if tryListen(v6) != nil {
			return port, []string{v4}, nil
		}
		return port, []string{v4, v6}, nil
	}
	return "", nil, errors.Join(errors.New("no free port for the server"), err)
}

func tryListen(address string) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	return listener.Close()
}
