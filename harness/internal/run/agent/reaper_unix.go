//go:build unix

package agent

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
)

// reaperScript waits for the end of its input, which comes when Baton ends in any way. It then
// kills the groups that are still listed on descriptor 3 and, where there is /proc, the processes that escaped
// from them.
const reaperScript = `read -r _
left=
while read -r group; do
	[ "$group" = 0 ] || { left=1; kill -s KILL -- "-$group"; }
done <&3
[ "$left" ] || exit 0
for file in $(grep -lsaF -e "$1" /proc/[0-9]*/environ); do
	file=${file#/proc/}
	kill -s KILL "${file%/environ}"
done`

// reaper ends the agents if Baton is killed before it can. It is one idle shell for the whole run.
type reaper struct {
	mark      string   // starts the mark of each tree
	list      *os.File // nil if the shell could not start
	keepAlive *os.File // the shell's input, which is kept here so that it stays open

	mu     sync.Mutex
	groups []int // a line of the list for each; 0 is a free one
}

var sharedReaper = sync.OnceValue(func() *reaper {
	r := &reaper{mark: "BATON_PROCESS=" + rand.Text()}
	list, err := os.CreateTemp("", "baton-")
	if err != nil {
		return r
	}
	os.Remove(list.Name())
	shell := exec.Command("/bin/sh", "-c", reaperScript, "baton-reaper", r.mark)
	shell.Dir = "/"
	shell.ExtraFiles = []*os.File{list}
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	input, keepAlive, err := os.Pipe()
	if err == nil {
		defer input.Close()
		shell.Stdin = input
		if shell.Start() == nil {
			r.list, r.keepAlive = list, keepAlive
		}
	}
	return r
})

// replace lists one group in place of another. Either may be 0, for none.
func (r *reaper) replace(old, group int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.Index(r.groups, old)
	if i < 0 {
		i = len(r.groups)
		r.groups = append(r.groups, 0)
	}
	r.groups[i] = group
	if r.list != nil {
		line := fmt.Appendf(nil, "%11d\n", group)       // All lines have one length, so each can be rewritten in place.
		_, _ = r.list.WriteAt(line, int64(i*len(line))) // without it, only this safety net is lost
	}
}
