package golden

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/internal/value"
)

// OthersSnapshot reads a golden of the project that p verifies. Only the handoff is required, since that
// project may have no receiver to record.
func OthersSnapshot(p *project.Project, folder, receiver string) (*snapshot.Snapshot, error) {
	g, err := ReadSnapshot(folder, func(name string) (*value.Node, error) {
		file := p.Abs(File(name))
		switch _, err := os.Lstat(file); {
		case !errors.Is(err, fs.ErrNotExist):
			return p.Read(file)
		case path.Base(name) == WritesFile:
			return value.Parse(File(name), []byte("[]"))
		}
		return nil, nil
	})
	if err != nil {
		return nil, err
	}
	isReceivers := func(w snapshot.Write) bool { return w.Agent == receiver }
	g.SenderOnly = g.Reply == nil && !slices.ContainsFunc(g.Writes, isReceivers)
	return g, nil
}

// OthersRecordings returns where a project keeps its receivers' model calls on another project's scenarios.
// No scenario's id starts with a dot, so they are never taken for a scenario's own.
func OthersRecordings(other *project.Other) string { return ".verified/" + other.Name + "/" }
