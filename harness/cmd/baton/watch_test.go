package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// rests waits until the watch that writes to watch.log next waits for a save. Its output is what the watch has
// shown since the last time.
func rests(ts *testscript.TestScript, _ bool, _ []string) {
	seen := len(ts.Getenv("WATCH_HAS_SHOWN"))
	eventually(ts, "the end of a run", func() bool {
		log, _ := os.ReadFile(ts.MkAbs("watch.log")) // It may not exist yet.
		news := string(log[seen:])
		if !strings.HasSuffix(news, "Press Ctrl-C to stop.\n") {
			return false
		}
		ts.Setenv("WATCH_HAS_SHOWN", string(log))
		fmt.Fprint(ts.Stdout(), news)
		return true
	})
}
