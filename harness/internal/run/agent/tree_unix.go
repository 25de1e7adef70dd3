//go:build unix

package agent

import (
	"crypto/rand"
	"os/exec"
	"syscall"
)

// tree is a process and its descendants: a process group, and the processes that escaped from it.
type tree struct {
	leader int
	mark   string // an entry that only this tree has in its environment
	parent int    // the session of the warm interpreter that forked the leader and shares its mark, or 0
}

func startTree(cmd *exec.Cmd) (tree, error) {
	mark := sharedReaper().mark + rand.Text()
	cmd.Env = append(cmd.Env, mark)
	cmd.SysProcAttr = groupAttributes()
	if err := cmd.Start(); err != nil {
		return tree{}, err
	}
	sharedReaper().replace(0, cmd.Process.Pid)
	return tree{leader: cmd.Process.Pid, mark: mark}, nil
}

func (t tree) kill() {
	defer sharedReaper().replace(t.leader, 0)
	_ = syscall.Kill(-t.leader, syscall.SIGKILL) // fails when the group is already empty
	killed := map[int]bool{t.leader: true}
	// An escaped process may start another before it dies, so look until there is no new one.
	for again := true; again; {
		again = false
		for _, pid := range t.escaped() {
			if !killed[pid] {
				killed[pid] = true
				again = true
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
	}
}
