//go:build unix && !linux

package agent

import "syscall"

// groupAttributes gives the process a session, and so a group, of its own.
func groupAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// escaped finds none: without /proc, a process that leaves the group is out of reach.
func (tree) escaped() []int { return nil }
