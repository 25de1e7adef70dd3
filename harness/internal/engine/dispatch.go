package engine

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/mem"
)

const (
	maxLanes   = 64
	idleWindow = 30 * time.Millisecond // the kernel counts busy time in steps of 10 ms
)

// dispatch calls work for 0 to n-1, jobs at a time.
//
// With jobs 0, each core gets a worker, and a further case starts only while the machine has cores
// and memory to spare. So agents that wait on a model overlap, and agents that compute are never
// crowded into a timeout.
func dispatch(n, jobs int, work func(int)) {
	var next, running atomic.Int64
	var workers sync.WaitGroup
	one := func() bool {
		i := int(next.Add(1) - 1)
		if i < n {
			work(i)
		}
		return i < n
	}
	cores := runtime.GOMAXPROCS(0)
	steady := min(n, cmp.Or(jobs, cores))
	drained := make(chan struct{}, steady)
	for range steady {
		workers.Go(func() {
			for one() {
			}
			drained <- struct{}{}
		})
	}
	for jobs == 0 && n > steady && awaitIdle(drained, cores) {
		for range min(2*cores, maxLanes-steady-int(running.Load())) {
			running.Add(1)
			workers.Go(func() {
				defer running.Add(-1)
				one()
			})
		}
	}
	workers.Wait()
}

// awaitIdle returns true after a window in which most of our cores were idle, or false on stop.
// Where the system gives no figures, it waits for stop.
func awaitIdle(stop <-chan struct{}, cores int) bool {
	for {
		before, known := busySeconds()
		began := time.Now()
		select {
		case <-stop:
			return false
		case <-time.After(idleWindow):
		}
		if after, _ := busySeconds(); known && after-before < time.Since(began).Seconds()*float64(cores)/2 {
			if memory, err := mem.VirtualMemory(); err == nil && memory.Available > memory.Total/4 {
				return true
			}
		}
	}
}

func busySeconds() (float64, bool) {
	times, err := cpu.Times(false)
	if err != nil || len(times) == 0 {
		return 0, false
	}
	t := times[0]
	return t.User + t.Nice + t.System + t.Irq + t.Softirq + t.Steal, true
}
