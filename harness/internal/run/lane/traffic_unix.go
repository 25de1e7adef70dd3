//go:build unix

package lane

import (
	"net"

	"golang.org/x/sys/unix"
)

// backlogged reports whether a connection is waiting to be accepted.
func backlogged(l *net.TCPListener) (waiting bool) {
	if raw, err := l.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { // fails when it is closed
			ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
			waiting = ready > 0
		})
	}
	return waiting
}
