package agent

import (
	"bytes"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// groupAttributes gives the process a session, and so a group, of its own. The kernel ends it if
// Baton itself is killed.
func groupAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}

// strays returns the living processes that inherited the tree's mark.
func (t tree) strays() (pids []int) {
	own, _ := unix.Getsid(0)
	for _, pid := range startedSince(t.leader) {
		// Asking for the session is cheap, and rules out the dead, the kernel's and Baton's own threads.
		if session, err := unix.Getsid(pid); err != nil || session == 0 || session == own {
			continue
		}
		env, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
		if bytes.Contains(env, []byte(t.mark)) {
			pids = append(pids, pid)
		}
	}
	return pids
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
