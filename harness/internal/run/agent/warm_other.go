//go:build !linux

package agent

import (
	"context"
	"errors"
	"os"
)

// interpreter is never started here: Windows has no fork, and the system libraries of macOS do not survive one.
type interpreter struct{ ownCode string }

var errNotLinux = errors.New("only Linux has warm starts")

func startInterpreter(context.Context, pythonCommand, launch) (*interpreter, error) {
	return nil, errNotLinux
}

func (*interpreter) fork([]string, [3]*os.File) (spawned, error) { return spawned{}, errNotLinux }

func (*interpreter) isCurrent() bool { return false }

func (*interpreter) codeFolders() []string { return nil }

func (*interpreter) stop() {}
