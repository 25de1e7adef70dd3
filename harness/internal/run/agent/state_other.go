//go:build !linux

package agent

import "os"

// canSeeProcesses says that [stateOf] tells something on this system.
const canSeeProcesses = false

// stateOf cannot tell without /proc, so a program's output and its calls are all that show its work.
func stateOf(int, *os.File, *os.File) processState { return sleeping }
