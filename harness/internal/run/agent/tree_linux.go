package agent

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// groupAttributes gives the process a session, and so a group, of its own. The kernel ends it if
// Baton itself is killed.
func groupAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}

// fork returns the tree of a process that t's leader has forked into a new session. Killing it leaves t alive.
func (t tree) fork(pid int) tree {
	sharedReaper().replace(0, pid)
	return tree{leader: pid, mark: t.mark, parent: t.leader}
}

// escaped returns the living processes that inherited the tree's mark.
func (t tree) escaped() (pids []int) {
	own, _ := unix.Getsid(0)
	for _, pid := range startedSince(t.leader) {
		// Asking for the session is cheap, and rules out the dead, the kernel's and Baton's own threads.
		session, err := unix.Getsid(pid)
		if err != nil || session == 0 || session == own || session == t.parent {
			continue
		}
		if bytes.Contains(readEnviron(pid), []byte(t.mark)) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// readEnviron returns a process's variables. They read as empty while it loads a new program, which
// is just what a process that has called setsid does next.
func readEnviron(pid int) []byte {
	dir := "/proc/" + strconv.Itoa(pid)
	for range 100 {
		env, err := os.ReadFile(dir + "/environ")
		if len(env) > 0 || err != nil {
			return env
		}
		// From the state on, field 20 is the size of its memory, and 47 and 48 bound the variables.
		stat, _ := os.ReadFile(dir + "/stat")
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) < 49 || fields[20] == "0" || fields[47] == fields[48] && fields[0] != "R" && fields[0] != "D" {
			break
		}
		time.Sleep(time.Millisecond)
	}
	return nil
}

// startedSince returns ids that include those of all processes started after first. Ids are handed
// out in order, so after a short run there are only a few, and listing all of /proc is spared.
func startedSince(first int) (pids []int) {
	load, _ := os.ReadFile("/proc/loadavg") // ends with the newest id
	last, _ := strconv.Atoi(string(bytes.TrimSpace(load[bytes.LastIndexByte(load, ' ')+1:])))
	if first <= last && last < first+1000 {
		for pid := first + 1; pid <= last; pid++ {
			pids = append(pids, pid)
		}
		return pids
	}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}
