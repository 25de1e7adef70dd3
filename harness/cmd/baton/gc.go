package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceGC sets how far the heap grows between collections, and does so again after each. Go's fixed pace
// collects a short run dozens of times, and doubles the memory of a long one. GOGC overrides this.
//
// A small heap grows by 32 MiB. A larger one doubles, but not past budget, beyond which it grows by a sixth.
func paceGC(budget int) {
	const smallest, slack = 4 << 20, 32 << 20
	if os.Getenv("GOGC") != "" {
		return
	}
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(int(sample[0].Value.Uint64()), smallest)
	debug.SetGCPercent(max(slack, live/6, min(live, budget-live)) / (live / 100))
	runtime.AddCleanup(new(*int), paceGC, budget)
}
