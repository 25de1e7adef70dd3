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

// child is a started process, with all that it starts in turn.
type child struct {
	exited chan struct{} // closed when the process itself has ended
	cmd    *exec.Cmd
	tree   tree
	pipes  []*os.File // this process's ends
	copies sync.WaitGroup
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
//
// The pipes are made here, since with those of package exec, Wait would also wait for every
// process that inherited one.
func start(l launch) (*child, error) {
	c := &child{exited: make(chan struct{}), cmd: exec.Command(l.program, l.args...)}
	c.cmd.Dir = l.dir
	c.cmd.Env = l.env.applyTo(c.cmd.Environ())

	var theirs [3]*os.File
	for i := range theirs {
		far, near, err := os.Pipe()
		if err != nil {
			c.closePipes()
			return nil, err
		}
		if i > 0 { // The child reads from the first pipe, and writes to the other two.
			far, near = near, far
		}
		defer far.Close()
		theirs[i] = far
		c.pipes = append(c.pipes, near)
	}
	c.cmd.Stdin, c.cmd.Stdout, c.cmd.Stderr = theirs[0], theirs[1], theirs[2]

	started := make(chan error)
	go c.run(started)
	if err := <-started; err != nil {
		c.closePipes()
		return nil, fmt.Errorf("cannot start: %w", err)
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

// run starts the process and waits for it. It keeps its thread, since Linux ends the process
// when the thread that started it ends.
func (c *child) run(started chan<- error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var err error
	forking.RLock()
	c.tree, err = startTree(c.cmd)
	forking.RUnlock()
	started <- err
	if err == nil {
		_ = c.cmd.Wait() // The method failure reads how it ended.
		close(c.exited)
	}
}

// drain copies until the pipe ends. Its buffer is small, as most agents say little.
func drain(to io.Writer, pipe *os.File) {
	_, _ = io.CopyBuffer(to, struct{ io.Reader }{pipe}, make([]byte, 4<<10))
}

// stop kills whatever is left of the tree, and returns when all output has been copied.
func (c *child) stop() {
	c.tree.kill()
	_ = c.cmd.Process.Kill() // in case it left its own group
	<-c.exited
	giveUp := time.AfterFunc(pipeGrace, c.closePipes)
	c.copies.Wait()
	giveUp.Stop()
	c.closePipes()
}

func (c *child) closePipes() {
	for _, pipe := range c.pipes {
		pipe.Close()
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

// failure tells how the process ended, or is empty if it exited with status 0.
func (c *child) failure() string {
	switch state := c.cmd.ProcessState; {
	case state.ExitCode() == 0:
		return ""
	case state.ExitCode() > 0:
		return fmt.Sprintf("exited with status %d", state.ExitCode())
	default:
		return fmt.Sprintf("was ended by %s", state)
	}
}
