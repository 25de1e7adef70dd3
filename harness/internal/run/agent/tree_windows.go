package agent

import (
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// tree is a process and its descendants, held in a job object. Windows ends them all when the job's
// handle is closed, even if that is because Baton was killed.
type tree struct{ job windows.Handle }

// startTree puts the process in a job once it has started. A child that it starts in the moment
// between the two is not in the job.
func startTree(cmd *exec.Cmd) (tree, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return tree{}, err
	}
	t := tree{job}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.kill()
		return tree{}, err
	}
	_ = cmd.Process.WithHandle(func(process uintptr) {
		_ = windows.AssignProcessToJobObject(job, windows.Handle(process)) // fails if it has already exited
	})
	return t, nil
}

func (t tree) kill() { _ = windows.CloseHandle(t.job) }
