package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceGC lets a small heap grow to 32 MiB between collections, and a large one by only some percent.
// Go's fixed pace collects a short run dozens of times, and doubles the memory of a long one. GOGC overrides this.
func paceGC(percent uint64) {
	const smallest, slack = 4 << 20, 32 << 20
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(percent, 100*slack/max(live[0].Value.Uint64(), smallest))))
	runtime.AddCleanup(new(*int), paceGC, percent) // It runs after the next collection.
}
