package agent

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"time"
)

// pipeGrace is how long to wait for the end of the output when the tree has been killed. It runs
// out only if a process that could not be found still holds a pipe.
const pipeGrace = 2 * time.Second

// forking is held for reading while a process starts. Until it has, it shares all of this
// process's sockets.
var forking sync.RWMutex

// launch describes a process to start.
type launch struct {
	program, dir   string
	args           []string
	env            environment
	stdin          []byte
	keepsStdin     bool // the caller writes to the first pipe itself, and closes it
	stdout, stderr io.Writer
}

// child is a started process, with its standard streams.
type child struct {
	spawned
	pipes  []*os.File // this process's ends
	copies sync.WaitGroup
}

// spawned is a process, with all that it starts in turn.
type spawned struct {
	*ending
	pid  int
	tree tree
	kill func() // kills whatever is left of the tree, and returns when the process has ended
}

// An ending says when and how a process ended.
type ending struct {
	exited  chan struct{} // closed when the process itself has ended
	failure string        // how it ended, or "" if it exited with status 0
}

func newEnding() *ending { return &ending{exited: make(chan struct{})} }

func (e *ending) set(failure string) {
	e.failure = failure
	close(e.exited)
}

// findProgram resolves a command's first word: a path is relative to dir, and a name is on PATH.
func findProgram(word, dir string, env environment) (string, error) {
	name := (&filler{env: env}).text(word, nil)
	if filepath.Base(name) != name && !filepath.IsAbs(name) {
		var err error
		if name, err = filepath.Abs(filepath.Join(dir, name)); err != nil {
			return "", err
		}
	}
	path, err := exec.LookPath(name)
	if failed, ok := errors.AsType[*exec.Error](err); ok {
		return "", fmt.Errorf("cannot run %q: %w", word, failed.Err)
	}
	return path, err
}

// start starts a process. The caller must call stop.
func start(l launch) (*child, error) {
	return startWith(l, func(streams [3]*os.File) (spawned, error) { return execute(l, streams) })
}

// startWith has begin start a process on new standard streams, and connects those as l says.
func startWith(l launch, begin func(streams [3]*os.File) (spawned, error)) (*child, error) {
	theirs, ours, err := openStreams()
	if err != nil {
		return nil, err
	}
	defer closeAll(theirs[:])
	c := &child{pipes: ours}
	if c.spawned, err = begin(theirs); err != nil {
		c.closePipes()
		return nil, err
	}
	if !l.keepsStdin {
		go func() {
			_, _ = c.pipes[0].Write(l.stdin) // an agent is free not to read its input
			c.pipes[0].Close()
		}()
	}
	c.copies.Go(func() { drain(l.stdout, c.pipes[1]) })
	c.copies.Go(func() { drain(l.stderr, c.pipes[2]) })
	return c, nil
}

// openStreams returns both ends of the pipes for a process's standard input, output and error.
//
// The pipes are made here, since with those of package exec, Wait would also wait for every
// process that inherited one.
func openStreams() (theirs [3]*os.File, ours []*os.File, err error) {
	for i := range theirs {
		far, near, err := os.Pipe()
		if err != nil {
			closeAll(theirs[:i])
			closeAll(ours)
			return theirs, nil, err
		}
		if i > 0 { // The child reads from the first pipe, and writes to the other two.
			far, near = near, far
		}
		theirs[i] = far
		ours = append(ours, near)
	}
	return theirs, ours, nil
}

// execute starts the program of l on these standard streams.
func execute(l launch, streams [3]*os.File) (spawned, error) {
	cmd := exec.Command(l.program, l.args...)
	cmd.Dir = l.dir
	cmd.Env = l.env.applyTo(cmd.Environ())
	cmd.Stdin, cmd.Stdout, cmd.Stderr = streams[0], streams[1], streams[2]

	r := spawned{ending: newEnding()}
	started := make(chan error)
	go func() {
		// The goroutine keeps its thread, since Linux ends the process when the thread that started it ends.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		var err error
		forking.RLock()
		r.tree, err = startTree(cmd)
		forking.RUnlock()
		started <- err
		if err == nil {
			_ = cmd.Wait() // The state says how it ended.
			r.set(describeExit(cmd.ProcessState.ExitCode(), cmd.ProcessState.String()))
		}
	}()
	if err := <-started; err != nil {
		return spawned{}, fmt.Errorf("cannot start: %w", err)
	}
	r.pid = cmd.Process.Pid
	r.kill = func() {
		r.tree.kill()
		_ = cmd.Process.Kill() // in case it left its own group
		<-r.exited
	}
	return r, nil
}

// describeExit tells how a process ended, or is empty for status 0. With a negative status, the cause tells it.
func describeExit(status int, cause string) string {
	switch {
	case status == 0:
		return ""
	case status > 0:
		return fmt.Sprintf("exited with status %d", status)
	default:
		return "was ended by " + cause
	}
}

// drain copies until the pipe ends. Its buffer is small, as most agents say little.
func drain(to io.Writer, pipe *os.File) {
	_, _ = io.CopyBuffer(to, struct{ io.Reader }{pipe}, make([]byte, 4<<10))
}

// stop kills whatever is left of the tree, and returns when all output has been copied.
func (c *child) stop() {
	c.kill()
	giveUp := time.AfterFunc(pipeGrace, c.closePipes)
	c.copies.Wait()
	giveUp.Stop()
	c.closePipes()
}

func (c *child) closePipes() { closeAll(c.pipes) }

func closeAll(files []*os.File) {
	for _, file := range files {
		file.Close()
	}
}

func (c *child) alive() bool {
	select {
	case <-c.exited:
		return false
	default:
		return true
	}
}
