// Package git runs the git command, in order to read an earlier commit or another repository.
package git

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

// Run runs one git command in a folder, and returns its standard output.
func Run(ctx context.Context, dir string, args ...string) ([]byte, error) {
	return run(ctx, dir, nil, args...)
}

// run is [Run] with other variables than Baton's own, unless env is nil.
func run(ctx context.Context, dir string, env []string, args ...string) ([]byte, error) {
	var problem strings.Builder
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = dir
	cmd.Env = env
	cmd.Stderr = &problem
	out, err := cmd.Output()
	if err != nil {
		return nil, value.Usage("git %s: %s", args[0], cmp.Or(strings.TrimSpace(problem.String()), err.Error()))
	}
	return out, nil
}

// repositoryVariables are set while a git hook runs. They would turn a command on the user's own repository.
var repositoryVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR",
}

// Fetch puts the files of one commit of a repository into an empty folder. ref is a branch, a tag or a
// commit's full hash, and "" stands for the default branch. Submodules are not fetched.
func Fetch(ctx context.Context, address, ref, dir string) error {
	if strings.HasPrefix(address, "-") || strings.HasPrefix(ref, "-") {
		return value.Usage(`a URL or a ref cannot start with "-", since git would take it for an option`)
	}
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(repositoryVariables, name)
	})
	steps := [][]string{
		{"init", "--quiet", "--template="},
		{"fetch", "--quiet", "--depth=1", "--no-recurse-submodules", "--", address, cmp.Or(ref, "HEAD")},
		{"read-tree", "--reset", "-u", "--no-recurse-submodules", "FETCH_HEAD"}, // Unlike checkout, it runs no hook.
	}
	for _, step := range steps {
		if _, err := run(ctx, dir, env, step...); err != nil {
			return err
		}
	}
	return nil
}
