package agent

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// canSeeProcesses says that [stateOf] tells something on this system.
const canSeeProcesses = true

// stateOf looks in /proc at every thread of a process and of its descendants. stdin and stdout are this
// process's ends of its pipes.
func stateOf(pid int, stdin, stdout *os.File) processState {
	state := sleeping
	for pids := []string{strconv.Itoa(pid)}; len(pids) > 0; pids = pids[1:] {
		threads, _ := filepath.Glob("/proc/" + pids[0] + "/task/*")
		for _, thread := range threads {
			if isRunning(thread) {
				return running
			}
			if isReading(thread, stdin) {
				state = readsInput
			}
			children, _ := os.ReadFile(thread + "/children")
			pids = append(pids, strings.Fields(string(children))...)
		}
	}
	if hasUnread(stdout) || state == readsInput && hasUnread(stdin) {
		return running
	}
	return state
}

func isRunning(thread string) bool {
	stat, _ := os.ReadFile(thread + "/stat") // The state follows the name, which is in parentheses.
	fields := stat[bytes.LastIndexByte(stat, ')')+1:]
	return bytes.HasPrefix(fields, []byte(" R")) || bytes.HasPrefix(fields, []byte(" D"))
}

// isReading reports whether a thread is blocked in a read of a pipe.
func isReading(thread string, pipe *os.File) bool {
	call, _ := os.ReadFile(thread + "/syscall") // It gives the number of the call, and then its arguments.
	fields := strings.Fields(string(call))
	if len(fields) < 2 || fields[0] != strconv.Itoa(unix.SYS_READ) {
		return false
	}
	descriptor, _ := strconv.ParseInt(fields[1], 0, 64)
	theirs, badTheirs := os.Stat(thread + "/fd/" + strconv.FormatInt(descriptor, 10))
	ours, badOurs := pipe.Stat()
	return badTheirs == nil && badOurs == nil && os.SameFile(theirs, ours)
}

// hasUnread reports whether a pipe holds bytes that its reader has not taken yet.
func hasUnread(pipe *os.File) bool {
	raw, err := pipe.SyscallConn()
	if err != nil {
		return false
	}
	unread := 0
	_ = raw.Control(func(fd uintptr) { unread, _ = unix.IoctlGetInt(int(fd), unix.TIOCINQ) })
	return unread > 0
}
