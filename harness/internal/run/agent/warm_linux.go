package agent

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// warmSource is the program of a warm interpreter. Its first comment describes the messages.
//
//go:embed warm.py
var warmSource string

const (
	maxOrder = 64 << 10 // bytes of arguments, which must fit into one message
	// forkPatience bounds the wait for an idle interpreter, which an agent may have stopped with a signal.
	forkPatience = 10 * time.Second
)

var errNoAnswer = errors.New("the interpreter did not answer, and may be older than Python 3.9")

// An interpreter is a Python process that has imported a program's libraries, and forks on demand.
type interpreter struct {
	process spawned
	socket  *net.UnixConn
	pipes   []*os.File
	// ownCode is the file and line at which its imports ended, or "" if the program does nothing but import.
	ownCode string
	// printed is what the imports wrote to standard output and error. Each fork begins by writing the same.
	printed [2][]byte
}

// startInterpreter returns once the libraries are imported. l.args are the program's own arguments.
func startInterpreter(ctx context.Context, c pythonCommand, l launch) (*interpreter, error) {
	socket, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	i := &interpreter{socket: socket}
	l.args = slices.Concat(c.interpreter, []string{"-c", warmSource}, c.program, l.args)
	var streams [3]*os.File
	if streams, i.pipes, err = openStreams(); err == nil {
		i.process, err = execute(l, [3]*os.File{theirs, streams[1], streams[2]})
		closeAll(streams[:])
	}
	theirs.Close()
	if err != nil {
		socket.Close()
		closeAll(i.pipes)
		return nil, err
	}

	stopWaiting := context.AfterFunc(ctx, func() { socket.Close() })
	i.ownCode, err = i.await("ready")
	if !stopWaiting() {
		err = context.Cause(ctx)
	}
	if err != nil {
		i.stop()
		return nil, err
	}
	i.printed = [2][]byte{readPending(i.pipes[1]), readPending(i.pipes[2])}
	return i, nil
}

// readPending returns what stands in a pipe now.
func readPending(pipe *os.File) []byte {
	size, _ := unix.IoctlGetInt(int(pipe.Fd()), unix.TIOCINQ) // It cannot fail on an open pipe.
	pending := make([]byte, size)
	n, _ := io.ReadFull(pipe, pending)
	return pending[:n]
}

// socketPair returns two joined sockets that keep messages apart. No other process can reach them.
func socketPair() (ours *net.UnixConn, theirs *os.File, err error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	file, theirs := os.NewFile(uintptr(pair[0]), "interpreter"), os.NewFile(uintptr(pair[1]), "baton")
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		theirs.Close()
		return nil, nil, err
	}
	return conn.(*net.UnixConn), theirs, nil
}

// await returns the rest of the next message, which should start with this word.
func (i *interpreter) await(word string) (string, error) {
	message := make([]byte, 4<<10)
	n, _ := i.socket.Read(message) // After an error, the message is empty.
	switch first, rest, _ := strings.Cut(string(message[:max(n, 0)]), " "); first {
	case word:
		return rest, nil
	case "cold":
		return "", errors.New(rest)
	}
	return "", errNoAnswer
}

func (i *interpreter) awaitNumber(word string) (int, error) {
	text, err := i.await(word)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(text)
}

// fork starts the program with these arguments and standard streams. After an error, none of its code has run.
func (i *interpreter) fork(args []string, streams [3]*os.File) (spawned, error) {
	order := strings.Join(append([]string{"start"}, args...), "\x00")
	if len(order) > maxOrder || strings.Count(order, "\x00") != len(args) {
		return spawned{}, errors.New("its arguments are too long, or hold a NUL")
	}
	rights := unix.UnixRights(int(streams[0].Fd()), int(streams[1].Fd()), int(streams[2].Fd()))
	for n, printed := range i.printed {
		if _, err := streams[n+1].Write(printed); err != nil { // It fits, since it has stood in a pipe before.
			return spawned{}, err
		}
	}
	if _, _, err := i.socket.WriteMsgUnix([]byte(order), rights, nil); err != nil {
		return spawned{}, errNoAnswer
	}
	giveUp := time.AfterFunc(forkPatience, func() { i.socket.Close() })
	pid, err := i.awaitNumber("started")
	giveUp.Stop()
	if err != nil {
		return spawned{}, err
	}

	forked := i.process.tree.fork(pid)
	end := newEnding()
	go func() {
		status, err := i.awaitNumber("ended")
		if err != nil {
			end.set("lost the warm interpreter that had started it")
			return
		}
		end.set(describeStatus(syscall.WaitStatus(status)))
	}()
	kill := func() {
		forked.kill()
		giveUp := time.AfterFunc(forkPatience, func() { i.socket.Close() })
		<-end.exited
		giveUp.Stop()
	}
	return spawned{ending: end, pid: pid, tree: forked, kill: kill}, nil
}

// isCurrent reports whether a new interpreter would import the same code. If not, this one is of no more use.
func (i *interpreter) isCurrent() bool {
	defer i.ask("check")()
	var err error
	i.ownCode, err = i.await("ready")
	return err == nil
}

// codeFolders returns the folders of the program and of its libraries.
func (i *interpreter) codeFolders() (folders []string) {
	defer i.ask("folders")()
	for {
		folder, err := i.await("folder")
		if err != nil {
			return folders
		}
		folders = append(folders, folder)
	}
}

// ask gives an order, and bounds the wait for its answers until answered is called.
func (i *interpreter) ask(order string) (answered func() bool) {
	_, _ = i.socket.Write([]byte(order)) // After an error, no answer comes either.
	return time.AfterFunc(forkPatience, func() { i.socket.Close() }).Stop
}

func (i *interpreter) stop() {
	i.socket.Close()
	i.process.kill()
	closeAll(i.pipes)
}

// describeStatus words a wait status as package os does.
func describeStatus(status syscall.WaitStatus) string {
	switch {
	case status.Exited():
		return describeExit(status.ExitStatus(), "")
	case status.CoreDump():
		return describeExit(-1, fmt.Sprintf("signal: %s (core dumped)", status.Signal()))
	default:
		return describeExit(-1, fmt.Sprintf("signal: %s", status.Signal()))
	}
}
