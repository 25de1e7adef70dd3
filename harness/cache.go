package harness

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// packageDir is inside the module under test, even after a test changes its folder.
var packageDir, _ = os.Getwd()

// defeatTestCache keeps `go test` from replaying this run's pass later. Its cache cannot see what
// an agent's process reads, but it never stores a run that opened a file newer than two seconds ago.
// So this opens a git-ignored file in the module, and dates it tomorrow.
func defeatTestCache() error {
	if log := flag.Lookup("test.testlogfile"); log == nil || log.Value.String() == "" {
		return nil // This run cannot be cached.
	}
	dir, tomorrow := filepath.Join(packageDir, ".baton"), time.Now().AddDate(0, 0, 1)
	marker := filepath.Join(dir, "uncached")
	err := errors.Join(
		os.MkdirAll(dir, 0o755),
		os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o644),
		os.WriteFile(marker, nil, 0o644),
		os.Chtimes(marker, tomorrow, tomorrow),
	)
	if err != nil {
		return fmt.Errorf("cannot keep this run out of the test cache, so pass -count=1: %w", err)
	}
	return nil
}
