//go:build unix && !linux

package agent

import "syscall"

// groupAttributes gives the process a session, and so a group, of its own.
func groupAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// strays finds none: without /proc, a process that leaves the group is out of reach.
func (tree) strays() []int { return nil }
