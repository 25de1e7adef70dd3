package lane

import (
	"cmp"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/mem"

	"example.com/baton/internal/parallel"
)

const (
	maxLanes   = 64
	idleWindow = 30 * time.Millisecond // The kernel counts busy time in steps of 10 ms.
)

// Dispatch calls work for each number from 0 to n-1, jobs at a time, and returns when all calls have.
//
// With jobs 0, each core gets a worker, and further work starts only while the machine has cores and
// memory to spare. So agents that wait on a model overlap, and agents that compute are never crowded
// into a timeout.
func Dispatch(n, jobs int, work func(int)) {
	step, cores := parallel.Steps(n, work), parallel.Cores()
	steady := min(n, cmp.Or(jobs, cores))
	drained := make(chan struct{})
	var workers sync.WaitGroup
	workers.Go(func() {
		parallel.Drain(steady, step)
		close(drained)
	})
	var extra atomic.Int64 // the workers that were started for one step
	for jobs == 0 && n > steady && awaitIdle(drained, cores) {
		for range min(2*cores, maxLanes-steady-int(extra.Load())) {
			extra.Add(1)
			workers.Go(func() {
				defer extra.Add(-1)
				step()
			})
		}
	}
	workers.Wait()
}

// awaitIdle returns true after a window in which most cores were idle, and false once stop is closed.
// Where the system gives no figures, it only waits for stop.
func awaitIdle(stop <-chan struct{}, cores int) bool {
	for {
		before, known := busySeconds()
		began := time.Now()
		select {
		case <-stop:
			return false
		case <-time.After(idleWindow):
		}
		after, _ := busySeconds()
		if known && after-before < time.Since(began).Seconds()*float64(cores)/2 && hasMemoryToSpare() {
			return true
		}
	}
}

func hasMemoryToSpare() bool {
	memory, err := mem.VirtualMemory()
	return err == nil && memory.Available > memory.Total/4
}

func busySeconds() (seconds float64, known bool) {
	times, err := cpu.Times(false)
	if err != nil || len(times) == 0 {
		return 0, false
	}
	t := times[0]
	return t.User + t.Nice + t.System + t.Irq + t.Softirq + t.Steal, true
}
