package author

import (
	"context"
	"slices"
	"strings"

	"example.com/baton/harness/internal/git"
	"example.com/baton/harness/internal/golden"
	"example.com/baton/internal/value"
)

// A revision is a project's goldens as git holds them in one commit.
type revision struct {
	ctx         context.Context
	dir, commit string
}

func (r revision) git(args ...string) ([]byte, error) { return git.Run(r.ctx, r.dir, args...) }

func revisionAt(ctx context.Context, dir, ref string) (revision, error) {
	r := revision{ctx: ctx, dir: dir}
	commit, err := r.git("rev-parse", "--verify", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return r, usage("%q is no commit here (%v)", ref, err).WithFix("in a shallow clone, fetch it first")
	}
	r.commit = strings.TrimSpace(string(commit))
	return r, nil
}

// names lists, in order, the goldens whose files a git command prints.
func (r revision) names(args ...string) (names []string, err error) {
	out, err := r.git(append(args, "--", golden.Folder)...)
	for file := range strings.SplitSeq(string(out), "\x00") {
		name, isGolden := strings.CutSuffix(strings.TrimPrefix(file, golden.Folder+"/"), ".json")
		if isGolden {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, err
}

// goldens lists all of the commit's goldens.
func (r revision) goldens() ([]string, error) {
	return r.names("ls-tree", "-r", "-z", "--name-only", r.commit)
}

// changedGoldens lists the commit's goldens that the working tree has changed or removed.
func (r revision) changedGoldens() ([]string, error) {
	return r.names("diff", "-z", "--name-only", "--relative", "--no-renames", "--diff-filter=a", r.commit)
}

func (r revision) read(name string) (*value.Node, error) {
	data, err := r.git("cat-file", "blob", r.commit+":./"+golden.File(name))
	if err != nil {
		return nil, err
	}
	return value.Parse(r.commit[:7]+":"+golden.File(name), data)
}
